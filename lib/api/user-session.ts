// A user's session in a browser. It has a cookie of its own, so it never opens the console.
import type { SignedInUser } from "@/lib/identity/signed-in-user";
import { Failure, searchOnly } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { claimsOf } from "./session";

export const USER_COOKIE = "user-session";

/** It cannot be renewed but at the provider, whose own session makes that go unnoticed. */
export const USER_SESSION_SECONDS = 3600;

/** A form that is posted here ends the session, and gets a page that says so. */
export const USER_SIGN_OUT = "/api/auth/user/sign-out";

/** Leads through the company's provider to `next`, a path of ours. */
export function userSignInPath(next: string): string {
  return `/api/auth/user?${new URLSearchParams({ next })}`;
}

export function requireUsersSignIn({ config }: Platform): void {
  if (config.TOOLCRIB_ROLE === "discovery") throw searchOnly();
  if (config.TOOLCRIB_MCP_SIGN_IN) return;
  throw new Failure("not_found", "Users do not sign in here: TOOLCRIB_MCP_SIGN_IN is not set.");
}

export async function sessionUser(
  ctx: Platform,
  request: Request,
): Promise<SignedInUser | undefined> {
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN) return undefined;
  return (await claimsOf(ctx, request, USER_COOKIE))?.user as SignedInUser | undefined;
}
