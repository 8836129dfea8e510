import type { Plan } from "@/lib/gate/run-gate";
import type { ActorContext } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import type { RequestContext } from "@/lib/platform/request";
import type { EvalRequest } from "./dataset";
import { readDataset } from "./datasets";
import { readGiven } from "./files/read-dataset-file";

/** Stores what is to be run, so that a later edit of the dataset cannot change this report. */
export async function queueEval(
  ctx: RequestContext & ActorContext,
  request: EvalRequest,
): Promise<string> {
  const { dataset, file } = request;
  const { cases, thresholds } = dataset
    ? await readDataset(ctx, dataset)
    : await readGiven(ctx, request);
  if (cases.length === 0) {
    throw new Failure("invalid_request", "cases: there are none, so there is nothing to run.", {
      details: { field: "cases" },
    });
  }
  const plan: Plan = { cases, thresholds: { ...thresholds, ...request.thresholds } };
  const { id } = await ctx.db.evalReport.create({
    data: {
      id: newId("eval"),
      name: request.name ?? dataset ?? file?.name ?? "Unnamed cases",
      status: "queued",
      caseCount: cases.length,
      sealedPlan: ctx.keyring.data.seal(plan),
      startedBy: ctx.actor,
    },
    select: { id: true },
  });
  return id;
}
