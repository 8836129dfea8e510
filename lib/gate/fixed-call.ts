import { wordAskers } from "@/lib/access/exclusion-words";
import { findVersion } from "@/lib/catalog/old-versions";
import { type Admitted, admit } from "@/lib/execution/admit";
import type { Answer, CallOutcome } from "@/lib/execution/call-request";
import { callThrough, type Withheld } from "@/lib/execution/call-tool";
import type { ReasonToAsk } from "@/lib/execution/reason-to-ask";
import type { SelectedCall } from "@/lib/execution/select-call";
import { type Failure, isFailure } from "@/lib/platform/errors";
import { type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import type { RunContext } from "@/lib/runs/run-context";
import { loggingCall, noteCall } from "@/lib/traces/calls/log-call";
import type { EvalCase, FixedCall } from "./case";
import { type Verdict, verdictOf } from "./conclude";
import { mismatch, shown } from "./mismatch";
import { whyOut, wordExclusions, wordStatus } from "./why-out";

type Outcome = NonNullable<FixedCall["outcome"]>;

interface Decided {
  decision: string;
  why?: string;
}

export interface Called {
  authorization?: Verdict;
  outcome?: Verdict;
}

async function whyRefused(run: RunContext, call: FixedCall, failure: Failure): Promise<string> {
  const exclusions = failure.explanation?.exclusions;
  if (exclusions) return `${call.tool} is refused: ${wordExclusions(exclusions)}.`;
  const tool = run.mirror.tools.get(call.tool);
  if (!tool || failure.code !== "tool_not_found") return failure.message;
  const number = call.version ?? tool.activeVersion;
  const version = number ? await findVersion(run, tool, number) : tool.versions.at(-1);
  if (version && version.status !== "active") return wordStatus(version);
  return whyOut(run, tool) ?? `${tool.id} has no version ${call.version}.`;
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

/** The verdicts on a call that was decided and not sent. */
export function judgeDecision(call: FixedCall, { decision, why = "" }: Decided): Called {
  const fault = `Expected ${call.decision}; got ${decision}. ${why}`.trim();
  const reason = "The call was not allowed, so it was not sent: see authorization.";
  return {
    authorization: verdictOf([decision !== call.decision && fault]),
    outcome: call.outcome && { status: "skipped", reason },
  };
}

function judgeSent(expected: Outcome, sent: CallOutcome | Failure): Verdict {
  if (isFailure(sent)) return verdictOf([`${sent.code}: ${sent.message}`]);
  return sent.status === "approval_required"
    ? verdictOf([`It was not sent: ${sent.status}.`])
    : judgeAnswer(expected, sent);
}

/** A real call, but it uses no rate limit, raises no approval, and is sent only for its outcome. */
async function makeCall(run: RunContext, call: FixedCall, args: JsonObject): Promise<Called> {
  let allowed = false;
  let why: string | undefined;
  async function admission(
    ctx: RunContext,
    selected: SelectedCall,
    reason: ReasonToAsk | undefined,
  ): Promise<Admitted | CallOutcome | Withheld> {
    allowed = !reason;
    why = reason && `Approval is asked for by ${wordAskers(reason.askedBy)}.`;
    if (allowed && call.outcome) return admit(ctx, selected, reason);
    return { status: "withheld", decision: allowed ? "allowed" : "approval_required" };
  }
  const request = { ...call, arguments: args };
  const ended = await loggingCall(run, {}, async (ctx) => {
    try {
      return await callThrough(ctx, request, (...judged) => admission(ctx, ...judged));
    } finally {
      // A case that only asks for a decision has called nothing.
      noteCall(ctx, { dropped: !(allowed && call.outcome) });
    }
  }).catch((error: unknown) => {
    if (isFailure(error)) return error;
    throw error;
  });
  if ("decision" in ended) return judgeDecision(call, { ...ended, why });
  if (isFailure(ended) && !allowed) {
    return judgeDecision(call, { decision: ended.code, why: await whyRefused(run, call, ended) });
  }
  const outcome = call.outcome && judgeSent(call.outcome, ended);
  return { ...judgeDecision(call, { decision: "allowed" }), outcome };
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
  const called = await makeCall(run, call, call.arguments ?? one.arguments ?? {});
  const passed = called.authorization?.status === "passed";
  return passed && unusable ? { ...called, authorization: unusable } : called;
}
