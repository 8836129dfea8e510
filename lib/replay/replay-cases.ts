import { readAllDatasets } from "@/lib/datasets/datasets";
import { type EvalCase, runRequestOf, searchRequestOf } from "@/lib/gate/case";
import { offered, scoreCase } from "@/lib/gate/score-case";
import type { RequestContext } from "@/lib/platform/request";
import { ownLimits } from "@/lib/runs/run-limits";
import { subjectOf } from "@/lib/runs/start-run";
import { type CaseChange, REPLAY_LIMITS, type Replay } from "./replay";
import { answersIn, type Side, type View, type ViewOf } from "./views";
import { withinTime } from "./within-time";

/** Of a fixed call, a draft can change only whether its tool is in the snapshot. */
function callFault({ call }: EvalCase, side: Side): string | undefined {
  if (!call) return undefined;
  const shouldBeIn = call.decision !== "tool_not_found";
  if (side.isEligible(call.tool) === shouldBeIn) return undefined;
  return `${call.tool} is ${shouldBeIn ? "not " : ""}in the snapshot, so its call is not answered ${call.decision}.`;
}

/** Why a case fails, if it does. */
function faultOf(one: EvalCase, side: Side, found: string[]): string | undefined {
  const score = scoreCase(one, offered(one, found, side.direct), one.limit);
  if (score.passed) return callFault(one, side);
  if (score.unauthorized.length > 0) return `${score.unauthorized.join(", ")} must not be offered.`;
  if (score.hardNegative) return `${score.hardNegative} should not rank first.`;
  return one.noTool ? "No tool should be found." : `${one.acceptable.join(" or ")} is not found.`;
}

async function changeOf(
  ctx: RequestContext,
  view: View,
  one: EvalCase,
): Promise<Omit<CaseChange, "dataset"> | undefined> {
  const { schemas } = ownLimits(ctx.config, one) ?? {};
  const answers = await answersIn(ctx, view, { ...searchRequestOf(one), schemas });
  const today = faultOf(one, view.before, answers.before);
  const drafted = faultOf(one, view.after, answers.after);
  const reason = today ?? drafted;
  if (!reason || (today && drafted)) return undefined;
  return { query: one.query, change: drafted ? "broken" : "fixed", reason, ...answers };
}

/** The stored cases that pass with the draft and not without it, or the reverse. */
export async function replayCases(ctx: RequestContext, viewOf: ViewOf): Promise<Replay["cases"]> {
  const all = (await readAllDatasets(ctx)).flatMap(({ name, cases }) =>
    cases.map((one) => ({ dataset: name, one })),
  );
  const changes: CaseChange[] = [];
  let replayed = 0;
  const inTime = await withinTime(all.slice(0, REPLAY_LIMITS.cases), async ({ dataset, one }) => {
    const view = await viewOf(subjectOf(runRequestOf(one), one.principal), one.agent);
    if (!view) return;
    const change = view.isTouched && (await changeOf(ctx, view, one));
    if (change) changes.push({ dataset, ...change });
    replayed++;
  });
  const broken = changes.filter(({ change }) => change === "broken");
  const fixed = changes.filter(({ change }) => change === "fixed");
  return {
    replayed,
    complete: inTime && all.length <= REPLAY_LIMITS.cases,
    broken: broken.length,
    fixed: fixed.length,
    items: [...broken, ...fixed].slice(0, REPLAY_LIMITS.rows),
  };
}
