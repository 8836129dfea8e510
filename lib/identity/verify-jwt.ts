import {
  base64url,
  createRemoteJWKSet,
  errors,
  type JWTPayload,
  type JWTVerifyGetKey,
  jwtVerify,
} from "jose";
import { z } from "zod";
import { type Config, publicUrl } from "@/lib/platform/config";
import { Failure, isFailure, messageOf } from "@/lib/platform/errors";
import { isJsonNumber, parseJson } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { decodeText } from "@/lib/platform/text";
import { claimAt } from "./claims";
import { type Principal, principalSchema } from "./principal";
import { identityState } from "./state";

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
const FAULTS_OF_TOKEN = [
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSENotSupported,
];

/** `mapping` holds `field=claim` pairs that replace the default claim names. */
function principalFromClaims(payload: JWTPayload, mapping: string[]): Principal {
  const claims = {
    ...DEFAULT_CLAIMS,
    ...Object.fromEntries(mapping.map((pair) => pair.split("="))),
  };
  const fields = Object.entries<string>(claims).map(([field, name]) => {
    const value = claimAt(payload, name);
    const spaced = typeof value === "string" && LIST_FIELDS.includes(field);
    if (spaced) return [field, value.split(" ").filter(Boolean)];
    return [field, isJsonNumber(value) ? String(value) : value];
  });
  const parsed = principalSchema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return parsed.data;
  const field = String(parsed.error.issues[0]?.path[0]);
  throw new Error(`it has no usable "${claims[field]}" claim for ${field}`);
}

function jwtAudience(config: Config): string {
  return config.TOOLCRIB_JWT_AUDIENCE ?? `${publicUrl(config)}/api/mcp`;
}

async function discoverKeysUrl(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  return z.object({ jwks_uri: z.url() }).parse(await response.json()).jwks_uri;
}

async function issuerKeys(ctx: Platform, issuer: string): Promise<JWTVerifyGetKey> {
  const state = identityState(ctx);
  state.issuerKeys ??= createRemoteJWKSet(
    new URL(ctx.config.TOOLCRIB_JWT_JWKS_URL ?? (await discoverKeysUrl(issuer))),
  );
  return state.issuerKeys;
}

/** A client that is told its token is bad throws it away, so an issuer's outage must not say so. */
function keyLookup(ctx: Platform, issuer: string): JWTVerifyGetKey {
  return async (header, token) => {
    try {
      return await (await issuerKeys(ctx, issuer))(header, token);
    } catch (cause) {
      if (FAULTS_OF_TOKEN.some((fault) => cause instanceof fault)) throw cause;
      const message = "The keys of the token's issuer could not be fetched. Try again shortly.";
      throw new Failure("service_unavailable", message, { stage: "identify", cause });
    }
  };
}

/** The principal that a JWT of the configured issuer stands for. */
export async function verifyJwt(ctx: Platform, token: string): Promise<Principal> {
  const issuer = ctx.config.TOOLCRIB_JWT_ISSUER;
  try {
    if (!issuer) throw new Error("no issuer is configured");
    await jwtVerify(token, keyLookup(ctx, issuer), {
      issuer,
      audience: jwtAudience(ctx.config),
      requiredClaims: ["exp"],
      clockTolerance: 5,
    });
    // Read again, since jose rounds a long numeric id into someone else's.
    const payload = parseJson(decodeText(base64url.decode(token.split(".")[1] ?? "")) ?? "");
    return principalFromClaims(payload as JWTPayload, ctx.config.TOOLCRIB_JWT_CLAIMS);
  } catch (error) {
    if (isFailure(error)) throw error;
    throw new Failure("unauthenticated", `The token was not accepted: ${messageOf(error)}.`, {
      stage: "identify",
    });
  }
}
