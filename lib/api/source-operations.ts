import { makeSearchable } from "@/lib/discovery/make-searchable";
import { updateIndexIfQuick } from "@/lib/discovery/operator-search/update-index";
import type { Expected, Tagged } from "@/lib/platform/edits";
import type { JsonObject } from "@/lib/platform/json";
import { beginRequest } from "@/lib/platform/request";
import { sourceDependents } from "@/lib/runs/source-dependents";
import { closeDeletedBackends } from "@/lib/sources/backends";
import type { SourceConfig } from "@/lib/sources/config";
import { deleteSource } from "@/lib/sources/delete-source";
import { eraseCaptures } from "@/lib/sources/erase-captures";
import { getSource } from "@/lib/sources/list-sources";
import { putSource } from "@/lib/sources/put-source";
import { syncNow } from "@/lib/sources/schedule-sync";
import { getSourceRow } from "@/lib/sources/stored-config";
import type { SourceView, SyncReport } from "@/lib/sources/sync-report";
import { syncSource } from "@/lib/sources/sync-source";
import { updateSource } from "@/lib/sources/update-source";
import { flushCaptures } from "@/lib/traces/captures/store-captures";
import { countCaptures } from "@/lib/traces/captures/view-captures";
import type { ApiContext } from "./route";

// Route files may not import lib/sources, so what they need of it passes through here.
export { getSource, listSources, listSyncs } from "@/lib/sources/list-sources";

export async function declareSource(
  ctx: ApiContext,
  name: string,
  { access, ...config }: SourceConfig & { access?: JsonObject | null },
  expected: Expected,
): Promise<Tagged<SourceView>> {
  await putSource(ctx, { name, config, access, expected });
  return getSource(ctx, name);
}

export async function changeSource(
  ctx: ApiContext,
  name: string,
  patch: Parameters<typeof updateSource>[2],
  expected: Expected,
): Promise<Tagged<SourceView>> {
  await updateSource(ctx, name, patch, expected);
  return getSource(ctx, name);
}

export async function getSourceDependents(
  ctx: ApiContext,
  name: string,
): ReturnType<typeof sourceDependents> {
  await getSourceRow(ctx, name);
  return sourceDependents(ctx, name);
}

export async function countSourceCaptures(
  ctx: ApiContext,
  name: string,
): ReturnType<typeof countCaptures> {
  await getSourceRow(ctx, name);
  return countCaptures(ctx, name);
}

export async function eraseSourceCaptures(
  ctx: ApiContext,
  name: string,
): ReturnType<typeof eraseCaptures> {
  await flushCaptures(ctx);
  return eraseCaptures(ctx, name);
}

export async function removeSource(
  ctx: ApiContext,
  name: string,
  expected: Expected,
): Promise<{ name: string; removed: number }> {
  const removed = await deleteSource(ctx, name, { expected });
  await closeDeletedBackends(await beginRequest(ctx));
  return removed;
}

export async function requestSync(
  ctx: ApiContext,
  source: string,
  { wait, force }: { wait: boolean; force: boolean },
): Promise<{ status: "queued" } | ({ status: "done" | "held" } & SyncReport)> {
  if (!wait) {
    await getSourceRow(ctx, source);
    await syncNow(ctx, source, "request", force);
    return { status: "queued" };
  }
  const report = await syncSource(ctx, { source, trigger: "request", force });
  await Promise.all([makeSearchable(ctx), updateIndexIfQuick(ctx)]);
  return { status: report.held ? "held" : "done", ...report };
}
