import { mayAsk } from "@/lib/access/policies-on";
import { hydrate } from "@/lib/catalog/hydrate";
import { unendedVersions } from "@/lib/catalog/old-versions";
import { hasSlot } from "@/lib/catalog/slot-set";
import { openKeyOf } from "@/lib/execution/approval-gate";
import type {
  CallOutcome,
  CallRequest,
  ReadRequest,
  ResultPage,
} from "@/lib/execution/call-request";
import { relayCall } from "@/lib/execution/questions/relay-call";
import { readResult } from "@/lib/execution/results/read-result";
import { readArguments } from "@/lib/execution/validate-arguments";
import { Failure, isFailure } from "@/lib/platform/errors";
import type { InputRequired } from "@/lib/platform/questions";
import { formerImplicitRunIds, type RunHolder, retireImplicitRun } from "@/lib/runs/implicit-run";
import { findNamed } from "@/lib/runs/named-tool";
import { enterRun, type RunContext } from "@/lib/runs/run-context";
import { getRun } from "@/lib/runs/run-store";

/**
 * An approval binds its run, and the holder never chose to leave that run. So the very call that
 * was put up for approval goes back to it, provided the current run has the tool too.
 */
async function runOfEarlierApproval(
  ctx: RunContext,
  holder: RunHolder,
  request: CallRequest,
): Promise<RunContext | undefined> {
  const tool = ctx.mirror.tools.get(request.tool) ?? ctx.mirror.toolsByName.get(request.tool);
  if (!tool?.versions.some((version) => mayAsk(ctx.mirror, version))) return undefined;
  if (!tool.versions.some(({ slot }) => hasSlot(ctx.membership.eligible, slot))) return undefined;

  const runIds = await formerImplicitRunIds(ctx, holder);
  if (runIds.length === 0) return undefined;
  const usable = await unendedVersions(ctx, ctx.mirror, tool);
  const keys = (await hydrate(ctx, usable)).verified.flatMap((one) => {
    const argumentsHash = ctx.keyring.hash(readArguments(ctx, one, request.arguments).value);
    const call = { version: one.version, argumentsHash };
    return runIds.map((id) => openKeyOf({ ...ctx, run: { ...ctx.run, id } }, call));
  });
  const approval = await ctx.db.approval.findFirst({ where: { openKey: { in: keys } } });
  return approval ? enterRun(ctx, await getRun(ctx, approval.runId)) : undefined;
}

/** A call in an implicit run, which a withdrawn version ends. */
export async function callAsHolder(
  ctx: RunContext,
  holder: RunHolder,
  request: CallRequest,
): Promise<CallOutcome | InputRequired> {
  try {
    return await relayCall((await runOfEarlierApproval(ctx, holder, request)) ?? ctx, request);
  } catch (error) {
    if (!isFailure(error, "tool_version_revoked")) throw error;
    await retireImplicitRun(ctx, holder, ctx.run);
    const message = `${error.message} Your next request starts that run by itself.`;
    throw new Failure(error.code, message, { stage: error.stage, details: error.details });
  }
}

/** Likewise a result is read in the run that made it, provided the current run has its tool too. */
export async function readAsHolder(
  ctx: RunContext,
  holder: RunHolder,
  request: ReadRequest,
): Promise<ResultPage> {
  const select = { runId: true, toolId: true };
  const kept = await ctx.db.keptResult.findUnique({ where: { id: request.resultId }, select });
  const isOfFormerRun =
    kept &&
    kept.runId !== ctx.run.id &&
    findNamed(ctx, { tool: kept.toolId }).version &&
    (await formerImplicitRunIds(ctx, holder)).includes(kept.runId);
  const run = isOfFormerRun ? await enterRun(ctx, await getRun(ctx, kept.runId), request) : ctx;
  return readResult(run, request);
}
