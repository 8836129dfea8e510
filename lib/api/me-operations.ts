// What the signed-in user does on their page. Whose things they are comes from the session alone.
import pMap from "p-map";
import { decideApproval } from "@/lib/execution/decide-approval";
import { getOwnApproval } from "@/lib/execution/own-approvals";
import type { Principal } from "@/lib/identity/principal";
import type { SignedInUser } from "@/lib/identity/signed-in-user";
import { mcpUrl } from "@/lib/platform/config";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { usableSources } from "@/lib/runs/usable-sources";
import { closeEndedSessions } from "@/lib/sources/backends";
import type { Link } from "@/lib/sources/connections/attempts";
import {
  disconnectOwn,
  getOwnConnection,
  type OwnConnection,
  offerOwnLink,
} from "@/lib/sources/connections/own-connections";
import type { ConnectionKey } from "@/lib/sources/connections/situation";
import type { Parsed, Reply } from "./contract";
import type { decideMyApproval, getMe } from "./contracts/me";
import type { ApiContext } from "./route";

function signedInUser({ caller }: ApiContext): SignedInUser {
  if (caller.kind === "user") return caller.user;
  throw new Failure("forbidden", "This route is for a signed-in user.");
}

export function me(ctx: ApiContext): Pick<Principal, "tenantId" | "userId"> {
  const { tenantId, userId } = signedInUser(ctx).principal;
  return { tenantId, userId };
}

export function describeMe(ctx: ApiContext): Reply<typeof getMe> {
  const { name, email } = signedInUser(ctx);
  return { name, email, ...me(ctx), mcpUrl: mcpUrl(ctx.config) };
}

export async function decideMine(
  ctx: ApiContext,
  id: string,
  decision: Parsed<typeof decideMyApproval, "body">,
): ReturnType<typeof getOwnApproval> {
  const user = me(ctx);
  const { approver } = await getOwnApproval(ctx, user, id);
  if (approver !== "user") {
    throw new Failure(
      "forbidden",
      "This call needs an operator's approval, so you cannot decide it.",
    );
  }
  // The page relays the decision as a product's key would, and is recorded in its place.
  const relay = { ...ctx, actor: "page", isProduct: true, isKey: true };
  await decideApproval(relay, id, { ...decision, user });
  return getOwnApproval(ctx, user, id);
}

/** By name. They are those of the run that the user's clients get. */
export async function connectableSources(
  ctx: RequestContext,
  { principal }: SignedInUser,
): Promise<string[]> {
  const sources = await usableSources(ctx, { principal, agent: ctx.config.TOOLCRIB_JWT_AGENT });
  return sources.flatMap(({ name, connections }) => (connections ? name : [])).sort();
}

/** A hidden source is answered like one that does not exist. */
async function myKeyAt(ctx: ApiContext, sourceName: string): Promise<ConnectionKey> {
  const sources = await connectableSources(ctx, signedInUser(ctx));
  if (sources.includes(sourceName)) return { sourceName, ...me(ctx) };
  throw new Failure("not_found", `You have no ${sourceName} to connect to.`);
}

export async function myConnections(ctx: ApiContext): Promise<{ items: OwnConnection[] }> {
  const sources = await connectableSources(ctx, signedInUser(ctx));
  const read = (sourceName: string): Promise<OwnConnection> =>
    getOwnConnection(ctx, { sourceName, ...me(ctx) });
  return { items: await pMap(sources, read, { concurrency: 2 }) };
}

export async function linkForMe(ctx: ApiContext, source: string): Promise<Link> {
  return offerOwnLink(ctx, await myKeyAt(ctx, source));
}

export async function disconnectMe(ctx: ApiContext, source: string): Promise<OwnConnection> {
  const left = await disconnectOwn(ctx, await myKeyAt(ctx, source));
  // Every node also does this by itself, within moments.
  closeEndedSessions(ctx).catch(() => undefined);
  return left;
}
