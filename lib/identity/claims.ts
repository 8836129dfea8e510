import { base64url } from "jose";
import { isJsonObject, parseJson } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import { groupNameSchema } from "./grant";

export type Claims = Record<string, unknown>;

/** Of a JWT that has been checked. jose would round a long numeric id into someone else's. */
export function exactClaimsOf(jwt: string): Claims {
  return parseJson(decodeText(base64url.decode(jwt.split(".")[1] ?? "")) ?? "") as Claims;
}

/** Dots lead into objects. A name may itself hold dots (`https://example.com/roles`), at any depth. */
function claimAt(claims: Claims, path: string): unknown {
  if (Object.hasOwn(claims, path) && claims[path] !== null) return claims[path];
  for (const [name, inner] of Object.entries(claims)) {
    if (!path.startsWith(`${name}.`) || !isJsonObject(inner)) continue;
    const found = claimAt(inner, path.slice(name.length + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

export function firstClaim(documents: Claims[], path: string): unknown {
  return documents.map((claims) => claimAt(claims, path)).find((one) => one !== undefined);
}

/** Some providers send the claim as a string, and some, which own their addresses, omit it. */
export function hasUnverifiedEmail(documents: Claims[]): boolean {
  return String(firstClaim(documents, "email_verified")) === "false";
}

const MOST_GROUPS_OF_A_PERSON = 5000;

export type GroupsRefusal = "no_groups" | "too_many_groups";

/** Entra ID sends one of these in place of a list that would make the token too long. */
export function isLeftOut({ _claim_names: elsewhere, hasgroups }: Claims, claim: string): boolean {
  return (isJsonObject(elsewhere) && claim in elsewhere) || String(hasgroups) === "true";
}

/** A person's groups, from the first of the documents that has the claim. */
export function groupsIn(documents: Claims[], claim: string): string[] | GroupsRefusal {
  const value = firstClaim(documents, claim);
  if (typeof value !== "string" && !Array.isArray(value)) {
    return documents.some((claims) => isLeftOut(claims, claim)) ? "too_many_groups" : "no_groups";
  }
  // One string is one group, whatever it holds: a DN has commas, and many names have spaces.
  const sent: unknown[] = [value].flat();
  if (sent.length > MOST_GROUPS_OF_A_PERSON) return "too_many_groups";
  // A long number may have been rounded into another group's id on its way here.
  const names = sent.map((one) => (Number.isSafeInteger(one) ? String(one) : one));
  return [...new Set(names.flatMap((one) => groupNameSchema.safeParse(one).data ?? []))];
}
