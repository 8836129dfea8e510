"use client";

import { Check as Tick, X } from "lucide-react";
import type { ReactNode } from "react";
import { Check, Exclusions } from "@/components/trace/conditions";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/card";
import { shortfallsOf } from "@/lib/access/exclusion-words";
import type { FailedCondition } from "@/lib/access/rule";
import type { Preview, PreviewedTool } from "@/lib/runs/preview-snapshot";

interface VerdictProps {
  preview: Preview;
  /** Missing if the catalog changed between the two users' previews. */
  tool: PreviewedTool | undefined;
}

function metBy(preview: Preview, ruleId: string | undefined): FailedCondition[] {
  return (ruleId && preview.metConditions[ruleId]) || [];
}

/** "Has role finance · scopes read, write", from both rules together. */
function groundsOf(conditions: FailedCondition[]): string {
  const held = new Map<string, Set<string>>();
  for (const { field, expected, actual } of conditions.filter(({ needs }) => needs !== "true")) {
    held.set(
      field,
      new Set([...(held.get(field) ?? []), ...expected.filter((value) => actual.includes(value))]),
    );
  }
  const has = [...held].map(
    ([field, values]) =>
      `${values.size > 1 ? field : field.replace(/s$/, "")} ${[...values].join(", ")}`,
  );
  const meets = conditions
    .filter(({ needs }) => needs === "true")
    .map(({ expected }) => `Meets ${expected[0]}`);
  return (
    [...(has.length > 0 ? [`Has ${has.join(" · ")}`] : []), ...meets].join(" · ") ||
    "Open to everyone"
  );
}

/** In or out, and why, in a line. */
export function VerdictLine({ preview, tool }: VerdictProps): ReactNode {
  if (!tool) return <span className="text-muted">Not in the catalog</span>;
  const why = tool.eligible
    ? groundsOf([tool.sourceRule, tool.toolRule].flatMap((id) => metBy(preview, id)))
    : shortfallsOf(tool.exclusions).join(" · ");
  const Icon = tool.eligible ? Tick : X;
  return (
    <span className="flex items-baseline gap-2">
      <Badge tone={tool.eligible ? "ok" : "danger"} className="translate-y-px sm:w-12">
        <Icon className="max-sm:hidden" />
        {tool.eligible ? "In" : "Out"}
      </Badge>
      <span
        className={`wrap-anywhere line-clamp-2 max-sm:hidden ${tool.eligible ? "text-muted" : ""}`}
      >
        {tool.direct && "Given upfront · "}
        {why}
      </span>
    </span>
  );
}

/** Every condition that bears on the tool, failing ones first. */
export function VerdictDetail({ preview, tool }: VerdictProps): ReactNode {
  if (!tool) return null;
  const rules = [
    { whose: "source's", id: tool.sourceRule, reason: "source_rule" },
    { whose: "tool's", id: tool.toolRule, reason: "tool_rule" },
  ];
  return (
    <>
      <Exclusions exclusions={tool.exclusions} />
      {rules.map(({ whose, id, reason }) => {
        const conditions = metBy(preview, id);
        const failed = tool.exclusions.some((one) => one.reason === reason);
        if (!id || (failed && conditions.length === 0)) return null;
        const title = failed
          ? `The rest of the ${whose} access rule is met`
          : `The ${whose} access rule ${conditions.length > 0 ? "is met" : "lets everyone in"}`;
        return <Check key={reason} passed title={title} conditions={conditions} />;
      })}
      {tool.eligible && (
        <Facts>
          <Fact label="Reaches the model">
            {tool.direct ? "Upfront" : tool.fallbackOnly ? "Only" : "By search"}
            {tool.fallback && `${tool.fallbackOnly ? "" : ", and"} as a fallback if search fails`}
          </Fact>
          {tool.allowIf && (
            <Fact label="A call is allowed if">
              <code className="text-xs">{tool.allowIf}</code>
            </Fact>
          )}
          {tool.approval && (
            <Fact label="Needs approval">
              {tool.approval === "true" ? (
                "For every call"
              ) : (
                <code className="text-xs">{tool.approval}</code>
              )}
            </Fact>
          )}
        </Facts>
      )}
    </>
  );
}
