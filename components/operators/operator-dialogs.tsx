"use client";

import { type ReactNode, useState } from "react";
import { NewPasswordField } from "@/components/account/new-password-field";
import { useApiMutation } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { useDraft } from "@/components/drafts/use-draft";
import { useOperator } from "@/components/shell/operator";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { TextField } from "@/components/ui/text-field";
import { ROLES, type Role } from "./roles";

export type Operator = Item<"GET /api/v1/operators">;

export interface OperatorDialogProps {
  operator: Operator;
  onClose: () => void;
}

function RoleField({ role, onChange }: { role: Role; onChange: (role: Role) => void }): ReactNode {
  return (
    <Field label="Role" hint={ROLES[role].can}>
      <Select value={role} onChange={(event) => onChange(event.target.value as Role)}>
        {Object.entries(ROLES).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

const BLANK = { email: "", role: "viewer" as Role, password: "" };

export function AddOperatorDialog(props: {
  singleSignOn: boolean;
  onClose: () => void;
}): ReactNode {
  const { singleSignOn, onClose } = props;
  const form = useDraft("new operator", BLANK, { secret: true });
  const { email, role, password } = form.draft;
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
      onSubmit={() => add.mutate({ body: { email, role, password: password || undefined } })}
      onClose={onClose}
    >
      <TextField
        label="Email"
        inputMode="email"
        value={email}
        onChange={(email) => form.update({ email })}
      />
      <RoleField role={role} onChange={(role) => form.update({ role })} />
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
  const [role, setRole] = useState(operator.role);
  const stepsDown = useOperator().id === operator.id && role !== "admin";
  const change = useApiMutation("PATCH /api/v1/operators/{id}", {
    success: "Role changed",
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Change role"
      description={`It applies to ${operator.email} at once, in sessions that are open too.`}
      submitLabel="Change role"
      mutation={change}
      danger={stepsDown}
      notice={
        stepsDown && (
          <Callout tone="warn">
            This is you. Only another admin can make you an admin again.
          </Callout>
        )
      }
      onSubmit={() => change.mutate({ params: { id: operator.id }, body: { role } })}
      onClose={onClose}
    >
      <RoleField role={role} onChange={setRole} />
    </FormDialog>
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
  const remove = useApiMutation("DELETE /api/v1/operators/{id}", {
    success: `Removed ${operator.email}`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Remove ${operator.email}?`}
      description="Their sessions end at once. Keys that they made keep working until you revoke them."
      submitLabel="Remove operator"
      mutation={remove}
      notice={
        isOwn && <Callout tone="warn">This is you. Only another admin can add you again.</Callout>
      }
      onSubmit={() => remove.mutate({ params: { id: operator.id } })}
      onClose={onClose}
    />
  );
}
