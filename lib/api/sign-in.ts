import { CredentialsSignin, type NextAuthConfig } from "next-auth";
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
import { addressOf, askNextAuth, companyProvider } from "./next-auth";
import { toResponse } from "./outgoing";
import { BODY_LIMITS, readText } from "./read-body";
import { cookieName, cookieOf, SESSION_SECONDS, sessionClaims } from "./session";
import { finishUsersSignIn, usersAttemptOf } from "./user-sign-in";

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

function operatorsProvider(ctx: Platform, admitsGuests: boolean): Provider {
  return companyProvider(ctx, async (profile) => {
    const found = await operatorOfProfile(ctx, profile);
    if (typeof found !== "string") return { claims: sessionClaims(found) };
    if (!admitsGuests || UNIDENTIFIED.includes(found)) return { refusal: found };
    const { email, sub } = profile.userinfo;
    const guest = { email: normalizeEmail(String(email)), subject: String(sub) };
    return { claims: { guest: { ...guest, until: Date.now() + GUEST_MS } } };
  });
}

function authConfig(ctx: Platform, request: Request): NextAuthConfig {
  const named = (purpose: string): { name: string } => ({ name: cookieName(ctx, purpose) });
  const company = hasSingleSignOn(ctx.config)
    ? [operatorsProvider(ctx, isForConnecting(ctx, request))]
    : [];
  return {
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    providers: [passwordProvider(ctx), ...company],
    cookies: {
      sessionToken: named("session"),
      callbackUrl: named("return"),
      csrfToken: named("csrf"),
      pkceCodeVerifier: named("pkce"),
      state: named("state"),
      nonce: named("nonce"),
    },
  };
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
    const attempt = usersAttemptOf(ctx, request);
    if (attempt) return await finishUsersSignIn(ctx, request, attempt);
    const { method, headers } = request;
    const body = method === "POST" ? await readText(request, BODY_LIMITS.bytes) : undefined;
    const asked = new Request(addressOf(ctx, request), { method, headers, body });
    const response = await askNextAuth(ctx, authConfig(ctx, request), asked);
    return keepingDestination(ctx, request, response);
  } catch (error) {
    return toResponse(errorReply(asFailure(error, ctx?.log)));
  }
}
