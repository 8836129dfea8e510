import { activeVersionOf, currentMirror, type Mirror } from "@/lib/catalog/mirror";
import type { EvalCase } from "@/lib/gate/case";
import type { ReportSummary } from "@/lib/gate/report";
import { listReports } from "@/lib/gate/reports";
import type { Thresholds } from "@/lib/gate/thresholds";
import { etagOf, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { EvalDataset } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";

export interface Dataset {
  name: string;
  cases: EvalCase[];
  thresholds: Thresholds;
}

export type DatasetSummary = Pick<EvalDataset, "name" | "caseCount" | "updatedBy" | "updatedAt">;

type ListedDataset = DatasetSummary & { writes: number; lastReport?: ReportSummary };

interface DatasetView extends Omit<Dataset, "cases"> {
  writes: number;
  items: { key: string; case: EvalCase }[];
}

/** A case is addressed by its content, so an edit of one that someone else has changed is refused. */
export function keyOf(ctx: Platform, one: EvalCase): string {
  return ctx.keyring.hash(one).slice(0, 16);
}

export function tagOf(ctx: Platform, { cases, thresholds }: Omit<Dataset, "name">): string {
  return etagOf(ctx.keyring.hash([cases, thresholds]));
}

function unsealed(ctx: Platform, { name, sealedCases, thresholds }: EvalDataset): Dataset {
  const cases = ctx.keyring.data.unseal<EvalCase[]>(sealedCases);
  return { name, cases, thresholds: thresholds as Thresholds };
}

export async function readAllDatasets(ctx: Platform): Promise<Dataset[]> {
  const rows = await ctx.db.evalDataset.findMany({ orderBy: { name: "asc" } });
  return rows.map((row) => unsealed(ctx, row));
}

export async function findDataset(ctx: Platform, name: string): Promise<Dataset | undefined> {
  const row = await ctx.db.evalDataset.findUnique({ where: { name } });
  return row ? unsealed(ctx, row) : undefined;
}

export async function readDataset(ctx: Platform, name: string): Promise<Dataset> {
  const dataset = await findDataset(ctx, name);
  if (!dataset) throw new Failure("not_found", `There is no dataset named ${name}.`);
  return dataset;
}

/** How many of its calls would really be sent to a tool that is not a read. */
function writesIn(mirror: Mirror, cases: EvalCase[]): number {
  const sent = cases.flatMap(({ call }) => (call?.outcome && mirror.tools.get(call.tool)) || []);
  return sent.filter((tool) => activeVersionOf(tool)?.sideEffect !== "read").length;
}

export async function viewDataset(ctx: RequestContext, name: string): Promise<Tagged<DatasetView>> {
  const { cases, thresholds } = await readDataset(ctx, name);
  const items = cases.map((one) => ({ key: keyOf(ctx, one), case: one }));
  const writes = writesIn(await currentMirror(ctx), cases);
  return { name, thresholds, writes, items, etag: tagOf(ctx, { cases, thresholds }) };
}

export async function listDatasets(ctx: RequestContext): Promise<{ items: ListedDataset[] }> {
  const mirror = await currentMirror(ctx);
  const rows = await ctx.db.evalDataset.findMany({ orderBy: { name: "asc" } });
  const items = rows.map(async (row) => {
    const { name, caseCount, updatedBy, updatedAt } = row;
    const [lastReport] = (await listReports(ctx, { name, limit: 1 })).items;
    const writes = writesIn(mirror, unsealed(ctx, row).cases);
    return { name, caseCount, updatedBy, updatedAt, writes, lastReport };
  });
  return { items: await Promise.all(items) };
}
