import pMap from "p-map";
import { currentMirror } from "@/lib/catalog/mirror";
import { discoveryHealth } from "@/lib/discovery/discovery-health";
import { makeSearchable } from "@/lib/discovery/make-searchable";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { cutText } from "@/lib/platform/text";
import { type Model, openModel } from "./ask-model";
import { type EvalCase, runRequestOf } from "./case";
import { chooseCase, needsModel } from "./choice";
import { conclude, mean, tally, type Verdict } from "./conclude";
import { discoveryStage } from "./discovery";
import { checkIntegrity } from "./integrity/check-integrity";
import type { CompareListing } from "./integrity/sources";
import type { Result, StageReport } from "./report";
import { type CaseRun, invalidCase, runCase } from "./run-case";
import { DEFAULT_THRESHOLDS } from "./stages";
import type { Thresholds } from "./thresholds";
import { unknownNamesFinder } from "./unknown-names";

export interface Plan {
  cases: EvalCase[];
  thresholds: Thresholds;
}

export interface GateHooks {
  compareListing: CompareListing;
  onCaseDone(): void;
}

type Judged = "selection" | "arguments" | "authorization" | "outcome";

const TITLE_CHARACTERS = 200;

function resultOf(ctx: Platform, { one, run }: CaseRun, verdict: Verdict): Result {
  // What is asked, and not what is expected, so that a corrected label shows as a fixed case.
  const asked = [one.query, runRequestOf(one), one.state, one.domain, one.call?.tool];
  return {
    key: ctx.keyring.hash([one.name, asked, one.call?.arguments]).slice(0, 16),
    title: one.name ?? cutText(one.query, TITLE_CHARACTERS),
    runId: run?.run.id,
    ...verdict,
  };
}

/** Cases go one at a time and in order: latency is a search's own, and a call may need the last. */
async function runCases(
  ctx: Platform,
  cases: EvalCase[],
  model: Model | undefined,
  onCaseDone: () => void,
): Promise<CaseRun[]> {
  const unknownNames = unknownNamesFinder(await currentMirror(await beginRequest(ctx)));
  const runs: CaseRun[] = [];
  const questions: (() => Promise<unknown>)[] = [];
  for (const one of cases) {
    const unknown = unknownNames(one).map(({ message }) => message);
    const done = unknown.length > 0 ? invalidCase(one, unknown.join(" ")) : await runCase(ctx, one);
    const { run } = done;
    runs.push(done);
    if (!model || !run || !needsModel(one)) onCaseDone();
    else questions.push(async () => Object.assign(done, await chooseCase(run, one, model)));
  }
  await pMap(questions, (ask) => ask().then(onCaseDone), {
    concurrency: ctx.config.TOOLCRIB_EVAL_MODEL_CONCURRENCY,
  });
  return runs;
}

/** Or a model that never calls anything would pass arguments, on the cases that want no call. */
function skipUnseenArguments(runs: CaseRun[]): void {
  const picks = runs.filter(({ one, selection }) => selection && !one.noTool);
  if (picks.some(({ selection }) => selection?.status === "passed")) return;
  const reason = "The model never picked the right tool: see selection.";
  for (const pick of picks) pick.arguments ??= { status: "skipped", reason };
}

function modelStage(
  stage: "selection" | "arguments",
  results: Result[],
  { model, thresholds, asked }: { model?: Model; thresholds: Thresholds; asked: boolean },
): StageReport {
  const measured = results.filter(({ status }) => status !== "skipped");
  const idle = asked
    ? `No case came as far as ${stage}.`
    : "No case gives candidates, arguments or ask.";
  return conclude({
    stage,
    results,
    metrics: { accuracy: mean(measured.map((one) => one.status === "passed")), ...tally(results) },
    limits: [["accuracy", "min", thresholds[stage]]],
    idle: model
      ? idle
      : "No model is set: give the server TOOLCRIB_EVAL_MODEL and TOOLCRIB_EVAL_MODEL_URL.",
    note: model && measured.length > 0 ? `Answered by ${model.name}.` : undefined,
  });
}

function exactStage(stage: Judged, results: Result[], idle: string): StageReport {
  return conclude({
    stage,
    results,
    metrics: tally(results),
    limits: [["failed", "max", 0]],
    idle,
  });
}

function rankerNote(ctx: Platform): string {
  const { ranker, model, reason = "" } = discoveryHealth(ctx);
  return ranker === "hybrid"
    ? `Ranked by words and by ${model}.`
    : `Ranked by words alone. ${reason}`.trim();
}

function enforced(stage: StageReport, { required = [] }: Thresholds): StageReport {
  if (stage.status !== "skipped" || !required.includes(stage.stage)) return stage;
  return { ...stage, status: "failed", reason: `This stage is required. ${stage.reason}` };
}

export async function runGate(ctx: Platform, plan: Plan, hooks: GateHooks): Promise<StageReport[]> {
  const { cases } = plan;
  const thresholds = { ...DEFAULT_THRESHOLDS, ...plan.thresholds };
  // An index that cannot be built is for the stages to report.
  await makeSearchable(ctx).catch(() => undefined);
  const integrity = await checkIntegrity(await beginRequest(ctx), cases, hooks.compareListing);
  const model = openModel(ctx);
  const runs = await runCases(ctx, cases, model, hooks.onCaseDone);
  skipUnseenArguments(runs);

  const at = (stage: Judged): Result[] =>
    runs.flatMap((run) => (run[stage] ? resultOf(ctx, run, run[stage]) : []));
  const searches = runs.flatMap((run) =>
    run.searched ? { ...run.searched, verdict: resultOf(ctx, run, run.searched.verdict) } : [],
  );
  const asking = { model, thresholds, asked: cases.some(needsModel) };
  return [
    integrity.stage,
    discoveryStage(searches, thresholds, rankerNote(ctx)),
    modelStage("selection", at("selection"), asking),
    modelStage("arguments", at("arguments"), asking),
    exactStage("authorization", at("authorization"), "No case gives a call."),
    exactStage(
      "outcome",
      [...integrity.deadBackends, ...at("outcome")],
      "No call gives an outcome.",
    ),
  ].map((stage) => enforced(stage, thresholds));
}
