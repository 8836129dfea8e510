"use client";

import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { EditDialog } from "@/components/drafts/edit-dialog";
import { useEdit } from "@/components/drafts/use-edit";
import { TextField } from "@/components/ui/text-field";
import { Checkbox } from "@/components/ui/toggles";
import { DEFAULT_THRESHOLDS, GATE_STAGES } from "@/lib/gate/stages";
import type { Thresholds } from "@/lib/gate/thresholds";

const LIMITS = [
  ["recall", "Least recall", 1],
  ["precision", "Least precision", 1],
  ["ndcg", "Least nDCG", 1],
  ["abstention", "Least abstention", 1],
  ["selection", "Least selection accuracy", 1],
  ["arguments", "Least argument accuracy", 1],
  ["hardNegatives", "Most hard negatives first", undefined],
  ["setSize", "Most tools a search", undefined],
  ["tokens", "Most tokens a search", undefined],
  ["latencyMs", "Most p95 latency, in ms", undefined],
] as const;

const LABELS = {
  ...Object.fromEntries(LIMITS.map(([key, label]) => [key, label])),
  required: "Required stages",
};

interface ThresholdsDialogProps {
  dataset: Reply<"GET /api/v1/datasets/{name}">;
  onClose: () => void;
}

export function ThresholdsDialog({ dataset, onClose }: ThresholdsDialogProps): ReactNode {
  const edit = useEdit({
    route: "PUT /api/v1/datasets/{name}",
    input: { params: { name: dataset.name } },
    saved: dataset,
    draftOf: (saved): Thresholds => saved?.thresholds ?? {},
    bodyOf: (thresholds) => ({ thresholds }),
    success: "Thresholds saved",
    onSaved: onClose,
  });
  const { draft } = edit;
  const { required = [] } = draft;
  const defaults: Thresholds = DEFAULT_THRESHOLDS;
  return (
    <EditDialog
      size="lg"
      title="Thresholds"
      description="An unauthorized candidate, a wrong decision or a wrong outcome always fails the gate."
      submitLabel="Save thresholds"
      edit={edit}
      what="these thresholds"
      labels={LABELS}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {LIMITS.map(([key, label, max]) => (
          <TextField
            key={key}
            label={label}
            type="number"
            required={false}
            min={0}
            max={max}
            step="any"
            placeholder={String(defaults[key] ?? "No limit")}
            value={draft[key] ?? ""}
            onChange={(text) => edit.update({ [key]: text ? Number(text) : undefined })}
          />
        ))}
      </div>
      <fieldset className="flex flex-wrap gap-x-5 gap-y-2">
        <legend className="mb-2 font-medium">Fail if one of these is skipped</legend>
        {GATE_STAGES.map((stage) => (
          <Checkbox
            key={stage}
            label={stage}
            className="capitalize"
            checked={required.includes(stage)}
            onCheckedChange={(on) => {
              const others = required.filter((one) => one !== stage);
              edit.update({ required: on ? [...others, stage] : others });
            }}
          />
        ))}
      </fieldset>
    </EditDialog>
  );
}
