"use client";

import { Check as Tick, X } from "lucide-react";
import type { ReactNode } from "react";
import { ConnectionStatus, GapNotice } from "@/components/connections/status";
import { STATUSES } from "@/components/connections/wording";
import { PolicyEffects, PolicyLink } from "@/components/policies/policy-effects";
import { Check, Exclusions } from "@/components/trace/conditions";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { shortfallsOf } from "@/lib/access/exclusion-words";
import type { FailedCondition } from "@/lib/access/rule";
import type { ConnectionStanding } from "@/lib/catalog/connection-view";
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

/** Own properties only, since a source may be named `constructor`. */
function standingOf({ connections }: Preview, tool: PreviewedTool): ConnectionStanding | undefined {
  return tool.eligible && Object.hasOwn(connections, tool.source)
    ? connections[tool.source]
    : undefined;
}

/** In or out, and why, in a line. */
export function VerdictLine({ preview, tool }: VerdictProps): ReactNode {
  if (!tool) return <span className="text-muted">Not in the catalog</span>;
  const why = tool.eligible
    ? groundsOf([tool.sourceRule, tool.toolRule].flatMap((id) => metBy(preview, id)))
    : shortfallsOf(tool.exclusions).join(" · ");
  const status = standingOf(preview, tool)?.status ?? "connected";
  const Icon = tool.eligible ? Tick : X;
  return (
    <span className="flex items-baseline gap-x-2 gap-y-1 max-sm:flex-wrap">
      <Badge tone={tool.eligible ? "ok" : "danger"} className="translate-y-px sm:w-12">
        <Icon className="max-sm:hidden" />
        {tool.eligible ? "In" : "Out"}
      </Badge>
      {status !== "connected" && <Badge tone="warn">{STATUSES.missing.label}</Badge>}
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
  const standing = standingOf(preview, tool);
  const rules = [
    { whose: "source's", id: tool.sourceRule, reason: "source_rule" },
    { whose: "tool's", id: tool.toolRule, reason: "tool_rule" },
  ];
  return (
    <>
      <GapNotice source={tool.source} tenantId={preview.principal.tenantId} standing={standing} />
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
          {standing && (
            <Fact label={`The ${standing.per}’s connection`}>
              <ConnectionStatus status={standing.status} />
              {standing.baseUrl && (
                <p>
                  <Id>{standing.baseUrl}</Id>
                </p>
              )}
            </Fact>
          )}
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
          {preview.policies
            .filter(({ name }) => tool.policies?.includes(name))
            .map((policy) => (
              <Fact key={policy.name} label="Policy">
                <PolicyLink name={policy.name} />
                <PolicyEffects policy={policy} />
              </Fact>
            ))}
        </Facts>
      )}
    </>
  );
}
