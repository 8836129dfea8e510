import type { Tone } from "@/components/ui/badge";
import type { Stage } from "@/lib/platform/errors";
import type { StageOutcome, TraceEvent } from "@/lib/traces/event";
import { languageHint } from "@/lib/traces/language-hint";

export const STAGE_QUESTIONS: Record<Stage, string> = {
  identify: "Who is asking, for which tenant?",
  snapshot: "Which tool versions may this run ever see?",
  search: "Which few of those fit the task?",
  hydrate: "What are their exact definitions, and do the digests match?",
  select: "Which tool, with which arguments?",
  authorize: "Is this exact call allowed now?",
  execute: "What did the owning service answer?",
};

/** For each outcome that needs explaining: a label, and what it meant for the agent. */
const OUTCOMES: Partial<Record<StageOutcome, [label: string, meaning: string]>> = {
  no_relevant_tool: [
    "Nothing relevant",
    "No tool that this run may search fitted the request well enough, so the agent was given none.",
  ],
  fallback: ["Fallback", "No ranker worked, so the agent was given its fallback tools."],
  discovery_unavailable: [
    "Search unavailable",
    "The search could not be answered, and the agent was told to try again.",
  ],
  digest_mismatch: [
    "Digest mismatch",
    "A stored definition did not match its digest, so it was withheld.",
  ],
  run_expired: ["Run expired", "The run had expired. The agent was told to start a new one."],
  tool_not_found: [
    "Tool not found",
    "The run's snapshot has no such tool or version. The agent cannot tell a hidden tool from an absent one.",
  ],
  tool_version_revoked: [
    "Version withdrawn",
    "The version that this run holds was revoked or past its sunset. The agent was told to plan again on a fresh run.",
  ],
  invalid_arguments: [
    "Invalid arguments",
    "The arguments did not fit the tool's input schema, so nothing was sent.",
  ],
  not_authorized: [
    "Not authorized",
    "The tool is in the run's snapshot, but this call was not allowed. Nothing was sent.",
  ],
  connection_required: [
    "Connection required",
    "Calls to this source carry the caller's own connection, and none worked. The backend did nothing, and the agent was told what the user has to do.",
  ],
  rate_limited: [
    "Rate limited",
    "A limit for this user, tenant or tool was used up, or too many requests were in flight. Nothing was sent.",
  ],
  cancelled: ["Cancelled", "The caller stopped waiting, so this read was dropped."],
  approval_required: [
    "Approval required",
    "The call needed approval. Nothing is sent until it has that and the agent repeats it.",
  ],
  approval_denied: [
    "Approval denied",
    "This call was denied, so nothing was sent. Its approval says by whom.",
  ],
  replayed: [
    "Replayed",
    "Its idempotency key had been used, so the agent got the earlier answer and nothing was sent again.",
  ],
  idempotency_conflict: [
    "Key conflict",
    "Its idempotency key had been used with other arguments, so nothing was sent.",
  ],
  call_in_progress: [
    "Already running",
    "A call with the same idempotency key had not finished, so this one was not sent.",
  ],
  input_required: [
    "Asked the user",
    "The backend stopped to ask the user something. The call goes on, under the same id, when they answer.",
  ],
  tool_error: [
    "Tool error",
    "The call was allowed and sent, and the backend answered with an error.",
  ],
  backend_unavailable: [
    "Backend unavailable",
    "The call was not sent, or was a read that got no answer. It is safe to try again.",
  ],
  outcome_unknown: [
    "Outcome unknown",
    "A write was sent and no answer came, so it may have happened. It is never sent again: check with the backend.",
  ],
  internal: [
    "Internal error",
    "Toolcrib itself failed. Look for the request's id in the server's log.",
  ],
};

/** Where a read of a kept result differs from a call, which it never makes. */
const READ_OUTCOMES: typeof OUTCOMES = {
  not_found: [
    "Result not found",
    "The run keeps no result of that id. It was another run's, mistyped, or dropped to keep within the run's quota.",
  ],
  not_authorized: [
    "Not authorized",
    "The call that gave this result would no longer be allowed, so the result was withheld.",
  ],
  tool_version_revoked: [
    "Version withdrawn",
    "The version that gave this result was since revoked or is past its sunset, so the result was withheld.",
  ],
  invalid_request: ["Invalid request", "Its select or offset could not be applied to this result."],
  rate_limited: ["Rate limited", "A limit was used up, or too many requests were in flight."],
  cancelled: ["Cancelled", "The caller stopped waiting."],
};

export interface Outcome {
  label: string;
  tone: Tone;
  /** Unset when there is nothing to add. */
  meaning?: string;
}

export function labelOf(outcome: StageOutcome): string {
  const plain = outcome.charAt(0).toUpperCase() + outcome.slice(1).replaceAll("_", " ");
  return OUTCOMES[outcome]?.[0] ?? (outcome === "ok" ? "OK" : plain);
}

export function outcomeOf({ stage, outcome, failed, detail }: TraceEvent): Outcome {
  if (stage === "identify" && detail.suspended) {
    return {
      label: "User suspended",
      tone: "danger",
      meaning: "The directory had this user, or their tenant, as suspended.",
    };
  }
  // `UnavailableTools` says what it meant, and names the tools.
  if (stage === "search" && outcome === "no_relevant_tool" && detail.unavailable) {
    return { label: "Backend down", tone: "warn" };
  }
  if (stage === "search" && detail.language) {
    return {
      label: "Other language",
      tone: "warn",
      meaning: `Nothing was relevant, and the agent was told: “${languageHint(detail.language)}”`,
    };
  }
  if (stage === "authorize" && detail.failedPin !== undefined) {
    return {
      label: "Pin failed",
      tone: "danger",
      meaning:
        "The tool's overlay pins an argument, and for this run the pin gave no value that the tool takes. Nothing was sent.",
    };
  }
  const isRead = "attempted" in detail && detail.attempted === "read";
  const [label, meaning] = (isRead ? READ_OUTCOMES[outcome] : undefined) ??
    OUTCOMES[outcome] ?? [labelOf(outcome)];
  if (failed) return { label, tone: "danger", meaning };
  if (outcome === "replayed") return { label, tone: "neutral", meaning };
  return { label, tone: meaning ? "warn" : "ok", meaning };
}
