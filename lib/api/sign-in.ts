import { decodeJwt } from "jose";
import NextAuth, { CredentialsSignin, customFetch, type NextAuthConfig } from "next-auth";
import type { Provider } from "next-auth/providers";
import Credentials from "next-auth/providers/credentials";
import { z } from "zod";
import { normalizeEmail } from "@/lib/identity/operators";
import { attemptPassword } from "@/lib/identity/sign-in";
import { operatorOfProfile, type ProfileRefusal } from "@/lib/identity/single-sign-on";
import { hasSingleSignOn } from "@/lib/platform/config";
import { isFailure } from "@/lib/platform/errors";
import { currentPlatform, type Platform } from "@/lib/platform/platform";
import { asFailure, errorReply } from "./error-reply";
import { toResponse } from "./outgoing";
import { BODY_LIMITS, readText } from "./read-body";
import {
  cookieName,
  cookieOf,
  type GuestClaims,
  SESSION_SECONDS,
  sessionClaims,
  usesSecureCookies,
} from "./session";

const PROVIDER_TIMEOUT_MS = 10_000;
const GUEST_MS = 15 * 60_000;
/** After any other refusal we know who someone is, which is all that a guest needs. */
const UNIDENTIFIED: ProfileRefusal[] = ["no_email", "unverified"];

const credentialsSchema = z.object({
  email: z.string().regex(/^[^\0]{1,320}$/),
  password: z.string().max(1024),
});

function passwordProvider(ctx: Platform): Provider {
  return Credentials({
    async authorize(given) {
      const credentials = credentialsSchema.safeParse(given);
      if (!credentials.success) return null;
      try {
        const operator = await attemptPassword(ctx, credentials.data);
        return operator ? { id: operator.id, claims: sessionClaims(operator) } : null;
      } catch (error) {
        if (!isFailure(error, "rate_limited")) throw error;
        throw Object.assign(new CredentialsSignin(), { code: error.code });
      }
    },
  });
}

/** Whether the sign-in was begun in order to confirm a connection. */
function isForConnecting(ctx: Platform, request: Request): boolean {
  return /^[^?]*%2Fapi%2Fconnections%2Fconfirm%3F/.test(cookieOf(ctx, request, "return") ?? "");
}

function oidcProviders(ctx: Platform, admitsGuests: boolean): Provider[] {
  const { TOOLCRIB_OIDC_ISSUER, TOOLCRIB_OIDC_CLIENT_ID, TOOLCRIB_OIDC_CLIENT_SECRET } = ctx.config;
  if (!hasSingleSignOn(ctx.config)) return [];
  const scopes = new Set(["openid", "profile", "email", ...ctx.config.TOOLCRIB_OIDC_SCOPES]);
  return [
    {
      id: "oidc",
      name: "single sign-on",
      type: "oidc",
      issuer: TOOLCRIB_OIDC_ISSUER,
      clientId: TOOLCRIB_OIDC_CLIENT_ID,
      clientSecret: TOOLCRIB_OIDC_CLIENT_SECRET,
      client: TOOLCRIB_OIDC_CLIENT_SECRET ? undefined : { token_endpoint_auth_method: "none" },
      authorization: { params: { scope: [...scopes].join(" ") } },
      checks: ["pkce", "state", "nonce"],
      // Asks the userinfo endpoint, because a provider may leave the address out of the ID token.
      idToken: false,
      async profile(profile, tokens) {
        // It came straight from the token endpoint, and next-auth has checked its claims.
        const idToken = decodeJwt(tokens.id_token ?? "");
        const found = await operatorOfProfile(ctx, { userinfo: profile, idToken });
        if (admitsGuests && typeof found === "string" && !UNIDENTIFIED.includes(found)) {
          const email = normalizeEmail(String(profile.email));
          const guest = { email, subject: String(profile.sub), until: Date.now() + GUEST_MS };
          return { id: profile.sub, claims: { guest } };
        }
        const verdict =
          typeof found === "string" ? { refusal: found } : { claims: sessionClaims(found) };
        return { id: profile.sub, ...verdict };
      },
      [customFetch]: (input, init) =>
        fetch(input, { ...init, signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS) }),
    },
  ];
}

declare module "next-auth" {
  interface User {
    /** Set only for someone who is let in. */
    claims?: ReturnType<typeof sessionClaims> | GuestClaims;
    refusal?: ProfileRefusal;
  }
}

function authConfig(ctx: Platform, request: Request): NextAuthConfig {
  const named = (purpose: string): { name: string } => ({ name: cookieName(ctx, purpose) });
  return {
    basePath: "/api/auth",
    secret: ctx.keyring.privileged().session,
    trustHost: true,
    useSecureCookies: usesSecureCookies(ctx),
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [passwordProvider(ctx), ...oidcProviders(ctx, isForConnecting(ctx, request))],
    cookies: {
      sessionToken: named("session"),
      callbackUrl: named("return"),
      csrfToken: named("csrf"),
      pkceCodeVerifier: named("pkce"),
      state: named("state"),
      nonce: named("nonce"),
    },
    callbacks: {
      signIn: ({ user }) =>
        user.claims !== undefined || `/sign-in?error=AccessDenied&code=${user.refusal}`,
      jwt: ({ token, user }) => user?.claims ?? token,
    },
    logger: {
      error: (error) => ctx.log.warn({ error: error.message }, "a sign-in failed"),
      warn: (code) => ctx.log.warn({ code }, "sign-in is not set up well"),
    },
  };
}

/** Next reports 127.0.0.1 as localhost, where the browser has none of these cookies. */
function addressOf(ctx: Platform, request: Request): URL {
  const { pathname, search, host } = new URL(request.url);
  const origin = ctx.config.TOOLCRIB_PUBLIC_URL ?? `http://${request.headers.get("host") ?? host}`;
  return new URL(pathname + search, origin);
}

/** next-auth sends someone who was refused to the sign-in page, and forgets where they were going. */
function keepingDestination(ctx: Platform, request: Request, response: Response): Response {
  const location = new URL(response.headers.get("location") ?? "", addressOf(ctx, request));
  const destination = cookieOf(ctx, request, "return");
  if (location.pathname !== "/sign-in" || !location.searchParams.has("error") || !destination) {
    return response;
  }
  const headers = new Headers(response.headers);
  // The cookie's value is URL-encoded already. The page follows it only within this origin.
  headers.set("location", `${location}&next=${destination}`);
  return new Response(null, { status: response.status, headers });
}

/** Answers next-auth's own routes, under /api/auth. */
export async function answerSignIn(request: Request): Promise<Response> {
  let ctx: Platform | undefined;
  try {
    ctx = currentPlatform();
    const { method, headers } = request;
    const body = method === "POST" ? await readText(request, BODY_LIMITS.bytes) : undefined;
    const nextUrl = addressOf(ctx, request);
    // A NextRequest would turn the address into localhost again; `nextUrl` is all that is read of one.
    const addressed = Object.assign(new Request(nextUrl, { method, headers, body }), { nextUrl });
    const response = await NextAuth(authConfig(ctx, request)).handlers.GET(addressed as never);
    return keepingDestination(ctx, request, response);
  } catch (error) {
    return toResponse(errorReply(asFailure(error, ctx?.log)));
  }
}
