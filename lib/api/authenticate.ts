import { standingOf } from "@/lib/identity/directory";
import { findLiveKey, type Key } from "@/lib/identity/keys";
import { type Principal, userActor } from "@/lib/identity/principal";
import type { Reach } from "@/lib/identity/reach";
import type { SignedInUser } from "@/lib/identity/signed-in-user";
import { verifyJwt } from "@/lib/identity/verify-jwt";
import { publicUrl, USER_PAGE } from "@/lib/platform/config";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { findRunByToken, type Run } from "@/lib/runs/run-store";
import { RUN_TOKEN_PREFIX } from "@/lib/runs/start-run";
import type { Access } from "./contract";
import { type SessionOperator, sessionOperator } from "./session";
import { sessionUser } from "./user-session";

export type Caller =
  | { kind: "anonymous" }
  | { kind: "key"; key: Key }
  | { kind: "operator"; operator: SessionOperator }
  | { kind: "user"; user: SignedInUser }
  | { kind: "run"; run: Run }
  | { kind: "jwt"; principal: Principal };

const JWT = /^eyJ[\w-]*\.[\w-]+\.[\w-]*$/;

function unauthenticated(message: string): Failure {
  return new Failure("unauthenticated", message, { stage: "identify" });
}

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}

/** Whoever the `Authorization` header stands for. */
export async function bearerCaller(ctx: RequestContext, request: Request): Promise<Caller> {
  const token = bearerToken(request);
  if (!token) throw unauthenticated("Send a key or run token as `Authorization: Bearer …`.");
  if (token.startsWith(`${RUN_TOKEN_PREFIX}_`)) {
    const run = await findRunByToken(ctx, token);
    if (run) return { kind: "run", run };
  }
  if (JWT.test(token) && ctx.config.TOOLCRIB_JWT_ISSUER) {
    return { kind: "jwt", principal: await verifyJwt(ctx, token) };
  }
  const key = await findLiveKey(ctx, token);
  if (key) return { kind: "key", key };
  throw unauthenticated("This key or token is unknown, expired or revoked.");
}

/** A browser attaches the cookie to any site's request, so a change must come from our own pages. */
export function requireOwnOrigin(ctx: Platform, request: Request): void {
  if (request.method === "GET") return;
  const origin = request.headers.get("origin") ?? "";
  const host = URL.canParse(origin) ? new URL(origin).host : undefined;
  if (origin === publicUrl(ctx.config) || host === request.headers.get("host")) return;
  throw new Failure(
    "forbidden",
    "A change made with a session must come from Toolcrib's own origin.",
    {
      stage: "identify",
    },
  );
}

/** Whoever the user's cookie signs in, unless they are suspended. */
export async function activeUser(
  ctx: RequestContext,
  request: Request,
): Promise<SignedInUser | undefined> {
  const user = await sessionUser(ctx, request);
  if (!user || !(await standingOf(ctx, user.principal)).suspended) return user;
  const message = "Your access is suspended. Ask your administrator.";
  throw new Failure("not_authorized", message, { stage: "identify" });
}

async function userCaller(ctx: RequestContext, request: Request): Promise<Caller> {
  const user = await activeUser(ctx, request);
  if (!user) throw unauthenticated(`This route is for a user who has signed in at ${USER_PAGE}.`);
  requireOwnOrigin(ctx, request);
  return { kind: "user", user };
}

/** A browser may hold an operator's cookie and a user's. A route sees only the one that it is for. */
export async function authenticate(
  ctx: RequestContext,
  request: Request,
  access: readonly Access[],
): Promise<Caller> {
  if (request.headers.has("authorization")) return bearerCaller(ctx, request);
  if (access.includes("user")) return userCaller(ctx, request);
  const operator = await sessionOperator(ctx, request);
  if (!operator) return bearerCaller(ctx, request);
  requireOwnOrigin(ctx, request);
  return { kind: "operator", operator };
}

function roleOf(caller: Caller): string {
  if (caller.kind === "key") return caller.key.kind;
  return caller.kind === "operator" ? caller.operator.role : caller.kind;
}

/** `runId` is the run that the path names, which is the only one a run token opens. */
export function requireAccess(caller: Caller, access: readonly Access[], runId: unknown): void {
  const role = roleOf(caller);
  const takesAdmins = !access.includes("user");
  if (takesAdmins && isAdminOrOwner(caller)) return;
  if (!access.some((allowed) => allowed === role)) {
    const allowed = [...new Set(takesAdmins ? ["admin", ...access] : access)].join(", ");
    const message = `This route is not open to "${role}" callers. It takes: ${allowed}.`;
    throw new Failure("forbidden", message, { stage: "identify" });
  }
  if (caller.kind === "run" && caller.run.id !== runId) {
    throw new Failure("forbidden", "This token belongs to another run.", { stage: "identify" });
  }
}

export function reachOf(caller: Caller): Reach {
  if (caller.kind === "operator") {
    return caller.operator.role === "owner" ? { sources: caller.operator.sources } : {};
  }
  if (caller.kind !== "key") return {};
  const { sources, tenants } = caller.key;
  return { ...(sources.length > 0 && { sources }), ...(tenants.length > 0 && { tenants }) };
}

/** They may read captured values, within their reach. */
export function isAdminOrOwner(caller: Caller): boolean {
  return ["admin", "owner"].includes(roleOf(caller));
}

/** Operators and admin keys may read what users typed. */
export function isOperator(caller: Caller): boolean {
  return ["admin", "owner", "viewer"].includes(roleOf(caller));
}

export function operatorIdOf(caller: Caller): string | undefined {
  return caller.kind === "operator" ? caller.operator.id : undefined;
}

export function actorOf(caller: Caller): string {
  if (caller.kind === "key") return `key:${caller.key.name}`;
  if (caller.kind === "user") return userActor(caller.user.principal);
  return caller.kind === "operator" ? caller.operator.email : caller.kind;
}
