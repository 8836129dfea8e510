// The authorization endpoint. All that it knows of a request is in its URL and in the page's form, so
// any number can be open at once, and be answered on any node.

import { standingOf } from "@/lib/identity/directory";
import { userActor } from "@/lib/identity/principal";
import type { SignedInUser } from "@/lib/identity/signed-in-user";
import { allowRequest, checkRequest, denyRequest } from "@/lib/oauth/authorize";
import { accountIdOf } from "@/lib/oauth/grants";
import { ENDPOINTS } from "@/lib/oauth/metadata";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { sealAsText, unsealText } from "@/lib/platform/sealed-text";
import { requireOwnOrigin } from "./authenticate";
import { consentPage, invalidRequestPage, refusalPage } from "./consent-pages";
import { asFailure, errorReply } from "./error-reply";
import { noticePage } from "./notice-page";
import { type RouteHandler, redirect, routeHandler, type WholeReply } from "./outgoing";
import { peerAddress } from "./peer-address";
import { readText } from "./read-body";
import { requireUsersSignIn, sessionUser, userSignInPath } from "./user-session";
import { serveVisit } from "./visit";

const MOST_FORM_BYTES = 4096;

/** Sealed into the form. Only a page that asked this user about this request has it. */
interface Ticket {
  asked: string;
  grantId: string;
}

function askedOf(ctx: Platform, user: SignedInUser, path: string): string {
  return ctx.keyring.hash(["consent", accountIdOf(user.principal), path]);
}

function newTicket(ctx: Platform, asked: string): string {
  const ticket: Ticket = { asked, grantId: newId("grant") };
  return sealAsText(ctx, ticket);
}

async function answer(ctx: RequestContext, request: Request): Promise<WholeReply> {
  const query = new URL(request.url).searchParams;
  const here = `${ENDPOINTS.authorization}?${query}`;
  const asking = { query, from: peerAddress(ctx.config, request.headers) };
  if (request.headers.has("origin")) requireOwnOrigin(ctx, request);
  const checked = await checkRequest(ctx, asking);
  if ("error" in checked) return invalidRequestPage(checked);

  const user = await sessionUser(ctx, request);
  if (!user) return redirect(userSignInPath(here));
  const { principal } = user;
  if ((await standingOf(ctx, principal)).suspended) {
    const why = `${user.name} cannot use tools at present, so no client can be connected.`;
    return refusalPage(403, {
      title: "Your access is suspended",
      paragraphs: [why, "Your administrator can lift the suspension."],
      location: await denyRequest(ctx, asking),
    });
  }

  const asked = askedOf(ctx, user, here);
  if (request.method !== "POST") {
    const days = ctx.config.TOOLCRIB_MCP_SIGN_IN_DAYS;
    return consentPage({ ...checked, user, days, action: here, ticket: newTicket(ctx, asked) });
  }
  const form = new URLSearchParams(await readText(request, MOST_FORM_BYTES));
  const ticket = unsealText<Ticket>(ctx, form.get("ticket") ?? "");
  // Someone else may have signed in since the page was shown, and is asked in their own name.
  if (ticket?.asked !== asked) return redirect(here);
  const allowed = { grantId: ticket.grantId, principal, client: checked.client };
  const location = await (form.get("decision") === "allow"
    ? allowRequest({ ...ctx, actor: userActor(principal) }, asking, allowed)
    : denyRequest(ctx, asking));
  return { ...redirect(location ?? here), status: 303 };
}

export const serveAuthorization: RouteHandler = routeHandler((request) =>
  serveVisit(request, ENDPOINTS.authorization, async ({ platform, open, headers }) => {
    headers["cache-control"] = "no-store";
    try {
      requireUsersSignIn(platform);
      return await answer(await open(), request);
    } catch (error) {
      const failure = asFailure(error, platform.log);
      const reply = errorReply(failure);
      const page = noticePage(reply.status, "The client is not connected", [failure.message]);
      return { ...page, headers: { ...reply.headers, ...page.headers } };
    }
  }),
);
