// Users come back from the provider at the operators' address, so that it needs only one registered.
import { randomBytes } from "node:crypto";
import type { NextAuthConfig } from "next-auth";
import { type SignedInUser, userOfProfile } from "@/lib/identity/signed-in-user";
import { renewPrincipal } from "@/lib/oauth/authorizations";
import { USER_PAGE } from "@/lib/platform/config";
import { messageOf } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { requireOwnOrigin } from "./authenticate";
import { addressOf, askNextAuth, companyProvider } from "./next-auth";
import { noticePage } from "./notice-page";
import { type RouteHandler, routeHandler, toResponse } from "./outgoing";
import { cookieName, cookieNames, setCookie } from "./session";
import {
  requireUsersSignIn,
  USER_COOKIE,
  USER_SESSION_SECONDS,
  USER_SIGN_OUT,
} from "./user-session";
import { serveVisit } from "./visit";

/** Each attempt has cookies of its own, so that two clients can sign in at once, in two tabs. */
const ATTEMPT = "attempt-";
const ATTEMPT_SECONDS = 900;
/** Those of three attempts. Older ones are removed, or a browser's requests would grow too large. */
const KEPT_COOKIES = 9;

function usersConfig(
  ctx: Platform,
  attempt: string,
  onRefusal?: (why: string) => void,
): NextAuthConfig {
  const named = (purpose: string): { name: string; options: { maxAge: number } } => ({
    name: cookieName(ctx, `${attempt}-${purpose}`),
    options: { maxAge: ATTEMPT_SECONDS },
  });
  const provider = companyProvider(ctx, async (profile) => {
    let user: SignedInUser;
    try {
      user = userOfProfile(ctx.config, profile);
    } catch (error) {
      onRefusal?.(messageOf(error));
      return {};
    }
    await renewPrincipal(ctx, user.principal);
    return { claims: { user } };
  });
  return {
    session: { strategy: "jwt", maxAge: USER_SESSION_SECONDS },
    // `state` names the attempt's cookies, which only the browser that began it has.
    providers: [{ ...provider, checks: ["pkce", "nonce"] }],
    cookies: {
      sessionToken: { name: cookieName(ctx, USER_COOKIE) },
      csrfToken: { name: cookieName(ctx, "csrf") },
      callbackUrl: named("return"),
      pkceCodeVerifier: named("pkce"),
      nonce: named("nonce"),
    },
  };
}

/** The code of what went wrong, if next-auth is sending someone to the operators' sign-in page. */
function errorOf(response: Response, address: URL): string | null {
  const { origin, pathname, searchParams } = new URL(
    response.headers.get("location") ?? "",
    address,
  );
  return origin === address.origin && pathname === "/sign-in" ? searchParams.get("error") : null;
}

function notSignedIn(status: number, why: string, advice: string): Response {
  return toResponse(noticePage(status, "You are not signed in", [why, advice]));
}

function usersRoute(
  path: string,
  answer: (ctx: Platform, request: Request) => Promise<Response> | Response,
): RouteHandler {
  return routeHandler((request) =>
    serveVisit(request, path, async ({ platform: ctx, headers }) => {
      headers["cache-control"] = "no-store";
      requireUsersSignIn(ctx);
      return answer(ctx, request);
    }),
  );
}

function removing(ctx: Platform, names: string[], response: Response): Response {
  for (const name of names) response.headers.append("set-cookie", setCookie(ctx, name, "", 0));
  return response;
}

/** next-auth begins only with its own form, which is filled in here: a link must be enough. */
export const beginUsersSignIn = usersRoute("/api/auth/user", async (ctx, request) => {
  const address = addressOf(ctx, request);
  const attempt = ATTEMPT + randomBytes(12).toString("hex");
  const ask = (path: string, init?: RequestInit): Promise<Response> =>
    askNextAuth(ctx, usersConfig(ctx, attempt), new Request(new URL(path, address), init));

  const next = URL.parse(address.searchParams.get("next") ?? USER_PAGE, address);
  const callbackUrl = String(next?.origin === address.origin ? next : new URL(USER_PAGE, address));
  const form = await ask("/api/auth/csrf");
  const cookie = form.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  const body = new URLSearchParams({ ...(await form.json()), callbackUrl });
  const init = { method: "POST", headers: { cookie }, body };
  const response = await ask(`/api/auth/signin/oidc?state=${attempt}`, init);
  if (errorOf(response, address)) {
    return notSignedIn(
      503,
      "Your company's sign-in does not answer, or is not set up correctly.",
      "Reload this page in a moment. If it goes on, tell your administrator.",
    );
  }
  return removing(ctx, cookieNames(ctx, request, ATTEMPT).slice(0, -KEPT_COOKIES), response);
});

/** The attempt that a request ends, if it is a user's return from the provider. */
export function usersAttemptOf(ctx: Platform, request: Request): string | undefined {
  const { pathname, searchParams } = new URL(request.url);
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN || pathname !== "/api/auth/callback/oidc") return undefined;
  return /^attempt-[0-9a-f]{24}$/.exec(searchParams.get("state") ?? "")?.[0];
}

export async function finishUsersSignIn(
  ctx: Platform,
  request: Request,
  attempt: string,
): Promise<Response> {
  const address = addressOf(ctx, request);
  let refusal: string | undefined;
  const config = usersConfig(ctx, attempt, (why) => {
    refusal = why;
  });
  const response = await askNextAuth(
    ctx,
    config,
    new Request(address, { headers: request.headers }),
  );
  const error = errorOf(response, address);
  if (!error) return response;
  if (refusal) {
    ctx.log.warn({ why: refusal }, "a user could not sign in");
    const why = `Toolcrib cannot use your account: ${refusal}.`;
    return notSignedIn(403, why, "Show this to your administrator.");
  }
  const why =
    error === "OAuthCallbackError"
      ? "Your company's sign-in did not let you in."
      : "This sign-in has been used, took too long, or could not be checked.";
  return notSignedIn(400, why, "Go back to where you began, and try again.");
}

export const signUserOut = usersRoute(USER_SIGN_OUT, (ctx, request) => {
  requireOwnOrigin(ctx, request);
  const page = noticePage(200, "You are signed out", [
    "Your clients stay connected.",
    "You may still be signed in at your company's sign-in. On a shared computer, sign out there too.",
  ]);
  return removing(ctx, cookieNames(ctx, request, USER_COOKIE), toResponse(page));
});
