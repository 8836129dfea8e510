"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import type { Body } from "@/components/api/routes";
import { SaveBar } from "@/components/drafts/save-bar";
import { useEdit } from "@/components/drafts/use-edit";
import { ApprovalChoice, ConditionFields, GUARD_LABELS } from "@/components/policies/guard-fields";
import { CLASSES } from "@/components/tools/marks";
import { AllowedFields } from "@/components/ui/allowed";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { ChoiceField } from "@/components/ui/choice-field";
import { type Tool, useHeldBy } from "../tool";

const { unknown: _, ...OWNERS_CLASSES } = CLASSES;
const LABELS = { sideEffect: "Class", ...GUARD_LABELS };

type CallSettings = Required<Pick<Body<"PATCH /api/v1/tools/{id}">, keyof typeof LABELS>>;

function draftOf(tool: Tool | null): CallSettings {
  const { approval = false, allowIf = null, sideEffect = null } = tool ?? {};
  return { approval, allowIf, sideEffect: sideEffect === "unknown" ? null : sideEffect };
}

export function CallPolicy({ tool }: { tool: Tool }): ReactNode {
  const edit = useEdit({
    route: "PATCH /api/v1/tools/{id}",
    input: { params: { id: tool.id } },
    part: "calls",
    saved: tool,
    draftOf,
    bodyOf: (settings) => settings,
    success: "Call settings saved",
  });
  const { update, error } = edit;
  const { approval, allowIf, sideEffect } = edit.draft;
  const heldBy = useHeldBy(tool);
  const listed = tool.listedSideEffect;
  const shownInPlace = problemAt(error, "approval") ?? problemAt(error, "allowIf");
  return (
    <Section
      flush
      title="Call settings"
      description="Checked for each call, with its arguments. Policies apply as well."
    >
      <form onSubmit={edit.save}>
        <AllowedFields to="PATCH /api/v1/tools/{id}" className="grid gap-4 p-4 sm:grid-cols-2">
          <ChoiceField
            label={LABELS.sideEffect}
            hint="Only a read counts as safe to retry, or can be a fallback tool."
            value={sideEffect ?? "listed"}
            choices={{ listed: `As its source says (${listed})`, ...OWNERS_CLASSES }}
            onChange={(choice) => update({ sideEffect: choice === "listed" ? null : choice })}
          />
          <ApprovalChoice
            hint="This setting asks an operator. Only a policy can ask the user."
            never="Only if a policy asks"
            value={approval}
            saved={tool.approval}
            onChange={(next) => update({ approval: next })}
          />
          <ConditionFields
            approval={approval}
            allowIf={allowIf ?? ""}
            onApproval={(condition) => update({ approval: condition })}
            onAllowIf={(condition) => update({ allowIf: condition || null })}
            error={error}
          />
          {(sideEffect ?? listed) !== (tool.sideEffect ?? listed) && (
            <Callout tone="warn" className="col-span-full">
              The class is part of a version, so saving makes a new one and revokes those before it.{" "}
              {heldBy}
            </Callout>
          )}
        </AllowedFields>
        <SaveBar
          label="Save call settings"
          what="these settings"
          labels={LABELS}
          edit={edit}
          errorShown={Boolean(shownInPlace)}
        />
      </form>
    </Section>
  );
}
