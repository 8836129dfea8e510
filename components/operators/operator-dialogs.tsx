"use client";

import { type ReactNode, useState } from "react";
import { NewPasswordField } from "@/components/account/new-password-field";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { EditDialog, OnceRead } from "@/components/drafts/edit-dialog";
import { useDraft } from "@/components/drafts/use-draft";
import { useEdit } from "@/components/drafts/use-edit";
import { useOperator } from "@/components/shell/operator";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/text-field";
import { type GrantDraft, GrantFields, grantOf } from "./grant-fields";
import type { Role } from "./roles";

export type Operator = Item<"GET /api/v1/operators">;

export interface OperatorDialogProps {
  operator: Operator;
  onClose: () => void;
}

const BLANK = { email: "", role: "viewer" as Role, sources: [] as string[], password: "" };

export function AddOperatorDialog(props: {
  singleSignOn: boolean;
  onClose: () => void;
}): ReactNode {
  const { singleSignOn, onClose } = props;
  const form = useDraft("new operator", BLANK, { secret: true });
  const { email, password } = form.draft;
  const body = { email, ...grantOf(form.draft), password: password || undefined };
  const add = useApiMutation("POST /api/v1/operators", {
    success: (added) => `Added ${added.email}`,
    onSuccess() {
      form.discard();
      onClose();
    },
  });
  return (
    <FormDialog
      title="Add an operator"
      description="No e-mail is sent: tell them yourself how to sign in."
      submitLabel="Add operator"
      mutation={add}
      draft={form}
      onSubmit={() => add.mutate({ body })}
      onClose={onClose}
    >
      <TextField
        label="Email"
        inputMode="email"
        value={email}
        onChange={(email) => form.update({ email })}
      />
      <GrantFields grant={form.draft} onChange={form.update} />
      <NewPasswordField
        label="Password"
        value={password}
        onChange={(password) => form.update({ password })}
        ifEmpty={singleSignOn ? "Without one, they can use single sign-on only." : undefined}
      />
    </FormDialog>
  );
}

export function ChangeRoleDialog({ operator, onClose }: OperatorDialogProps): ReactNode {
  const params = { id: operator.id };
  const saved = useApiQuery("GET /api/v1/operators/{id}", { params }, { gcTime: 0 });
  return (
    <OnceRead saved={saved} title="Change role" onClose={onClose}>
      {(stored) => <ChangeRole saved={stored} onClose={onClose} />}
    </OnceRead>
  );
}

function ChangeRole(props: {
  saved: Reply<"GET /api/v1/operators/{id}">;
  onClose: () => void;
}): ReactNode {
  const { saved, onClose } = props;
  const edit = useEdit({
    route: "PATCH /api/v1/operators/{id}",
    input: { params: { id: saved.id } },
    saved,
    draftOf: (now): GrantDraft => ({ role: now?.role ?? "viewer", sources: now?.sources ?? [] }),
    bodyOf: grantOf,
    contentOf: grantOf,
    success: "Role changed",
    onSaved: onClose,
  });
  const stepsDown = useOperator().id === saved.id && edit.draft.role !== "admin";
  return (
    <EditDialog
      title="Change role"
      description={`It applies to ${saved.email} at once, in sessions that are open too.`}
      submitLabel="Change role"
      what="this operator"
      edit={edit}
      danger={stepsDown}
      notice={
        stepsDown && (
          <Callout tone="warn">
            This is you. Only another admin can make you an admin again.
          </Callout>
        )
      }
      onClose={onClose}
    >
      <GrantFields grant={edit.draft} onChange={edit.update} />
    </EditDialog>
  );
}

export function ResetPasswordDialog({ operator, onClose }: OperatorDialogProps): ReactNode {
  const [password, setPassword] = useState("");
  const reset = useApiMutation("PUT /api/v1/operators/{id}/password", {
    success: "Password reset",
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Reset password"
      description={`This signs ${operator.email} out everywhere.`}
      submitLabel="Reset password"
      mutation={reset}
      onSubmit={() => reset.mutate({ params: { id: operator.id }, body: { password } })}
      onClose={onClose}
    >
      <NewPasswordField label="New password" value={password} onChange={setPassword} />
    </FormDialog>
  );
}

export function RemoveOperatorDialog({ operator, onClose }: OperatorDialogProps): ReactNode {
  const isOwn = useOperator().id === operator.id;
  const returns = operator.groups?.length
    ? " They can sign in again for as long as they are in a mapped group."
    : "";
  const remove = useApiMutation("DELETE /api/v1/operators/{id}", {
    success: `Removed ${operator.email}`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Remove ${operator.email}?`}
      description={`Their sessions end at once. Keys that they made keep working until you revoke them.${returns}`}
      submitLabel="Remove operator"
      mutation={remove}
      notice={
        isOwn &&
        !returns && (
          <Callout tone="warn">This is you. Only another admin can add you again.</Callout>
        )
      }
      onSubmit={() => remove.mutate({ params: { id: operator.id } })}
      onClose={onClose}
    />
  );
}
