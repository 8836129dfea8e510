import { verifyJwt } from "@/lib/identity/verify-jwt";
import { isRunOf } from "@/lib/runs/owners-run";
import { readTrace, type Trace } from "@/lib/runs/read-trace";
import { type RecalledRequest, recallRequest } from "@/lib/runs/recall-request";
import { type Attempt, enterRun, type RunContext } from "@/lib/runs/run-context";
import type { RunRequest } from "@/lib/runs/run-request";
import { getRun } from "@/lib/runs/run-store";
import { type StartedRun, startRun } from "@/lib/runs/start-run";
import { traceInReach } from "@/lib/runs/trace-in-reach";
import { withCaptures } from "@/lib/traces/captures/view-captures";
import { isAdminOrOwner, isOperator, operatorIdOf } from "./authenticate";
import type { ApiContext } from "./route";

/** A run token has brought its run along; an admin names one. */
export async function enterRunNamed(
  ctx: ApiContext,
  id: string,
  attempt: Attempt,
): Promise<RunContext> {
  return enterRun(ctx, ctx.caller.kind === "run" ? ctx.caller.run : await getRun(ctx, id), attempt);
}

/** A run that an operator starts from the console stays out of the usage charts. */
export async function startRunForCaller(
  ctx: ApiContext,
  { principalToken = "", ...request }: Partial<RunRequest> & { principalToken?: string },
): Promise<StartedRun> {
  const principal = request.principal ?? (await verifyJwt(ctx, principalToken));
  if (ctx.caller.kind !== "operator") return startRun(ctx, { ...request, principal });
  const { sources } = ctx.reach;
  const owner = sources && { id: ctx.caller.operator.id, sources };
  return startRun(ctx, { ...request, principal }, "playground", owner);
}

export async function readTraceForCaller(
  ctx: ApiContext,
  id: string,
  { captures }: { captures: boolean },
): Promise<Trace> {
  const { caller } = ctx;
  const whole = await readTrace(ctx, id, { forOperator: isOperator(caller) });
  const trace = ctx.reach.sources ? await traceInReach(ctx, whole, operatorIdOf(caller)) : whole;
  if (!isAdminOrOwner(caller)) return trace;
  return { ...trace, events: await withCaptures(ctx, trace.events, { withValues: captures }) };
}

export async function recallRequestForCaller(
  ctx: ApiContext,
  id: string,
): Promise<RecalledRequest> {
  const recalled = await recallRequest(ctx, id);
  if (!ctx.reach.sources || isRunOf(await getRun(ctx, id), operatorIdOf(ctx.caller)))
    return recalled;
  const { principal, environment, workflow, stage, limits } = recalled.request;
  return { ...recalled, request: { principal, environment, workflow, stage, limits } };
}
