import { caseFromTrace, type TracedSearch } from "@/lib/datasets/case-from-trace";
import { addCase } from "@/lib/datasets/change-dataset";
import type { EvalRequest } from "@/lib/datasets/dataset";
import type { DatasetSummary } from "@/lib/datasets/datasets";
import { queueEval } from "@/lib/datasets/queue-eval";
import type { Report } from "@/lib/gate/report";
import { getReport } from "@/lib/gate/reports";
import { runEval } from "@/lib/gate/run-eval";
import { enqueue } from "@/lib/platform/jobs";
import { compareListing } from "@/lib/sources/compare-listing";
import type { ApiContext } from "./route";

export async function requestEval(
  ctx: ApiContext,
  request: EvalRequest,
  { wait }: { wait: boolean },
): Promise<Report> {
  const id = await queueEval(ctx, request);
  if (wait) await runEval(ctx, id, compareListing);
  // Read before the job can start, so that the reply is a 202 however fast that is.
  const report = await getReport(ctx, id);
  if (!wait) await enqueue(ctx, "eval", { id });
  return report;
}

export async function addTracedCase(
  ctx: ApiContext,
  dataset: string,
  traced: TracedSearch,
  how: { onlyNew: boolean },
): Promise<DatasetSummary & { acceptable: string[] }> {
  const one = await caseFromTrace(ctx, traced);
  return { ...(await addCase(ctx, dataset, one, how)), acceptable: one.acceptable };
}
