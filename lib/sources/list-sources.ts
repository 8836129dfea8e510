import type { Reaching } from "@/lib/identity/reach";
import type { Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Sync } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { sourceEtag } from "./stored-config";
import type { SourceView, SyncReport, SyncView } from "./sync-report";

function syncViewOf({ sourceName: _, report, startedAt, finishedAt, ...sync }: Sync): SyncView {
  return {
    ...sync,
    report: report as SyncReport | null,
    startedAt: startedAt.toISOString(),
    finishedAt: finishedAt?.toISOString() ?? null,
  };
}

async function readSources(ctx: Platform, only?: readonly string[]): Promise<Tagged<SourceView>[]> {
  const rows = await ctx.db.source.findMany({
    where: { name: only && { in: [...only] }, deletedAt: null },
    orderBy: { name: "asc" },
    omit: { spec: true, sealedConfig: true },
    include: {
      syncs: { orderBy: { startedAt: "desc" }, take: 1 },
      tools: {
        where: { catchAll: true, listedDigest: { not: null } },
        select: { id: true },
        orderBy: { id: "asc" },
        take: 20,
      },
      _count: { select: { tools: { where: { listedDigest: { not: null } } } } },
    },
  });
  const ruleIds = rows.flatMap((row) => row.ruleId ?? []);
  const rules = await ctx.db.rule.findMany({ where: { id: { in: ruleIds } } });
  return rows.map((row) => ({
    name: row.name,
    type: row.type as SourceView["type"],
    fromFile: row.fromFile,
    settings: row.settings as JsonObject,
    settingsRevision: row.configEpoch,
    access: (rules.find((rule) => rule.id === row.ruleId)?.definition ?? null) as JsonObject | null,
    health: row.health,
    healthReason: row.healthReason,
    serverName: row.serverName,
    serverVersion: row.serverVersion,
    toolCount: row._count.tools,
    catchAllTools: row.tools.map(({ id }) => id),
    syncDueAt: row.syncDueAt.toISOString(),
    lastSync: row.syncs[0] ? syncViewOf(row.syncs[0]) : null,
    etag: sourceEtag(row),
  }));
}

export async function listSources(ctx: Platform & Reaching): Promise<SourceView[]> {
  return (await readSources(ctx, ctx.reach.sources)).map(({ etag: _, ...source }) => source);
}

export async function getSource(ctx: Platform, name: string): Promise<Tagged<SourceView>> {
  const [source] = await readSources(ctx, [name]);
  if (!source) throw new Failure("not_found", `There is no source named ${name}.`);
  return source;
}

export async function listSyncs(ctx: Platform, name: string): Promise<SyncView[]> {
  const where = { sourceName: name };
  return (await ctx.db.sync.findMany({ where, orderBy: { startedAt: "desc" } })).map(syncViewOf);
}
