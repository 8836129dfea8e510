"use client";

import type { ReactNode } from "react";
import { mergeRules } from "@/components/access/merge-rules";
import { RuleEditor } from "@/components/access/rule-editor";
import { RuleSummary } from "@/components/access/rule-summary";
import { problemAt } from "@/components/api/problems";
import { SaveBar } from "@/components/drafts/save-bar";
import { useEdit } from "@/components/drafts/use-edit";
import { ReplayDraftButton } from "@/components/replay/replay-draft";
import { useMay } from "@/components/shell/operator";
import { Fact, Facts, Section } from "@/components/ui/card";
import type { AccessRule } from "@/lib/access/rule";
import type { Tool } from "../tool";

export function ToolRule({ tool }: { tool: Tool }): ReactNode {
  const edit = useEdit({
    route: "PATCH /api/v1/tools/{id}",
    input: { params: { id: tool.id } },
    part: "rule",
    saved: tool,
    draftOf: (saved) => (saved?.access ?? null) as AccessRule | null,
    bodyOf: (rule) => ({ access: rule }),
    merge: mergeRules,
    success: "Rule saved",
  });
  const { draft: access, error } = edit;
  const mayChange = useMay("PATCH /api/v1/tools/{id}");
  return (
    <Section
      flush
      title="Access rule"
      description="Who is eligible. A stricter rule applies at once, in runs that are under way too."
    >
      <form onSubmit={edit.save}>
        <div className="flex flex-col gap-4 p-4">
          <Facts>
            <Fact label="Its source allows">
              <RuleSummary rule={tool.sourceAccess as AccessRule | null} />
            </Fact>
            {!mayChange && (
              <Fact label="Its own rule">
                <RuleSummary rule={access} unset="None" />
              </Fact>
            )}
          </Facts>
          {mayChange && <RuleEditor of="tool" value={access} onChange={edit.set} error={error} />}
        </div>
        <SaveBar
          label="Save rule"
          what="this rule"
          edit={edit}
          errorShown={Boolean(problemAt(error, "access"))}
        >
          <ReplayDraftButton
            disabled={!edit.isDirty}
            draft={{ tools: { [tool.id]: { access } } }}
          />
        </SaveBar>
      </form>
    </Section>
  );
}
