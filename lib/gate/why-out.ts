import { type Exclusion, judgeOf } from "@/lib/access/eligibility";
import { faultOf, wordExclusion } from "@/lib/access/exclusion-words";
import { deciderOf } from "@/lib/access/verdict";
import type { ToolRecord, VersionRecord } from "@/lib/catalog/mirror";
import { stateNow } from "@/lib/catalog/revisions";
import type { RunContext } from "@/lib/runs/run-context";

const REASONS: Record<Exclude<Exclusion["reason"], "product_decision">, string> = {
  not_in_catalog: "it is not in the catalog",
  no_active_version: "it has no active version",
  disabled: "it is disabled",
  source_has_no_rule: "its source has no access rule",
  source_rule: "its source's rule is not met",
  tool_rule: "its own rule is not met",
  not_in_agent: "the agent does not list it",
  agent_condition: "the agent's condition is not met",
  suspended: "the user is suspended",
  allow_if: "its allowIf is not met",
};

export function wordExclusions(exclusions: Exclusion[]): string {
  return exclusions
    .map(({ reason, policy, conditions = [] }) => {
      if (reason === "product_decision")
        return wordExclusion({ reason, conditions }).title.toLowerCase();
      const needs = conditions.map((one) =>
        [`${one.field}: ${one.expected.join(", ")}`, faultOf(one)].filter(Boolean).join(". "),
      );
      const what = policy ? `the allowIf of the policy ${policy} is not met` : REASONS[reason];
      return what + (needs.length > 0 ? ` (${needs.join("; ")})` : "");
    })
    .join(", and ");
}

export function wordStatus({ tool, number, status }: VersionRecord): string {
  return `Version ${number} of ${tool.id} is ${status}.`;
}

/** Why this run may not have the tool, by the code that decides it; undefined if it may. */
export function whyOut(run: RunContext, tool: ToolRecord): string | undefined {
  const { mirror, subject } = run;
  const decide = deciderOf(judgeOf(mirror.rules, subject), run.run.snapshot.selection, subject);
  const { eligible, exclusions } = decide(stateNow(tool));
  if (eligible) return undefined;
  return `${tool.id} is not in this user's snapshot: ${wordExclusions(exclusions)}.`;
}
