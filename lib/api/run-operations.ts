import { verifyJwt } from "@/lib/identity/verify-jwt";
import { type Attempt, enterRun, type RunContext } from "@/lib/runs/run-context";
import type { RunRequest } from "@/lib/runs/run-request";
import { getRun } from "@/lib/runs/run-store";
import { type StartedRun, startRun } from "@/lib/runs/start-run";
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
  const kind = ctx.caller.kind === "operator" ? "playground" : "agent";
  return startRun(ctx, { ...request, principal }, kind);
}
