// oidc-provider, set up as a plain OAuth 2.1 server with one resource and one scope.
import { generateKeyPairSync } from "node:crypto";
import Provider, { type Configuration, errors, type KoaContextWithOIDC } from "oidc-provider";
import { standingOf } from "@/lib/identity/directory";
import type { Principal } from "@/lib/identity/principal";
import { mcpUrl, publicUrl } from "@/lib/platform/config";
import { newSecret } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { consume, type RateLimit } from "@/lib/platform/rate-limit";
import { beginRequest } from "@/lib/platform/request";
import { adapterFor } from "./adapter";
import type { Asking } from "./ask-provider";
import { fitClientMetadata, MOST_METADATA_BYTES } from "./client-metadata";
import { fetchDocument } from "./fetch-document";
import { ASSERTION_ALGORITHMS, AUTH_METHODS, ENDPOINTS } from "./metadata";
import { MCP_SCOPE } from "./scope";

const CODE_SECONDS = 60;
const LONGEST_ASSERTION_SECONDS = 3600;

// Each of these leaves a row.
export const GRANTINGS: RateLimit = {
  name: "sign-ins and refreshes by this user",
  points: 300,
  seconds: 600,
};
const ASSERTIONS: RateLimit = {
  name: "client assertions from this address",
  points: 10_000,
  seconds: 600,
};

function askingOf(koa: KoaContextWithOIDC | undefined): Asking {
  return koa?.state.asking;
}

function features(ctx: Platform): Configuration["features"] {
  const off = { enabled: false };
  const resource = mcpUrl(ctx.config);
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    clientIdMetadataDocument: {
      enabled: true,
      ack: "draft-03",
      cacheDuration: { min: 300, max: 86_400 },
    },
    registration: {
      enabled: true,
      issueRegistrationAccessToken: false,
      secretFactory: () => newSecret("tc_client"),
    },
    revocation: {
      enabled: true,
      allowedPolicy: (_, client, token) => token.clientId === client.clientId,
    },
    resourceIndicators: {
      enabled: true,
      defaultResource: () => resource,
      getResourceServerInfo(_, named) {
        if (named !== resource) throw new errors.InvalidTarget(`resource must be ${resource}`);
        return { scope: MCP_SCOPE, accessTokenFormat: "opaque" };
      },
    },
  };
}

/** Consent is Toolcrib's own page, so the library is told the answer and has no interactions. */
const CONSENT: Configuration = {
  interactions: { policy: [] },
  // The one hook between the last check of a request and the look at who is signed in.
  extraParams: {
    consent(koa) {
      const { consent } = askingOf(koa);
      if (!consent) throw new errors.ConsentRequired();
      if (consent === "denied") throw new errors.AccessDenied("The user did not allow it.");
      koa.oidc.session?.loginAccount({ accountId: consent.accountId });
    },
  },
  loadExistingGrant(koa) {
    const { consent } = askingOf(koa);
    return typeof consent === "object" ? koa.oidc.provider.Grant.find(consent.grantId) : undefined;
  },
  renderError: () => undefined,
};

function clients(ctx: Platform): Configuration {
  // The library wants a key for ID tokens. No request reaches it with the scope that makes one.
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return {
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    clientDefaults: { id_token_signed_response_alg: "ES256" },
    clientAuthMethods: [...AUTH_METHODS],
    enabledJWA: { clientAuthSigningAlgValues: [...ASSERTION_ALGORITHMS] },
    // Each is remembered until it expires.
    async assertJwtClientAuthClaimsAndHeader(koa, { exp }) {
      await consume(ctx, ASSERTIONS, askingOf(koa).from);
      if (Number(exp) <= Date.now() / 1000 + LONGEST_ASSERTION_SECONDS + CODE_SECONDS) return;
      throw new errors.InvalidClientAuth("the assertion must expire within an hour");
    },
    extraClientMetadata: {
      properties: ["application_type"],
      validator(_koa, _name, _value, metadata) {
        const problem = fitClientMetadata(metadata);
        if (problem) throw new errors.InvalidClientMetadata(problem);
      },
    },
    fetch: (url) => fetchDocument(ctx, new URL(String(url)), askingOf(Provider.ctx).from),
    fetchResponseBodyLimits: { "client_id metadata document": MOST_METADATA_BYTES },
  };
}

function tokens(ctx: Platform): Configuration {
  const leftOfGrant = (koa: KoaContextWithOIDC): number =>
    Math.max(1, koa.oidc.entities.Grant?.remainingTTL ?? 0);
  return {
    responseTypes: ["code"],
    pkce: { required: () => true },
    expiresWithSession: () => false,
    issueRefreshToken: () => true,
    // With no grace: whoever sends a used one, or the one who sent it first, may be a thief.
    rotateRefreshToken: true,
    revokeGrantPolicy: () => true,
    ttl: {
      AuthorizationCode: CODE_SECONDS,
      AccessToken: (koa) => Math.min(ctx.config.TOOLCRIB_MCP_TOKEN_SECONDS, leftOfGrant(koa)),
      RefreshToken: leftOfGrant,
      Session: CODE_SECONDS,
    },
    // Asked before a code or any token is issued.
    async findAccount(_, accountId) {
      await consume(ctx, GRANTINGS, accountId);
      const user: Principal = JSON.parse(accountId);
      const { suspended } = await standingOf(await beginRequest(ctx), user);
      return suspended ? undefined : { accountId, claims: () => ({ sub: accountId }) };
    },
  };
}

export function openProvider(ctx: Platform): Provider {
  const provider = new Provider(publicUrl(ctx.config), {
    adapter: (kind) => adapterFor(ctx, kind),
    routes: ENDPOINTS,
    features: features(ctx),
    ...CONSENT,
    ...clients(ctx),
    ...tokens(ctx),
  });
  provider.proxy = true;
  const note = (koa: KoaContextWithOIDC, error: Error): void => {
    koa.state.error = error;
  };
  provider.on("authorization.error", note).on("grant.error", note);
  provider.on("revocation.error", note).on("server_error", note);
  return provider;
}
