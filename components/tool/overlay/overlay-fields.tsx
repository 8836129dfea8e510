"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import { Allowed, AllowedFields } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Input, Textarea } from "@/components/ui/input";
import { Switch } from "@/components/ui/toggles";
import { HiddenArguments } from "./hidden-arguments";
import { LABELS } from "./overlay-draft";
import { Part, Problem } from "./part";
import { Pins } from "./pins";
import type { OverlayEdit } from "./use-overlay-edit";
import type { Preview, Verdict } from "./use-overlay-preview";

interface OverlayFieldsProps {
  edit: OverlayEdit;
  /** The preview of no overlay. */
  bare: Preview | undefined;
  verdict: Verdict;
}

export function OverlayFields({ edit, bare, verdict }: OverlayFieldsProps): ReactNode {
  const { draft, update } = edit;
  const listed = bare?.listed.description;
  const [ofDescription, ofSelect] = ["description", "select"].map(
    (field) => problemAt(verdict.refusal, field)?.message,
  );
  return (
    <AllowedFields to="PATCH /api/v1/tools/{id}" className="divide-y">
      <Part
        title={LABELS.description}
        hint="The model reads this in place of the source's. Leave it empty to keep that."
        action={
          <Allowed to="PATCH /api/v1/tools/{id}">
            <Button
              size="sm"
              disabled={!listed || draft.description !== ""}
              onClick={() => update({ description: listed })}
            >
              Start from the source's
            </Button>
          </Allowed>
        }
      >
        <Textarea
          aria-label={LABELS.description}
          aria-invalid={Boolean(ofDescription)}
          className="field-sizing-content max-h-72 min-h-13"
          value={draft.description}
          onChange={(event) => update({ description: event.target.value })}
        />
        <Problem>{ofDescription && `This ${ofDescription}`}</Problem>
      </Part>
      <Pins edit={edit} offered={bare?.arguments ?? []} verdict={verdict} />
      <HiddenArguments edit={edit} offered={bare?.arguments} verdict={verdict} />
      <Part
        title={LABELS.select}
        hint="JMESPath that cuts down the result of a call with no select of its own. The rest can still be read."
      >
        <Input
          aria-label={LABELS.select}
          aria-invalid={Boolean(ofSelect)}
          placeholder="e.g. [].{id: id, name: name}"
          className="font-mono text-xs"
          autoCapitalize="none"
          spellCheck={false}
          value={draft.select}
          onChange={(event) => update({ select: event.target.value })}
        />
        <Problem>{ofSelect && `This ${ofSelect}`}</Problem>
      </Part>
      <Part
        title={LABELS.strict}
        hint="Refuses a call with a key that the schema does not name, which the backend might ignore in silence."
        action={
          <Switch
            aria-label={LABELS.strict}
            checked={draft.strict}
            onCheckedChange={(strict) => update({ strict })}
          />
        }
      />
    </AllowedFields>
  );
}
