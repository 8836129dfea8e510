"use client";

import { type ReactNode, useEffect, useState } from "react";
import { SETTING_LABELS } from "@/components/connections/setting-fields";
import { SettingImpact } from "@/components/connections/setting-impact";
import { isSame } from "@/components/drafts/changes";
import { EditDialog } from "@/components/drafts/edit-dialog";
import { type Edit, useEdit } from "@/components/drafts/use-edit";
import { type Draft, draftOf, lacksSpec, patchOf, settingsOf } from "./draft";
import type { SourceDialogProps } from "./source-dialogs";
import { BackendFields, OptionFields } from "./source-fields";
import { SourceImpact, useSourceImpact } from "./source-impact";
import { useStartSync } from "./use-sync";

/** A save that comes before the forecast waits for it, and is dropped if there is a warning to read. */
function useForewarned(
  edit: Edit<Draft>,
  foresight: ReturnType<typeof useSourceImpact>,
): Edit<Draft> {
  const { impact, isChecking, failed } = foresight;
  const [isWaiting, setWaiting] = useState(false);
  useEffect(() => {
    if (!isWaiting || isChecking) return;
    setWaiting(false);
    if (!failed && !impact?.revoked) edit.save();
  });
  return {
    ...edit,
    isPending: edit.isPending || isWaiting,
    save: () => (isChecking ? setWaiting(true) : edit.save()),
  };
}

const LABELS = {
  url: "Server URL",
  specUrl: "Spec URL",
  specFrom: "Spec",
  baseUrl: "Base URL",
  tools: "Only these tools",
  review: "Hold for review",
  timeoutSeconds: "Timeout, in seconds",
  maxConcurrentCalls: "Calls at once",
  elicitation: "Questions for users",
  capture: "Capture for debugging",
  "auth.type": "Credentials",
  ...SETTING_LABELS,
};

export function EditSourceDialog({ source, onClose }: SourceDialogProps): ReactNode {
  const startSync = useStartSync();
  const [opened] = useState(source);
  const stored = settingsOf(source);
  const type = source.type === "mcp" ? "mcp" : "openapi";
  const edit = useEdit({
    route: "PATCH /api/v1/sources/{name}",
    input: { params: { name: source.name } },
    part: "settings",
    saved: source,
    draftOf: (saved) => draftOf(saved?.settings ?? {}, type),
    revisionOf: (saved) => saved.settingsRevision,
    contentOf: (draft) => ({
      ...draft,
      headers: draft.headers.map(({ name, value }) => name + value),
    }),
    bodyOf: (draft) => patchOf(draft, stored),
    secret: true,
    onSaved(saved) {
      const isAsItWas = saved.settingsRevision === opened.settingsRevision;
      if (!isAsItWas || settingsOf(saved).capture === settingsOf(opened).capture)
        startSync({ source: saved });
      onClose();
    },
  });
  const untouched = draftOf(stored, type);
  const { capture } = edit.draft;
  // The backend knows nothing of that setting.
  const isOnlyCapture =
    capture !== untouched.capture && isSame(edit.draft, { ...untouched, capture });
  const change = { name: source.name, patch: patchOf(edit.draft, stored) };
  const forewarned = useForewarned(edit, useSourceImpact(change));
  const form = { draft: edit.draft, stored, update: edit.update, error: edit.error };
  return (
    <EditDialog
      size="lg"
      title={`Edit ${source.name}`}
      description="Secrets are not shown, nor is the query of a URL. They are kept unless you change that field."
      submitLabel={isOnlyCapture ? "Save" : "Save and sync"}
      submitDisabled={lacksSpec(edit.draft)}
      what="these settings"
      labels={LABELS}
      edit={forewarned}
      notice={
        <>
          <SettingImpact name={source.name} draft={edit.draft} stored={stored} />
          <SourceImpact {...change} />
        </>
      }
      onClose={onClose}
    >
      <BackendFields {...form} />
      <OptionFields {...form} />
    </EditDialog>
  );
}
