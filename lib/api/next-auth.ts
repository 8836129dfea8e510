// What the operators' sign-in and the users' share of next-auth.
import NextAuth, { customFetch, type NextAuthConfig, type User } from "next-auth";
import type { JWT } from "next-auth/jwt";
import type { OIDCConfig } from "next-auth/providers";
import { type Claims, exactClaimsOf } from "@/lib/identity/claims";
import type { Profile, ProfileRefusal } from "@/lib/identity/single-sign-on";
import type { Platform } from "@/lib/platform/platform";
import { usesSecureCookies } from "./session";

const PROVIDER_TIMEOUT_MS = 10_000;

declare module "next-auth" {
  interface User {
    /** What the session cookie is to hold. Set only for someone who is let in. */
    claims?: JWT;
    refusal?: ProfileRefusal;
  }
}

/** The company's OpenID provider. `admit` decides about the person whom it has identified. */
export function companyProvider(
  { config }: Platform,
  admit: (profile: Profile) => Promise<User> | User,
): OIDCConfig<Claims> {
  const scopes = new Set(["openid", "profile", "email", ...config.TOOLCRIB_OIDC_SCOPES]);
  const clientSecret = config.TOOLCRIB_OIDC_CLIENT_SECRET;
  return {
    id: "oidc",
    name: "single sign-on",
    type: "oidc",
    issuer: config.TOOLCRIB_OIDC_ISSUER,
    clientId: config.TOOLCRIB_OIDC_CLIENT_ID,
    clientSecret,
    client: clientSecret ? undefined : { token_endpoint_auth_method: "none" },
    authorization: { params: { scope: [...scopes].join(" ") } },
    checks: ["pkce", "state", "nonce"],
    // Asks the userinfo endpoint, because a provider may leave the address out of the ID token.
    idToken: false,
    async profile(userinfo, tokens) {
      // It came straight from the token endpoint, and next-auth has checked its claims.
      const idToken = exactClaimsOf(tokens.id_token ?? "");
      return { id: String(userinfo.sub), ...(await admit({ userinfo, idToken })) };
    },
    [customFetch]: (input, init) =>
      fetch(input, { ...init, signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS) }),
  };
}

/** Next reports 127.0.0.1 as localhost, where the browser has none of our cookies. */
export function addressOf(ctx: Platform, request: Request): URL {
  const { pathname, search, host } = new URL(request.url);
  const origin = ctx.config.TOOLCRIB_PUBLIC_URL ?? `http://${request.headers.get("host") ?? host}`;
  return new URL(pathname + search, origin);
}

/** next-auth wraps what went wrong at the provider in an error that only links to its manual. */
function reasonOf({ message, cause }: Error): { error: string; code?: string } {
  const inner = (cause as { err?: Error & { error?: string } } | undefined)?.err;
  return { error: inner?.message ?? message, code: inner?.error };
}

/** Whatever goes wrong, it answers with a redirect to /sign-in that has an `error`. */
export function askNextAuth(
  ctx: Platform,
  config: NextAuthConfig,
  request: Request,
): Promise<Response> {
  const { handlers } = NextAuth({
    basePath: "/api/auth",
    secret: ctx.keyring.privileged().session,
    trustHost: true,
    useSecureCookies: usesSecureCookies(ctx),
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      signIn: ({ user }) =>
        user.claims !== undefined || `/sign-in?error=AccessDenied&code=${user.refusal}`,
      jwt: ({ token, user }) => user?.claims ?? token,
    },
    logger: {
      error: (error) => ctx.log.warn(reasonOf(error), "a sign-in failed"),
      warn: (code) => ctx.log.warn({ code }, "sign-in is not set up well"),
    },
    ...config,
  });
  // A NextRequest would turn the address into localhost again; `nextUrl` is all that is read of one.
  return handlers.GET(Object.assign(request, { nextUrl: new URL(request.url) }) as never);
}
