import type { Config } from "@/lib/platform/config";
import { isJsonNumber } from "@/lib/platform/json";
import { type Claims, firstClaim } from "./claims";
import { type Principal, principalSchema } from "./principal";

const DEFAULT_CLAIMS: Record<keyof Principal, string> = {
  userId: "sub",
  tenantId: "tenant",
  roles: "roles",
  scopes: "scope",
  plan: "plan",
  region: "region",
  flags: "flags",
};
const LIST_FIELDS = ["roles", "scopes", "flags"];

/** Which claim fills each field. */
export function claimNames(config: Config): Record<string, string> {
  const given = config.TOOLCRIB_JWT_CLAIMS.map((pair) => pair.split("="));
  return { ...DEFAULT_CLAIMS, ...Object.fromEntries(given) };
}

function fieldOf(field: string, claim: unknown): unknown {
  if (typeof claim === "string" && LIST_FIELDS.includes(field)) {
    return claim.split(" ").filter(Boolean);
  }
  // Such a number was rounded on its way here, and may be someone else's id.
  if (typeof claim === "number" && Math.abs(claim) > Number.MAX_SAFE_INTEGER) return null;
  return isJsonNumber(claim) ? String(claim) : claim;
}

/** Each field comes from the first document that has its claim. The error ends a sentence. */
export function principalOfClaims(config: Config, documents: Claims[]): Principal {
  const names = claimNames(config);
  const fields = Object.fromEntries(
    Object.entries(names).map(([field, name]) => [
      field,
      fieldOf(field, firstClaim(documents, name)),
    ]),
  );
  const hasTenant = fields.tenantId !== undefined;
  if (!hasTenant) fields.tenantId = config.TOOLCRIB_DEFAULT_TENANT;
  const parsed = principalSchema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const field = String(parsed.error.issues[0]?.path[0]);
  const advice =
    field === "tenantId" && !hasTenant ? ", and TOOLCRIB_DEFAULT_TENANT is not set" : "";
  throw new Error(`it has no usable "${names[field]}" claim for ${field}${advice}`);
}
