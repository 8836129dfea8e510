import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import { z } from "zod";
import { mcpUrl } from "@/lib/platform/config";
import { Failure, isFailure, messageOf } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { exactClaimsOf } from "./claims";
import type { Principal } from "./principal";
import { principalOfClaims } from "./principal-of-claims";
import { identityState } from "./state";

const FAULTS_OF_TOKEN = [
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSENotSupported,
];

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
      audience: ctx.config.TOOLCRIB_JWT_AUDIENCE ?? mcpUrl(ctx.config),
      requiredClaims: ["exp"],
      clockTolerance: 5,
    });
    return principalOfClaims(ctx.config, [exactClaimsOf(token)]);
  } catch (error) {
    if (isFailure(error)) throw error;
    throw new Failure("unauthenticated", `The token was not accepted: ${messageOf(error)}.`, {
      stage: "identify",
    });
  }
}
