import { Failure } from "@/lib/platform/errors";
import type { EvalReport } from "@/lib/platform/generated/client";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import type { Link, Report, ReportSummary, StageReport } from "./report";

type Outcome = Pick<Report, "stages" | "previousId">;
type Row = Omit<EvalReport, "sealedPlan" | "sealedResult">;

/** A running gate touches its row every second. */
const ABANDONED_MS = 60_000;
/** Whoever waits for a report gives up then, so its calls must not be sent any later. */
export const LONGEST_QUEUED_MS = 5 * 60_000;
const NEWEST_FIRST = [{ createdAt: "desc" }, { id: "desc" }] as const;

function whyAbandoned({ status, updatedAt }: Row): string | undefined {
  const stillMs = Date.now() - updatedAt.getTime();
  if (status === "queued" && stillMs > LONGEST_QUEUED_MS) {
    return "No node took it up. Check that a full node is running its jobs, and run it again.";
  }
  if (status === "running" && stillMs > ABANDONED_MS) {
    return "Its node stopped part-way. Run it again.";
  }
  return undefined;
}

function summaryOf(row: Row): ReportSummary {
  const { id, name, caseCount, casesDone, startedBy } = row;
  const abandoned = whyAbandoned(row);
  const stages = (row.chain ?? []) as Link[];
  return {
    id,
    name,
    status: abandoned ? "broken" : row.status,
    passed: row.status === "done" && stages.every(({ status }) => status !== "failed"),
    error: abandoned ?? row.error ?? undefined,
    caseCount,
    casesDone,
    startedBy,
    createdAt: row.createdAt.toISOString(),
    stages,
  };
}

export async function getReport(ctx: Platform, id: string): Promise<Report> {
  const row = await ctx.db.evalReport.findUnique({ where: { id }, omit: { sealedPlan: true } });
  if (!row) throw new Failure("not_found", `There is no report ${id}. It may have expired.`);
  const outcome = row.sealedResult && ctx.keyring.data.unseal<Outcome>(row.sealedResult);
  return { ...summaryOf(row), stages: [], ...outcome };
}

export async function listReports(
  ctx: Platform,
  { name, limit, cursor }: PageQuery & { name?: string },
): Promise<Page<ReportSummary>> {
  const after = decodeCursor(cursor);
  const rows = await ctx.db.evalReport.findMany({
    where: { name },
    omit: { sealedPlan: true, sealedResult: true },
    orderBy: [...NEWEST_FIRST],
    take: limit + 1,
    ...(after && { cursor: { id: after }, skip: 1 }),
  });
  const total = await ctx.db.evalReport.count({ where: { name } });
  return pageOf(rows.map(summaryOf), limit, total, ({ id }) => id);
}

function comparedWith(before: StageReport | undefined, stage: StageReport): StageReport {
  if (!before) return stage;
  const was = new Map(before.results.map(({ key, status }) => [key, status]));
  return {
    ...stage,
    results: stage.results.map((result) => ({ ...result, was: was.get(result.key) })),
    previous: { status: before.status, metrics: before.metrics },
  };
}

export async function finishReport(ctx: Platform, row: Row, stages: StageReport[]): Promise<void> {
  const last = await ctx.db.evalReport.findFirst({
    where: { name: row.name, status: "done" },
    orderBy: [...NEWEST_FIRST],
    select: { id: true },
  });
  const before = last ? (await getReport(ctx, last.id)).stages : [];
  const outcome: Outcome = {
    stages: stages.map((stage, at) => comparedWith(before[at], stage)),
    previousId: last?.id,
  };
  await ctx.db.evalReport.updateMany({
    where: { id: row.id },
    data: {
      status: "done",
      casesDone: row.caseCount,
      chain: stages.map(({ stage, status, cautions }) => ({ stage, status, cautions })),
      sealedPlan: null,
      sealedResult: ctx.keyring.data.seal(outcome),
    },
  });
}
