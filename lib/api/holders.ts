// Whose each thing is that a request can name.
import type { Card } from "@/lib/catalog/card";
import { sourceOf } from "@/lib/catalog/tool-name";
import type { Reach, Reaching } from "@/lib/identity/reach";
import { verifyJwt } from "@/lib/identity/verify-jwt";
import { isItemOf } from "@/lib/inbox/items-of-sources";
import type { RequestContext } from "@/lib/platform/request";
import { isRunOf } from "@/lib/runs/owners-run";
import { flushTraces } from "@/lib/traces/buffer";
import { listCalls } from "@/lib/traces/calls/list-calls";
import { type Caller, operatorIdOf } from "./authenticate";
import type { Noun } from "./contract";

export type Asking = RequestContext & Reaching & { caller: Caller };

/** A thing is in reach if one of its holders is, so what does not exist is in nobody's. */
type Holders = (ctx: Asking, id: string, params: { id?: string }) => Reach | Promise<Reach>;

async function isOwnRun(ctx: Asking, id: string): Promise<boolean> {
  const run = await ctx.db.run.findUnique({ where: { id }, select: { ownerId: true } });
  return isRunOf({ ownerId: run?.ownerId ?? undefined }, operatorIdOf(ctx.caller));
}

async function sourcesCalledIn(ctx: Asking, runId: string): Promise<string[]> {
  await flushTraces(ctx);
  const called = await ctx.db.traceEvent.groupBy({ by: "toolId", where: { runId } });
  return called.flatMap(({ toolId }) => (toolId ? sourceOf(toolId) : []));
}

async function pointsAt({ db }: Asking, id: string, other: string): Promise<boolean> {
  const versions = { where: { replacement: other }, select: { number: true } };
  const tool = await db.tool.findUnique({ where: { id }, select: { card: true, versions } });
  const { useInstead = [] } = (tool?.card ?? {}) as Card;
  return useInstead.includes(other) || Boolean(tool?.versions.length);
}

export const HOLDERS: Record<Noun, Holders> = {
  source: (_, name) => ({ sources: [name] }),
  tool: (_, id) => ({ sources: [sourceOf(id)] }),
  /** What an admin has made the path's tool point at must not block its owner's next save. */
  async pointedTool(ctx, id, { id: from = "" }) {
    return { sources: [id, ...((await pointsAt(ctx, from, id)) ? [from] : [])].map(sourceOf) };
  },
  tenant: (_, id) => ({ tenants: [id] }),
  principalToken: async (ctx, token) => ({ tenants: [(await verifyJwt(ctx, token)).tenantId] }),
  async run(ctx, id) {
    const run = await ctx.db.run.findUnique({ where: { id }, select: { tenantId: true } });
    if (!run) return {};
    if (!ctx.reach.sources) return { tenants: [run.tenantId] };
    return (await isOwnRun(ctx, id)) ? ctx.reach : { sources: await sourcesCalledIn(ctx, id) };
  },
  ownRun: async (ctx, id) => ((await isOwnRun(ctx, id)) ? ctx.reach : {}),
  /** The log of calls outlasts a run and its trace. */
  async loggedRun(ctx, run, params) {
    const { items } = await listCalls(ctx, { run, order: "newest", limit: 1 });
    return items.length > 0 ? ctx.reach : HOLDERS.run(ctx, run, params);
  },
  async approval({ db }, id) {
    const select = { toolId: true, tenantId: true };
    const approval = await db.approval.findUnique({ where: { id }, select });
    return approval ? { sources: [sourceOf(approval.toolId)], tenants: [approval.tenantId] } : {};
  },
  async authorization({ db }, id) {
    const row = await db.authorization.findUnique({ where: { id }, select: { tenantId: true } });
    return row ? { tenants: [row.tenantId] } : {};
  },
  inboxItem: async (ctx, id) =>
    (await isItemOf(ctx, ctx.reach.sources ?? [], id)) ? ctx.reach : {},
};
