"use client";

import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { useDraft } from "@/components/drafts/use-draft";
import { FormDialog } from "@/components/ui/dialog";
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

interface ThresholdsDialogProps {
  dataset: string;
  thresholds: Thresholds;
  onClose: () => void;
}

export function ThresholdsDialog({
  dataset,
  thresholds,
  onClose,
}: ThresholdsDialogProps): ReactNode {
  const kept = useDraft(`thresholds:${dataset}`, thresholds);
  const { draft } = kept;
  const { required = [] } = draft;
  const defaults: Thresholds = DEFAULT_THRESHOLDS;
  const put = useApiMutation("PUT /api/v1/datasets/{name}", {
    success: "Thresholds saved",
    onSuccess() {
      onClose();
      kept.discard();
    },
  });
  return (
    <FormDialog
      size="lg"
      title="Thresholds"
      description="An unauthorized candidate, a wrong decision or a wrong outcome always fails the gate."
      submitLabel="Save thresholds"
      mutation={put}
      draft={kept}
      onSubmit={() => put.mutate({ params: { name: dataset }, body: { thresholds: draft } })}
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
            defaultValue={draft[key]}
            onChange={(text) => kept.update({ [key]: text ? Number(text) : undefined })}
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
              kept.update({ required: on ? [...others, stage] : others });
            }}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
