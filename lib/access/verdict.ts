import { z } from "zod";
import type { ToolState } from "@/lib/catalog/revisions";
import type { Subject } from "./condition";
import { type Exclusion, exclusionSchema, type Judge, ruleExclusions } from "./eligibility";
import { type FailedCondition, failedExpression } from "./rule";
import { type Placement, placerOf, type Selection, type Selector } from "./selection";

export const verdictSchema = z.object({
  id: z.string(),
  version: z.int().nullable(),
  eligible: z.boolean(),
  /** Given upfront rather than found by search. */
  direct: z.boolean(),
  fallback: z.boolean(),
  fallbackOnly: z.literal(true).optional().describe("A search returns it only if no ranker works"),
  exclusions: z.array(exclusionSchema),
});
export type Verdict = z.output<typeof verdictSchema>;

/** A selection keeps only that a condition did not pass. With the subject, this finds out why. */
function agentJudgeOf(subject: Subject | undefined): (placement: Placement) => Exclusion[] {
  const reasons = new Map<Selector, FailedCondition>();
  function reasonFor({ pattern, when = "" }: Selector): FailedCondition {
    const [failed] = subject ? failedExpression(pattern, when, subject) : [];
    return failed ?? { field: pattern, needs: "true", expected: [when], actual: ["not true"] };
  }
  return (placement) => {
    if (placement.place !== "out") return [];
    const { refusedBy } = placement;
    if (!refusedBy) return [{ reason: "not_in_agent" }];
    const condition = reasons.get(refusedBy) ?? reasonFor(refusedBy);
    reasons.set(refusedBy, condition);
    return [{ reason: "agent_condition", conditions: [condition] }];
  };
}

/** Decides whether a tool enters a snapshot, and says why not. `subject` only adds to the why. */
export function deciderOf(
  judge: Judge,
  selection: Selection | null,
  subject?: Subject,
): (state: ToolState) => Verdict {
  const place = placerOf(selection);
  const agentExclusions = agentJudgeOf(subject);
  return (state) => {
    const { tool, version } = state;
    const placement = place(tool.id, version?.sideEffect ?? "unknown");
    const exclusions = [...ruleExclusions(state, judge), ...agentExclusions(placement)];
    if (!version) exclusions.unshift({ reason: "no_active_version" });
    const eligible = exclusions.length === 0;
    return {
      id: tool.id,
      version: version?.number ?? null,
      eligible,
      direct: eligible && placement.place === "direct",
      fallback: eligible && placement.place !== "out" && placement.fallback,
      fallbackOnly: (eligible && placement.place === "fallback") || undefined,
      exclusions,
    };
  };
}
