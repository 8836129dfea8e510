"use client";

import type { ReactNode } from "react";
import { isApiError } from "@/components/api/request";
import { SaveBar } from "@/components/drafts/save-bar";
import { Allowed } from "@/components/ui/allowed";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { useDebounced } from "@/components/ui/use-debounced";
import { shownVersionOf, type Tool, useHeldBy } from "../tool";
import { ModelView } from "./model-view";
import { LABELS, previewedOf } from "./overlay-draft";
import { OverlayFields } from "./overlay-fields";
import { RemoveOverlay } from "./remove-overlay";
import { useOverlayEdit } from "./use-overlay-edit";
import { useOverlayPreview } from "./use-overlay-preview";

const NOT_SAVED = <Callout tone="danger">Not saved. Mend what is marked above.</Callout>;

export function OverlayTab({ tool }: { tool: Tool }): ReactNode {
  const edit = useOverlayEdit(tool);
  // The arguments to choose from are needed even while the draft is refused.
  const bare = useOverlayPreview(tool, {}).data?.preview;
  const verdict = useOverlayPreview(tool, previewedOf(useDebounced(edit.draft)));
  const { preview, refusal } = verdict.data ?? {};
  const isMarked = Boolean(refusal ?? preview?.problems.length);
  const isRefused = isMarked && isApiError(edit.error, "invalid_request");
  const revocation = edit.isDirty && !isMarked && preview?.endsVersion && (
    <Callout tone="warn">
      <Revocation tool={tool} />
    </Callout>
  );
  const pinLabels = edit.overtaking?.changes
    .filter(({ path }) => path.startsWith("pinned."))
    .map(({ path }) => [path, path.replace("pinned.", "Pin ")]);
  return (
    <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,7fr)_minmax(0,5fr)]">
      <Section
        flush
        title="Overlay"
        description="Your changes to what the model sees. No sync overwrites them."
        actions={
          tool.overlay && (
            <Allowed to="PATCH /api/v1/tools/{id}">
              <RemoveOverlay tool={tool} onRemoved={edit.discard} />
            </Allowed>
          )
        }
      >
        <form onSubmit={edit.save}>
          <OverlayFields edit={edit} bare={bare} verdict={verdict.data ?? {}} />
          <SaveBar
            label="Save overlay"
            what="this overlay"
            labels={{ ...LABELS, ...Object.fromEntries(pinLabels ?? []) }}
            edit={edit}
            errorShown={isRefused}
            notice={isRefused ? NOT_SAVED : revocation}
          />
        </form>
      </Section>
      <ModelView verdict={verdict} isDraft={edit.isDirty} />
      {edit.question && (
        <ConfirmDialog
          title={`Save, and revoke version ${shownVersionOf(tool)}?`}
          description={<Revocation tool={tool} />}
          submitLabel="Save and revoke"
          mutation={edit}
          onSubmit={edit.question.confirm}
          onClose={edit.question.close}
        />
      )}
    </div>
  );
}

function Revocation({ tool }: { tool: Tool }): ReactNode {
  return `This restricts more, so saving revokes version ${shownVersionOf(tool)}, and runs under way lose the tool. ${useHeldBy(tool)}`;
}
