// What a person's browser passes through while they connect.
import { searchOnly } from "@/lib/platform/errors";
import { newSecret } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { confirmConnection } from "@/lib/sources/connections/confirm";
import { openLink, takeAnswer } from "@/lib/sources/connections/connect";
import { asFailure, HTTP_STATUS } from "./error-reply";
import { noticePage } from "./notice-page";
import { type RouteHandler, routeHandler, type WholeReply } from "./outgoing";
import { cookieName, cookieOf, sessionPerson, usesSecureCookies } from "./session";
import { serveVisit } from "./visit";

type Step = (ctx: Platform, query: URLSearchParams, request: Request) => Promise<WholeReply>;

/** Longer than all the steps together. */
const BROWSER_COOKIE_SECONDS = 3600;

function redirect(location: string, headers: Record<string, string> = {}): WholeReply {
  return { status: 302, headers: { location, ...headers }, whole: "" };
}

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
export const serveLink = page("start", async (ctx, query, request) => {
  const browser =
    /^tcb_[\w-]{32}$/.exec(cookieOf(ctx, request, "connect") ?? "")?.[0] ?? newSecret("tcb");
  const cookie = [
    `${cookieName(ctx, "connect")}=${browser}`,
    `Path=/; HttpOnly; SameSite=Lax; Max-Age=${BROWSER_COOKIE_SECONDS}`,
    ...(usesSecureCookies(ctx) ? ["Secure"] : []),
  ];
  const provider = await openLink(ctx, query.get("link") ?? "", browser);
  return redirect(provider, { "set-cookie": cookie.join("; ") });
});

export const serveCallback = page("callback", async (ctx, query) =>
  redirect(await takeAnswer(ctx, query)),
);

export const serveConfirmation = page("confirm", async (ctx, query, request) => {
  const person = await sessionPerson(ctx, request);
  if (!person) {
    return redirect(`/sign-in?next=${encodeURIComponent(`/api/connections/confirm?${query}`)}`);
  }
  const browser = cookieOf(ctx, request, "connect") ?? "";
  const { source, tenantId } = await confirmConnection(
    { ...ctx, actor: person.email },
    query.get("code") ?? "",
    {
      by: "sign_in",
      ...person,
      browser,
    },
  );
  return redirect(
    tenantId ? `/api/connections/done?source=${source}` : `/sources/${source}?tab=connections`,
  );
});

/** A page of its own, so that reloading it does not read as a code that is used twice. */
export const serveDone = page("done", async (_, query) => {
  const source = sourceNameSchema.safeParse(query.get("source")).data;
  return noticePage(200, source ? `Connected to ${source}` : "Connected", [
    "You can close this tab, go back to your conversation, and say that you have connected.",
  ]);
});
