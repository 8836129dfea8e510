import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import { z } from "zod";
import { mcpUrls } from "@/lib/platform/config";
import { Failure, isFailure, messageOf } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { exactClaimsOf } from "./claims";
import type { Principal } from "./principal";
import { principalOfClaims } from "./principal-of-claims";
import { identityState } from "./state";

const metadataSchema = z.object({ jwks_uri: z.url() });

const FAULTS_OF_TOKEN = [
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSENotSupported,
];

/** OpenID's place for an issuer's metadata, then RFC 8414's, then the two mixtures that are in use. */
function metadataUrls(issuer: string): Set<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  return new Set([
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/oauth-authorization-server`,
  ]);
}

export async function discoverKeysUrl(issuer: string): Promise<string> {
  const signal = AbortSignal.timeout(5000);
  for (const url of metadataUrls(issuer)) {
    const response = await fetch(url, { signal });
    const found = metadataSchema.safeParse(await response.json().catch(() => undefined));
    if (found.success) return found.data.jwks_uri;
  }
  throw new Error(`${issuer} has no OpenID or OAuth metadata with a jwks_uri`);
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
      audience: ctx.config.TOOLCRIB_JWT_AUDIENCE ?? mcpUrls(ctx.config),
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
