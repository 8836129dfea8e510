"use client";

import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { EditDialog, OnceRead } from "@/components/drafts/edit-dialog";
import { useDraft } from "@/components/drafts/use-draft";
import { useEdit, useSaved } from "@/components/drafts/use-edit";
import { useOperator } from "@/components/shell/operator";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/text-field";
import { type GrantDraft, GrantFields, grantOf } from "./grant-fields";

const BLANK: GrantDraft & { name: string } = { name: "", role: "viewer", sources: [] };

export function MapGroupDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useDraft("new group", BLANK);
  const { draft, update } = form;
  const add = useApiMutation("PUT /api/v1/groups/{name}", {
    success: ({ name }) => `Mapped ${name}`,
    onSuccess() {
      form.discard();
      onClose();
    },
  });
  return (
    <FormDialog
      title="Map a group"
      description="Everyone in it becomes an operator when they sign in."
      submitLabel="Map group"
      mutation={add}
      draft={form}
      onSubmit={() =>
        add.mutate({ params: { name: draft.name }, body: grantOf(draft), etag: null })
      }
      onClose={onClose}
    >
      <TextField
        label="Group"
        hint="Exactly as your provider sends it: a name, a path or an id. Case matters."
        placeholder="e.g. /engineering/payments"
        value={draft.name}
        onChange={(name) => update({ name })}
      />
      <GrantFields grant={draft} onChange={update} />
    </FormDialog>
  );
}

interface GroupDialogProps {
  name: string;
  /** How many operators have it, in words. */
  members: string;
  onClose: () => void;
}

function OwnGroupNotice({ name }: { name: string }): ReactNode {
  return (
    useOperator().groups?.includes(name) && (
      <Callout tone="warn">You are in this group, so your own access can change.</Callout>
    )
  );
}

export function EditGroupDialog(props: GroupDialogProps): ReactNode {
  const saved = useSaved("GET /api/v1/groups/{name}", { params: { name: props.name } });
  return (
    <OnceRead saved={saved} title={`Edit ${props.name}`} onClose={props.onClose}>
      {(stored) => <EditGroup {...props} saved={stored} />}
    </OnceRead>
  );
}

function EditGroup(
  props: GroupDialogProps & { saved: Reply<"GET /api/v1/groups/{name}"> | null },
): ReactNode {
  const { name, members, saved, onClose } = props;
  const edit = useEdit({
    route: "PUT /api/v1/groups/{name}",
    input: { params: { name } },
    saved,
    draftOf: (group): GrantDraft => ({
      role: group?.role ?? "viewer",
      sources: group?.sources ?? [],
    }),
    bodyOf: grantOf,
    contentOf: grantOf,
    success: `Saved ${name}`,
    onSaved: onClose,
  });
  return (
    <EditDialog
      title={`Edit ${name}`}
      description={`It applies at once, in open sessions too. Signed in with it so far: ${members}.`}
      submitLabel="Save group"
      what="this group"
      notice={<OwnGroupNotice name={name} />}
      edit={edit}
      onClose={onClose}
    >
      <GrantFields grant={edit.draft} onChange={edit.update} />
    </EditDialog>
  );
}

export function RemoveGroupDialog({ name, members, onClose }: GroupDialogProps): ReactNode {
  const saved = useSaved("GET /api/v1/groups/{name}", { params: { name } });
  const remove = useApiMutation("DELETE /api/v1/groups/{name}", {
    success: `Removed the mapping of ${name}`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Remove the mapping of ${name}?`}
      description={`Its members lose what it gives at once, and keep what other groups give. Signed in with it so far: ${members}.`}
      submitLabel="Remove mapping"
      submitDisabled={saved.data === undefined}
      mutation={{ isPending: remove.isPending, error: remove.error ?? saved.error }}
      notice={<OwnGroupNotice name={name} />}
      onSubmit={() => remove.mutate({ params: { name }, etag: saved.data?.etag })}
      onClose={onClose}
    />
  );
}
