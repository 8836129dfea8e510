import { z } from "zod";
import type { Mirror } from "@/lib/catalog/mirror";
import type { ToolState } from "@/lib/catalog/revisions";
import type { Subject } from "./condition";
import {
  type AccessRule,
  type FailedCondition,
  failedConditionSchema,
  failedConditions,
} from "./rule";

/** One reason why a tool is out. */
export const exclusionSchema = z.object({
  reason: z.enum([
    "not_in_catalog",
    "no_active_version",
    "disabled",
    "source_has_no_rule",
    "source_rule",
    "tool_rule",
    "not_in_agent",
    "agent_condition",
    "suspended",
    "allow_if",
    "product_decision",
  ]),
  policy: z.string().optional().describe("Whose `allowIf` it was, unless it was the tool's own"),
  conditions: z.array(failedConditionSchema).optional(),
});
export type Exclusion = z.output<typeof exclusionSchema>;

/** A rule's failing conditions for one subject, by the rule's id. */
export type Judge = (ruleId: string) => FailedCondition[];

/** Evaluates each distinct rule at most once, however many tools share it. */
export function judgeOf(rules: Mirror["rules"], subject: Subject): Judge {
  const verdicts = new Map<string, FailedCondition[]>();
  return (ruleId) => {
    let failed = verdicts.get(ruleId);
    if (!failed) {
      const rule = rules.get(ruleId) as AccessRule | undefined;
      if (!rule) throw new Error(`The rule ${ruleId} is missing.`);
      failed = failedConditions(rule, subject);
      verdicts.set(ruleId, failed);
    }
    return failed;
  };
}

export function passedRuleIds(mirror: Mirror, judge: Judge): string[] {
  return mirror.ruleIdsInUse.filter((ruleId) => judge(ruleId).length === 0);
}

/** The judge that a snapshot froze: it knows which rules passed, and no longer why others failed. */
export function frozenJudge(passedRules: string[]): Judge {
  const passed = new Set(passedRules);
  const failed: FailedCondition[] = [{ field: "rule", needs: "true", expected: [], actual: [] }];
  return (ruleId) => (passed.has(ruleId) ? [] : failed);
}

/** Why the rules keep a subject from a tool. Snapshots, searches, calls and previews all ask this. */
export function ruleExclusions(
  { enabled, sourceRuleId, ruleId }: Pick<ToolState, "enabled" | "sourceRuleId" | "ruleId">,
  judge: Judge,
): Exclusion[] {
  const exclusions: Exclusion[] = [];
  if (!enabled) exclusions.push({ reason: "disabled" });
  if (sourceRuleId === null) exclusions.push({ reason: "source_has_no_rule" });
  else if (judge(sourceRuleId).length > 0) {
    exclusions.push({ reason: "source_rule", conditions: judge(sourceRuleId) });
  }
  if (ruleId !== null && judge(ruleId).length > 0) {
    exclusions.push({ reason: "tool_rule", conditions: judge(ruleId) });
  }
  return exclusions;
}

/** A CEL error can quote an argument or a context value, which a trace must not hold. */
export function withoutValues(exclusions: Exclusion[]): Exclusion[] {
  return exclusions.map(({ conditions, ...exclusion }) => ({
    ...exclusion,
    conditions: conditions?.map(({ error: _, ...condition }) => condition),
  }));
}
