import { getToken, type JWT } from "next-auth/jwt";
import { type OperatorView, operatorView } from "@/lib/identity/operator-view";
import { publicUrl } from "@/lib/platform/config";
import type { Operator, OperatorRole } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";

export type SessionOperator = OperatorView & {
  role: OperatorRole;
  /** Their id at the provider, if they came by a group. */
  subject?: string;
};

export const SESSION_SECONDS = 24 * 60 * 60;

export function usesSecureCookies(ctx: Platform): boolean {
  return publicUrl(ctx.config).startsWith("https:");
}

/** Browsers share cookies between the ports of a host, so each installation names its own. */
export function cookieName(ctx: Platform, purpose: string): string {
  const prefix = usesSecureCookies(ctx) ? "__Host-" : "";
  return `${prefix}toolcrib-${ctx.installation.slice(0, 8)}.${purpose}`;
}

/** A `Set-Cookie` value. With no seconds left, it removes the cookie. */
export function setCookie(ctx: Platform, name: string, value: string, seconds: number): string {
  const secure = usesSecureCookies(ctx) ? "; Secure" : "";
  return `${name}=${value}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${seconds}${secure}`;
}

/** The names of the request's cookies whose purpose begins so, oldest first. */
export function cookieNames(ctx: Platform, request: Request, purpose: string): string[] {
  const names = request.headers
    .get("cookie")
    ?.split("; ")
    .map((one) => one.split("=")[0] ?? "");
  return names?.filter((name) => name.startsWith(cookieName(ctx, purpose))) ?? [];
}

/** All that a session cookie holds. The role is not in it, so a new role applies at once. */
export function sessionClaims(operator: Operator): { sub: string; epoch: number } {
  return { sub: operator.id, epoch: operator.sessionEpoch };
}

export function cookieOf(ctx: Platform, request: Request, purpose: string): string | undefined {
  const prefix = `${cookieName(ctx, purpose)}=`;
  const cookies = request.headers.get("cookie")?.split("; ") ?? [];
  return cookies.find((one) => one.startsWith(prefix))?.slice(prefix.length);
}

/** A cookie's name salts its key, so what was sealed for one purpose opens for no other. */
export async function claimsOf(
  ctx: Platform,
  request: Request,
  purpose = "session",
): Promise<JWT | null> {
  const cookie = request.headers.get("cookie");
  if (!cookie) return null;
  return getToken({
    req: { headers: { cookie } },
    cookieName: cookieName(ctx, purpose),
    secret: ctx.keyring.privileged().session,
  });
}

/** Who the request's cookie signs in, going by the operators and group mappings as they are now. */
export async function sessionOperator(
  ctx: Platform,
  request: Request,
): Promise<SessionOperator | undefined> {
  const claims = await claimsOf(ctx, request);
  if (!claims?.sub) return undefined;
  const operator = await ctx.db.operator.findUnique({ where: { id: claims.sub } });
  if (!operator || operator.sessionEpoch !== claims.epoch) return undefined;
  // A cookie can be renewed without the provider, which would keep a group that was left for ever.
  const readAt = operator.groupsReadAt?.getTime();
  if (readAt !== undefined && Date.now() - readAt > SESSION_SECONDS * 1000) return undefined;
  const { role, ...view } = await operatorView(ctx, operator);
  return role ? { ...view, role, subject: operator.subject ?? undefined } : undefined;
}

/** Someone who is no operator, and signed in only to confirm a connection. It opens nothing else. */
export type GuestClaims = { guest: { email: string; subject: string; until: number } };

export async function sessionPerson(
  ctx: Platform,
  request: Request,
): Promise<{ email: string; subject?: string; operatorId?: string } | undefined> {
  const operator = await sessionOperator(ctx, request);
  if (operator)
    return { email: operator.email, subject: operator.subject, operatorId: operator.id };
  const { guest } = ((await claimsOf(ctx, request)) ?? {}) as Partial<GuestClaims>;
  return guest && guest.until > Date.now()
    ? { email: guest.email, subject: guest.subject }
    : undefined;
}
