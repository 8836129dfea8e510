// What a person's browser passes through while they connect.
import { normalizeEmail } from "@/lib/identity/operators";
import { userActor } from "@/lib/identity/principal";
import { USER_PAGE } from "@/lib/platform/config";
import { searchOnly } from "@/lib/platform/errors";
import { newSecret } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest, type RequestContext } from "@/lib/platform/request";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { attempterOf, confirmConnection, isWhomItIsFor } from "@/lib/sources/connections/confirm";
import { openLink, takeAnswer } from "@/lib/sources/connections/connect";
import { activeUser } from "./authenticate";
import { asFailure, HTTP_STATUS } from "./error-reply";
import { connectableSources } from "./me-operations";
import { noticePage } from "./notice-page";
import { type RouteHandler, redirect, routeHandler, type WholeReply } from "./outgoing";
import { cookieName, cookieOf, sessionPerson, setCookie } from "./session";
import { sessionUser, userSignInPath } from "./user-session";
import { serveVisit } from "./visit";

type Step = (ctx: Platform, query: URLSearchParams, request: Request) => Promise<WholeReply>;

/** Longer than all the steps together. */
const BROWSER_COOKIE_SECONDS = 3600;

/** A person is shown a failure as a page, and a program gets it like any other. */
function page(name: string, step: Step): RouteHandler {
  return routeHandler((request) =>
    serveVisit(request, `/api/connections/${name}`, async ({ platform: ctx, headers }) => {
      headers["cache-control"] = "no-store";
      try {
        if (ctx.config.TOOLCRIB_ROLE === "discovery") {
          throw searchOnly();
        }
        return await step(ctx, new URL(request.url).searchParams, request);
      } catch (error) {
        const failure = asFailure(error, ctx.log);
        ctx.log.info({ step: name, why: failure.message }, "someone could not connect");
        if (!request.headers.get("accept")?.includes("text/html")) throw failure;
        return noticePage(HTTP_STATUS[failure.code], "This did not connect your account", [
          failure.message,
          "A connection that you already have is unchanged. If you still need one, go back to where you got the link and ask for a new one.",
        ]);
      }
    }),
  );
}

/** The cookie lets our own sign-in tell that the browser which confirms is the one that began. */
function browserOf(ctx: Platform, request: Request): string {
  return /^tcb_[\w-]{32}$/.exec(cookieOf(ctx, request, "connect") ?? "")?.[0] ?? newSecret("tcb");
}

export const serveLink = page("start", async (ctx, query, request) => {
  const browser = browserOf(ctx, request);
  const cookie = setCookie(ctx, cookieName(ctx, "connect"), browser, BROWSER_COOKIE_SECONDS);
  const provider = await openLink(ctx, query.get("link") ?? "", browser);
  return redirect(provider, { "set-cookie": cookie });
});

export const serveCallback = page("callback", async (ctx, query) =>
  redirect(await takeAnswer(ctx, query)),
);

function confirmPath(code: string): string {
  return `/api/connections/confirm?${new URLSearchParams({ code })}`;
}

function donePath(source: string): string {
  return `/api/connections/done?source=${source}`;
}

/** An operator's session, or that of a guest who signed in only for this. */
async function confirmAsPerson(ctx: Platform, code: string, request: Request): Promise<string> {
  const person = await sessionPerson(ctx, request);
  if (!person) return `/sign-in?next=${encodeURIComponent(confirmPath(code))}`;
  const witness = { by: "sign_in", ...person, browser: browserOf(ctx, request) } as const;
  const { source, tenantId } = await confirmConnection(
    { ...ctx, actor: person.email },
    code,
    witness,
  );
  return tenantId ? donePath(source) : `/sources/${source}?tab=connections`;
}

async function confirmAsUser(ctx: RequestContext, code: string, request: Request): Promise<string> {
  const user = await activeUser(ctx, request);
  if (!user) return userSignInPath(confirmPath(code));
  const { principal, ...person } = user;
  const witness = {
    by: "user",
    ...principal,
    ...person,
    browser: browserOf(ctx, request),
  } as const;
  const usable = await connectableSources(ctx, user);
  const actor = userActor(principal);
  const { source, userId } = await confirmConnection({ ...ctx, actor }, code, witness);
  const isOnTheirPage = usable.includes(source) && (!userId || userId === principal.userId);
  return isOnTheirPage ? `${USER_PAGE}?connect=${source}` : donePath(source);
}

/** Where users sign in, their session confirms, unless an operator is connecting for themselves. */
async function isForUser(ctx: Platform, code: string, request: Request): Promise<boolean> {
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN) return false;
  const attempter = await attempterOf(ctx, code);
  if (attempter.operatorId) return false;
  const user = (await sessionUser(ctx, request))?.principal;
  if (user?.tenantId === attempter.tenantId && user.userId === attempter.userId) return true;
  const person = await sessionPerson(ctx, request);
  if (person) {
    return !(
      person.operatorId && isWhomItIsFor(attempter, { by: "sign_in", ...person, browser: "" })
    );
  }
  // An operator who has a password may have no account at the provider.
  const where = { email: normalizeEmail(attempter.userId), passwordHash: { not: null } };
  return (await ctx.db.operator.count({ where })) === 0;
}

export const serveConfirmation = page("confirm", async (ctx, query, request) => {
  const code = query.get("code") ?? "";
  const confirm = (await isForUser(ctx, code, request)) ? confirmAsUser : confirmAsPerson;
  return redirect(await confirm(await beginRequest(ctx), code, request));
});

/** A page of its own, so that reloading it does not read as a code that is used twice. */
export const serveDone = page("done", async (_, query) => {
  const source = sourceNameSchema.safeParse(query.get("source")).data;
  return noticePage(200, source ? `Connected to ${source}` : "Connected", [
    "You can close this tab, go back to your conversation, and say that you have connected.",
  ]);
});
