// The console, the CLI and the gate all word a refusal from this, so it imports only types.
import type { Asker } from "./asker";
import type { Exclusion } from "./eligibility";
import type { FailedCondition } from "./rule";

const REASONS: Record<Exclusion["reason"], string> = {
  not_in_catalog: "No tool with this id or name was in the catalog",
  no_active_version: "The tool has no active version",
  disabled: "The tool is disabled",
  source_has_no_rule: "Its source has no access rule, so nobody may use it",
  source_rule: "The source's access rule is not met",
  tool_rule: "The tool's access rule is not met",
  not_in_agent: "None of the agent's entries match it",
  agent_condition: "The condition on the agent's entry is not met",
  suspended: "The user is suspended",
  allow_if: "The tool's condition on each call is not met",
  product_decision: "The product's authorization service denied the call",
};

export interface WordedExclusion {
  title: string;
  conditions: FailedCondition[];
}

/** The product's decision is recorded as a condition, though nobody wrote one. */
export function wordExclusion({ reason, policy, conditions = [] }: Exclusion): WordedExclusion {
  if (policy) return { title: `The policy ${policy} does not allow this call`, conditions };
  if (reason !== "product_decision") return { title: REASONS[reason], conditions };
  const unanswered = conditions[0]?.actual[0] === "no_answer";
  const title = unanswered
    ? "The product's authorization service gave no decision, so the call was refused"
    : REASONS[reason];
  return { title, conditions: [] };
}

/** Who asked for an approval, to follow "asked by". */
export function wordAskers(askers: readonly Pick<Asker, "policy">[]): string {
  return askers
    .map(({ policy }) => (policy ? `the policy ${policy}` : "the tool's own setting"))
    .join(", ");
}

/** Why an expression was neither true nor false, if it was not. */
export function faultOf({ needs, actual: [got], missingKey }: FailedCondition): string | undefined {
  if (needs !== "true") return undefined;
  if (missingKey) return `Could not be evaluated: ${missingKey} is missing`;
  if (got?.startsWith("over ")) return `Could not be evaluated: it went ${got}`;
  return got === "error" ? "Could not be evaluated" : undefined;
}

export function shortfallOf(condition: FailedCondition): string {
  const { field, needs, expected, actual } = condition;
  if (needs === "true") {
    const fault = faultOf(condition);
    if (fault) return `${fault}, in ${expected[0]}`;
    return `Needs ${expected[0] ?? "a rule that did not pass"}`;
  }
  const noun = field.replace(/s$/, "");
  if (needs === "all_of") {
    const missing = expected.filter((value) => !actual.includes(value));
    return `Lacks ${missing.length > 1 ? field : noun} ${missing.join(", ")}`;
  }
  if (expected.length === 0) return `The rule lists no ${field}`;
  return `Needs ${noun} ${expected.join(" or ")}, has ${actual.join(", ") || "none"}`;
}

/** Each thing that keeps a tool out, in a few words. */
export function shortfallsOf(exclusions: readonly Exclusion[]): string[] {
  const each = exclusions
    .map(wordExclusion)
    .flatMap(({ title, conditions }) =>
      conditions.length > 0 ? conditions.map(shortfallOf) : title,
    );
  return [...new Set(each)];
}
