import { admit } from "@/lib/execution/admit";
import { authorizeNow, needsApproval } from "@/lib/execution/authorize-now";
import type { Answer } from "@/lib/execution/call-request";
import { dispatchOnce } from "@/lib/execution/dispatch-once";
import { type SelectedCall, selectCall } from "@/lib/execution/select-call";
import { type Failure, isFailure } from "@/lib/platform/errors";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import type { RunContext } from "@/lib/runs/run-context";
import { inStage } from "@/lib/traces/record";
import type { EvalCase, FixedCall } from "./case";
import { type Verdict, verdictOf } from "./conclude";
import { mismatch, shown } from "./mismatch";
import { whyOut, wordExclusions, wordStatus } from "./why-out";

type Arguments = SelectedCall["arguments"];
type Outcome = NonNullable<FixedCall["outcome"]>;

interface Decided {
  decision: string;
  why?: string;
  /** Set if it may be sent. */
  allowed?: SelectedCall;
}

export interface Called {
  authorization?: Verdict;
  outcome?: Verdict;
}

function whyRefused(run: RunContext, call: FixedCall, failure: Failure): string {
  const exclusions = failure.explanation?.exclusions;
  if (exclusions) return `${call.tool} is refused: ${wordExclusions(exclusions)}.`;
  const tool = run.mirror.tools.get(call.tool);
  if (!tool || failure.code !== "tool_not_found") return failure.message;
  const version = tool.versions.at((call.version ?? tool.activeVersion ?? 0) - 1);
  if (version && version.status !== "active") return wordStatus(version);
  return whyOut(run, tool) ?? `${tool.id} has no version ${call.version}.`;
}

/** The steps of a real call, less the two that would use up a rate limit or raise an approval. */
async function decide(run: RunContext, call: FixedCall, args: Arguments): Promise<Decided> {
  try {
    const selected = await selectCall(run, { ...call, arguments: args });
    return await inStage(run, "authorize", async (event) => {
      event.toolId = call.tool;
      event.version = selected.version.number;
      await authorizeNow(run, selected);
      const gated = needsApproval(run, selected);
      event.outcome = gated ? "approval_required" : "allowed";
      return { decision: event.outcome, allowed: gated ? undefined : selected };
    });
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { decision: error.code, why: whyRefused(run, call, error) };
  }
}

function resultOf({ result }: Answer): { text: string; value: unknown } {
  const text = result.content.map((part) => part.text ?? "").join("\n");
  try {
    return { text, value: result.structuredContent ?? parseJson(text) };
  } catch {
    return { text, value: text };
  }
}

function judgeAnswer(expected: Outcome, answer: Answer): Verdict {
  const { text, value } = resultOf(answer);
  if (answer.status !== expected.status) {
    return verdictOf([`Expected ${expected.status}; got ${answer.status}: ${shown(value)}`]);
  }
  const { contains, result } = expected;
  const lacks = contains && ![text, stringifyJson(value)].some((one) => one.includes(contains));
  return verdictOf([
    result !== undefined && mismatch(result, value, "result"),
    lacks && `The result does not contain ${shown(contains)}.`,
  ]);
}

async function send(run: RunContext, call: SelectedCall, expected: Outcome): Promise<Verdict> {
  try {
    const admitted = await admit(run, call);
    if ("status" in admitted) return verdictOf([`It was not sent: ${admitted.status}.`]);
    return judgeAnswer(expected, await dispatchOnce(run, call, admitted));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return verdictOf([`${error.code}: ${error.message}`]);
  }
}

/** The verdicts on a call that was decided and not sent. */
export function judgeDecision(call: FixedCall, { decision, why = "" }: Decided): Called {
  const fault = `Expected ${call.decision}; got ${decision}. ${why}`.trim();
  const reason = "The call was not allowed, so it was not sent: see authorization.";
  return {
    authorization: verdictOf([decision !== call.decision && fault]),
    outcome: call.outcome && { status: "skipped", reason },
  };
}

/** A case that relies only on withdrawn tools could make no call, whether or not it fixes one. */
function whyWithdrawn(run: RunContext, one: EvalCase): string | undefined {
  const tools = one.acceptable.flatMap((id) => run.mirror.tools.get(id) ?? []);
  if (tools.length === 0 || tools.some((tool) => tool.activeVersion)) return undefined;
  const latest = tools.flatMap(({ versions }) => versions.at(-1) ?? []);
  return ["No acceptable tool can be called.", ...latest.map(wordStatus)].join(" ");
}

export async function callCase(run: RunContext, one: EvalCase): Promise<Called> {
  const { call } = one;
  const withdrawn = whyWithdrawn(run, one);
  const unusable = withdrawn ? verdictOf([withdrawn]) : undefined;
  if (!call) return { authorization: unusable };
  const decided = await decide(run, call, call.arguments ?? one.arguments ?? {});
  const called = judgeDecision(call, decided);
  if (called.authorization?.status === "passed")
    called.authorization = unusable ?? called.authorization;
  if (call.outcome && decided.allowed)
    called.outcome = await send(run, decided.allowed, call.outcome);
  return called;
}
