"use client";

import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { EditDialog, OnceRead } from "@/components/drafts/edit-dialog";
import { useDraft } from "@/components/drafts/use-draft";
import { useEdit, useSaved } from "@/components/drafts/use-edit";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/text-field";
import { Switch } from "@/components/ui/toggles";
import type { DirectoryFacts } from "@/lib/identity/principal";
import { FactsFields } from "./facts-fields";
import { GrantField } from "./grant-field";

export type DirectoryRecord = Item<"GET /api/v1/directory">;
type Ids = Pick<DirectoryRecord, "tenant" | "user">;

const TENANT = "/api/v1/tenants/{tenant}";
const USER = "/api/v1/tenants/{tenant}/users/{user}";
const MEANING =
  "Its lists cap what a run request claims, and its plan and region win. What you take away is gone from live runs at once.";

export function nameOf({ tenant, user }: Ids): string {
  return user ? `${user} of ${tenant}` : tenant;
}

function addressOf({ tenant, user }: Ids): {
  path: typeof TENANT | typeof USER;
  params: { tenant: string; user: string };
} {
  return { path: user ? USER : TENANT, params: { tenant, user: user ?? "" } };
}

interface RecordFieldsProps {
  ids: Ids;
  facts: DirectoryFacts;
  onChange: (facts: DirectoryFacts) => void;
}

function RecordFields({ ids, facts, onChange }: RecordFieldsProps): ReactNode {
  return (
    <>
      <FactsFields facts={facts} onChange={onChange}>
        <GrantField isTenant={!ids.user} facts={facts} onChange={onChange} />
      </FactsFields>
      <Switch
        label={`Suspended: ${ids.user ? "this user cannot" : "no user of this tenant can"} start a run, search or call`}
        checked={facts.suspended ?? false}
        onCheckedChange={(suspended) => onChange({ ...facts, suspended: suspended || undefined })}
      />
    </>
  );
}

const BLANK = { tenant: "", user: "", facts: {} as DirectoryFacts, hasChosen: false };

export function AddRecordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useDraft("new directory record", BLANK);
  const { draft, update } = form;
  // A tenant's lists reach users whom nobody has named, so they only cap until the author says otherwise.
  const facts = draft.hasChosen
    ? draft.facts
    : { ...draft.facts, capOnly: !draft.user || undefined };
  const { path, params } = addressOf(draft);
  const add = useApiMutation(`PUT ${path}`, {
    success: `Saved ${nameOf(draft)}`,
    onSuccess() {
      form.discard();
      onClose();
    },
  });
  return (
    <FormDialog
      title="Add a record"
      description={MEANING}
      submitLabel="Save record"
      mutation={add}
      draft={form}
      onSubmit={() => add.mutate({ params, body: facts, etag: null })}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        <TextField label="Tenant" value={draft.tenant} onChange={(tenant) => update({ tenant })} />
        <TextField
          label="User"
          optional
          placeholder="The whole tenant"
          value={draft.user}
          onChange={(user) => update({ user })}
        />
      </div>
      <RecordFields
        ids={draft}
        facts={facts}
        onChange={(next) =>
          update({ facts: next, hasChosen: draft.hasChosen || next.capOnly !== facts.capOnly })
        }
      />
    </FormDialog>
  );
}

interface RecordDialogProps {
  record: Ids;
  onClose: () => void;
}

export function EditRecordDialog({ record, onClose }: RecordDialogProps): ReactNode {
  const { path, params } = addressOf(record);
  const saved = useSaved(`GET ${path}`, { params });
  return (
    <OnceRead saved={saved} title={`Edit ${nameOf(record)}`} onClose={onClose}>
      {(stored) => <EditRecord record={record} saved={stored} onClose={onClose} />}
    </OnceRead>
  );
}

function EditRecord(
  props: RecordDialogProps & { saved: Reply<`GET ${typeof USER}`> | null },
): ReactNode {
  const { record, saved, onClose } = props;
  const { path, params } = addressOf(record);
  const edit = useEdit({
    route: `PUT ${path}`,
    input: { params },
    saved,
    draftOf: (stored): DirectoryFacts => stored?.facts ?? {},
    bodyOf: (facts) => facts,
    success: `Saved ${nameOf(record)}`,
    onSaved: onClose,
  });
  return (
    <EditDialog
      title={`Edit ${nameOf(record)}`}
      description={MEANING}
      submitLabel="Save record"
      what="this record"
      edit={edit}
      onClose={onClose}
    >
      <RecordFields ids={record} facts={edit.draft} onChange={edit.set} />
    </EditDialog>
  );
}

export function RemoveRecordDialog({ record, onClose }: RecordDialogProps): ReactNode {
  const { path, params } = addressOf(record);
  const saved = useSaved(`GET ${path}`, { params });
  const remove = useApiMutation(`DELETE ${path}`, {
    success: `Removed the record of ${nameOf(record)}`,
    onSuccess: onClose,
  });
  const effect = record.user
    ? "This user’s runs get whatever their requests claim, within the tenant’s record, and all that it grants."
    : "Runs of this tenant get whatever their requests claim, within each user’s own record.";
  return (
    <ConfirmDialog
      title={`Remove the record of ${nameOf(record)}?`}
      description={`${effect}${saved.data?.facts.suspended ? " The suspension ends." : ""}`}
      submitLabel="Remove record"
      submitDisabled={saved.data === undefined}
      mutation={{ isPending: remove.isPending, error: remove.error ?? saved.error }}
      onSubmit={() => remove.mutate({ params, etag: saved.data?.etag })}
      onClose={onClose}
    />
  );
}
