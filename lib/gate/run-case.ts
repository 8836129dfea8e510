import { isFailure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { enterRun, type RunContext } from "@/lib/runs/run-context";
import { getRun } from "@/lib/runs/run-store";
import { startRun } from "@/lib/runs/start-run";
import { type EvalCase, runRequestOf } from "./case";
import { type Chosen, needsModel, notChosen } from "./choice";
import { verdictOf } from "./conclude";
import { isSearched, type Searched, searchCase } from "./discovery";
import { type Called, callCase, judgeDecision } from "./fixed-call";
import { cautioned, whyHollow } from "./hollow-pass";

export interface CaseRun extends Called, Chosen {
  one: EvalCase;
  /** Unset if no run could start. */
  run?: RunContext;
  searched?: Searched;
}

function unrun(one: EvalCase, reason: string): CaseRun {
  return { one, ...(needsModel(one) && notChosen(one, reason)) };
}

/** A case that names what does not exist fails at the first stage that would have used it. */
export function invalidCase(one: EvalCase, reason: string): CaseRun {
  const verdict = verdictOf([reason]);
  const failed =
    one.call && !isSearched(one) ? { authorization: verdict } : { searched: { verdict } };
  return { ...unrun(one, reason), ...failed };
}

/** That a suspended user is refused can be just what a case expects. */
function refusedCase(one: EvalCase, decision: string, why: string): CaseRun {
  const verdict = cautioned(
    verdictOf([one.acceptable.length > 0 && `No run could start. ${why}`]),
    "This user is suspended, so no search was made and this case could not have failed.",
  );
  return {
    ...unrun(one, why),
    searched: isSearched(one) ? { verdict } : undefined,
    ...(one.call && judgeDecision(one.call, { decision, why })),
  };
}

/** Starts a run as the case's user, searches in it, and decides or sends its fixed call. */
export async function runCase(ctx: Platform, one: EvalCase): Promise<CaseRun> {
  const start = await beginRequest(ctx);
  const started = await startRun(start, runRequestOf(one), "eval").catch((error: unknown) => {
    if (isFailure(error, "not_authorized")) return error;
    throw error;
  });
  if (isFailure(started)) return refusedCase(one, started.code, started.message);
  const stored = await getRun(ctx, started.id);
  const enter = async (): Promise<RunContext> => enterRun(await beginRequest(ctx), stored);
  const searched = isSearched(one) ? await searchCase(await enter(), one) : undefined;
  const run = await enter();
  const { authorization, outcome } = await callCase(run, one);
  const hollow = await whyHollow(run, one);
  return {
    one,
    run,
    searched: searched && { ...searched, verdict: cautioned(searched.verdict, hollow) },
    authorization: authorization && cautioned(authorization, hollow),
    outcome,
  };
}
