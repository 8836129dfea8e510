import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { flushTraces } from "@/lib/traces/buffer";
import type { CompareListing } from "./integrity/sources";
import { finishReport, LONGEST_QUEUED_MS } from "./reports";
import { type Plan, runGate } from "./run-gate";

const PROGRESS_MS = 1000;

/** Runs a queued report. It is claimed once and never retried, since its calls may be writes. */
export async function runEval(
  ctx: Platform,
  id: string,
  compareListing: CompareListing,
): Promise<void> {
  const [row] = await ctx.db.evalReport.updateManyAndReturn({
    where: { id, status: "queued", updatedAt: { gt: new Date(Date.now() - LONGEST_QUEUED_MS) } },
    data: { status: "running" },
  });
  if (!row?.sealedPlan) return;
  const where = { id, status: "running" } as const;
  let casesDone = 0;
  const timer = setInterval(() => {
    ctx.db.evalReport.updateMany({ where, data: { casesDone } }).catch(() => undefined);
  }, PROGRESS_MS).unref();
  try {
    const plan = ctx.keyring.data.unseal<Plan>(row.sealedPlan);
    const stages = await runGate(ctx, plan, { compareListing, onCaseDone: () => casesDone++ });
    await flushTraces(ctx);
    await finishReport(ctx, row, stages);
  } catch (error) {
    ctx.log.error({ ...loggable(error), report: id }, "the gate could not finish");
    const data = { error: "The gate could not finish; see the server's log.", sealedPlan: null };
    await ctx.db.evalReport.updateMany({ where, data: { ...data, status: "broken" } });
  } finally {
    clearInterval(timer);
  }
}
