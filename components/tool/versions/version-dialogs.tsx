"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { EditDialog, OnceRead } from "@/components/drafts/edit-dialog";
import { useEdit, useSaved } from "@/components/drafts/use-edit";
import { ToolIdInput } from "@/components/trace/tool-id-input";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/toggles";
import { wordsFor } from "@/lib/catalog/reason-words";
import { heldBy } from "../tool";

export type Version = Item<"GET /api/v1/tools/{id}/versions">;

export interface VersionDialogProps {
  version: Version;
  active: Version | undefined;
  onClose: () => void;
}

function paramsOf({ toolId, version }: Version): { id: string; version: number } {
  return { id: toolId, version };
}

/** An input of the type `datetime-local` takes the time on this clock, without a zone. */
function localTimeOf(at: string | null): string {
  if (!at) return "";
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function ActivateDialog({ version, active, onClose }: VersionDialogProps): ReactNode {
  // Passing a review must fail if someone has rejected the version since, and not restore it.
  const [statusAsked] = useState(version.status);
  const pass = useApiMutation("POST /api/v1/reviews", {
    success: `Version ${version.version} is active`,
    onSuccess: onClose,
  });
  const activate = useApiMutation("POST /api/v1/tools/{id}/versions/{version}/activate", {
    success: (reply) => `Version ${reply.version} is active`,
    onSuccess: onClose,
  });
  function submit(): void {
    const key = paramsOf(version);
    if (statusAsked === "pending") pass.mutate({ body: { decision: "activate", versions: [key] } });
    else activate.mutate({ params: key });
  }
  const comeback =
    statusAsked === "revoked" ? " A revocation is final, so it returns under a new number." : "";
  const others = active
    ? `Version ${active.version} will be deprecated and keep running. ${heldBy(active.liveRuns)}.`
    : "No snapshot of a live run changes.";
  const isOvertaken = statusAsked !== "revoked" && version.status === "revoked";
  return (
    <FormDialog
      title={`Activate version ${version.version}?`}
      description={`New runs get this definition.${comeback} ${others}`}
      submitLabel="Activate"
      submitDisabled={isOvertaken}
      notice={
        isOvertaken && (
          <Callout tone="warn" title="It has just been revoked">
            {version.explanation}
          </Callout>
        )
      }
      mutation={statusAsked === "pending" ? pass : activate}
      onSubmit={submit}
      onClose={onClose}
    />
  );
}

type SavedVersion = Reply<"GET /api/v1/tools/{id}/versions/{version}">;
type Deprecation = Record<"fate" | "replacement" | "sunset" | "reason", string>;

function deprecationOf(saved: SavedVersion | null): Deprecation {
  return {
    fate: saved?.status === "deprecated" && !saved.replacement ? "terminal" : "replaced",
    replacement: saved?.replacement ?? "",
    sunset: localTimeOf(saved?.sunsetAt ?? null),
    // Only an owner's own words are theirs to edit.
    reason: saved?.reason && wordsFor(saved) === saved.reason ? saved.reason : "",
  };
}

export function DeprecateDialog(props: VersionDialogProps): ReactNode {
  const { version, onClose } = props;
  const saved = useSaved("GET /api/v1/tools/{id}/versions/{version}", {
    params: paramsOf(version),
  });
  return (
    <OnceRead saved={saved} title={`Deprecate version ${version.version}?`} onClose={onClose}>
      {(stored) => <Deprecate {...props} saved={stored} />}
    </OnceRead>
  );
}

function Deprecate(props: VersionDialogProps & { saved: SavedVersion | null }): ReactNode {
  const { version, saved, onClose } = props;
  const edit = useEdit({
    route: "POST /api/v1/tools/{id}/versions/{version}/deprecate",
    input: { params: paramsOf(version) },
    saved,
    draftOf: deprecationOf,
    bodyOf: ({ fate, replacement, sunset, reason }) => ({
      ...(fate === "terminal" ? { terminal: true } : { replacement: replacement.trim() }),
      sunsetAt: sunset ? new Date(sunset).toISOString() : undefined,
      reason: reason.trim() || undefined,
    }),
    success: `Version ${version.version} is deprecated`,
    onSaved: onClose,
  });
  const { fate, replacement, sunset, reason } = edit.draft;
  return (
    <EditDialog
      danger
      title={`Deprecate version ${version.version}?`}
      description={`New runs no longer get it. ${heldBy(version.liveRuns)}${version.liveRuns > 0 ? " and may call it until the sunset" : ""}.`}
      submitLabel="Deprecate"
      what="a change to this version"
      labels={{ fate: "What follows it" }}
      edit={edit}
      onClose={onClose}
    >
      <Segmented
        label="What follows it"
        value={fate}
        onChange={(chosen) => edit.update({ fate: chosen })}
        options={[
          { value: "replaced", label: "Has a replacement" },
          { value: "terminal", label: "Terminal" },
        ]}
      />
      {fate === "replaced" && (
        <ReplacementField
          required
          value={replacement}
          onChange={(id) => edit.update({ replacement: id })}
        />
      )}
      <Field
        label="Sunset"
        optional
        hint="In your time zone. From then on, calls to it are refused."
      >
        <Input
          type="datetime-local"
          max="9999-12-30T00:00"
          value={sunset}
          onChange={(event) => edit.update({ sunset: event.target.value })}
        />
      </Field>
      <Field label="Reason" optional>
        <Input
          maxLength={2000}
          value={reason}
          onChange={(event) => edit.update({ reason: event.target.value })}
        />
      </Field>
    </EditDialog>
  );
}

export function RevokeDialog({ version, onClose }: VersionDialogProps): ReactNode {
  const [reason, setReason] = useState("");
  const [replacement, setReplacement] = useState("");
  const revoke = useApiMutation("POST /api/v1/tools/{id}/versions/{version}/revoke", {
    success: `Version ${version.version} is revoked`,
    onSuccess: onClose,
  });
  const body = { reason, replacement: replacement.trim() || undefined };
  return (
    <ConfirmDialog
      title={`Revoke version ${version.version}?`}
      description={`Calls to it are refused from now on, and no sync brings it back. ${heldBy(version.liveRuns)}.`}
      submitLabel="Revoke"
      mutation={revoke}
      onSubmit={() => revoke.mutate({ params: paramsOf(version), body })}
      onClose={onClose}
    >
      <Field label="Reason">
        <Input
          required
          maxLength={2000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </Field>
      <ReplacementField value={replacement} onChange={setReplacement} />
    </ConfirmDialog>
  );
}

function ReplacementField(props: {
  required?: boolean;
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  return (
    <Field
      label="Replacement"
      optional={!props.required}
      hint="A tool's id. A refused call names it, if that user may see it."
    >
      <ToolIdInput {...props} onChange={(event) => props.onChange(event.target.value)} />
    </Field>
  );
}
