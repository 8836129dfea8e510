import type { AlertKind } from "@/lib/catalog/alerts";
import { outOfService, pendingVersions } from "@/lib/catalog/list-reviews";
import { discoveryHealth } from "@/lib/discovery/discovery-health";
import { indexState } from "@/lib/discovery/operator-search/index-state";
import type { Reaching } from "@/lib/identity/reach";
import type { Alert } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { listSources } from "@/lib/sources/list-sources";
import type { SourceView } from "@/lib/sources/sync-report";
import type { Reply } from "./contract";
import type { getOverview } from "./contracts/overview";

type Overview = Reply<typeof getOverview>;
type Context = RequestContext & Reaching;
type OpenAlert = Alert & { total: number };

const OF_NO_SOURCE: AlertKind = "index_mismatch";

/** Longer than reconciliation takes to restart a schedule that a dead node broke. */
const OVERDUE_MS = 120_000;

function syncStateOf({ lastSync, syncDueAt }: SourceView): Overview["sources"][number]["sync"] {
  if (lastSync?.status === "failed" || lastSync?.status === "held") return lastSync.status;
  if (lastSync && lastSync.status !== "done") return "running";
  if (Date.parse(syncDueAt) + OVERDUE_MS < Date.now()) return "overdue";
  return lastSync ? "ok" : "running";
}

async function progressOf(ctx: Platform, sources: SourceView[]): Promise<Overview["progress"]> {
  const [seen] = await ctx.db.$queryRaw<{ search: boolean; key: boolean; call: boolean }[]>`
    SELECT EXISTS (SELECT FROM trace_events WHERE NOT failed AND stage = 'search') AS search,
      EXISTS (SELECT FROM api_keys WHERE kind <> 'admin')
        OR EXISTS (SELECT FROM runs WHERE kind = 'agent') AS key,
      EXISTS (SELECT FROM trace_events WHERE NOT failed AND stage = 'execute') AS call`;
  const stocked = sources.filter(({ toolCount }) => toolCount > 0);
  return {
    source: stocked.length > 0,
    access: stocked.some(({ access }) => access !== null),
    search: seen?.search ?? false,
    key: seen?.key ?? false,
    call: seen?.call ?? false,
  };
}

/** An alert's subject begins with its source's name, unless it is about the console's index. */
function openAlerts({ db, reach }: Context): Promise<OpenAlert[]> {
  const sources = reach.sources ?? null;
  return db.$queryRaw`
    SELECT id, kind, subject, message, raised_at AS "raisedAt", count(*) OVER ()::int AS total
    FROM alerts WHERE open_key IS NOT NULL AND (${sources}::text[] IS NULL
      OR kind <> ${OF_NO_SOURCE} AND substring(subject FROM '^[^. ]*') = ANY(${sources}::text[]))
    ORDER BY raised_at DESC LIMIT 50`;
}

async function pendingApprovals({ db, reach }: Context): Promise<number> {
  const sources = reach.sources ?? null;
  const [{ total }] = await db.$queryRaw<[{ total: number }]>`
    SELECT count(*)::int AS total FROM approvals
    WHERE status = 'pending' AND approver = 'operator' AND expires_at > now()
      AND (${sources}::text[] IS NULL OR split_part(tool_id, '.', 1) = ANY(${sources}::text[]))`;
  return total;
}

export async function readOverview(ctx: Context): Promise<Overview> {
  const [sources, newestAlerts, pending, approvals, outages] = await Promise.all([
    listSources(ctx),
    openAlerts(ctx),
    pendingVersions(ctx),
    pendingApprovals(ctx),
    ctx.db.outage.groupBy({ by: "sourceName", _count: true }),
  ]);
  const stopped = new Map<string, number>();
  for (const { tool } of outOfService(pending)) {
    stopped.set(tool.source.name, (stopped.get(tool.source.name) ?? 0) + 1);
  }
  return {
    discovery: { ...discoveryHealth(ctx), ...(ctx.reach.sources && { pending: undefined }) },
    toolIndex: await indexState(ctx),
    sources: sources.map((source) => ({
      name: source.name,
      toolCount: source.toolCount,
      outOfService: stopped.get(source.name) ?? 0,
      health: source.health,
      outages: outages.find(({ sourceName }) => sourceName === source.name)?._count ?? 0,
      sync: syncStateOf(source),
      syncedAt: source.lastSync?.finishedAt ?? null,
    })),
    open: { alerts: newestAlerts[0]?.total ?? 0, reviews: pending.length, approvals },
    newestAlerts: newestAlerts.map(({ id, kind, subject, message, raisedAt }) => ({
      id,
      kind,
      subject,
      message,
      raisedAt: raisedAt.toISOString(),
    })),
    progress: await progressOf(ctx, sources),
  };
}
