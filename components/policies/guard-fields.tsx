"use client";

import type { ReactNode } from "react";
import { CelInput } from "@/components/access/cel-input";
import { ChoiceField } from "@/components/ui/choice-field";
import { Field } from "@/components/ui/field";

export const GUARD_LABELS = { approval: "Needs approval", allowIf: "Allow only if" };

const APPROVALS = { never: "Never", always: "For every call", when: "When a condition holds" };
const VARIABLES = "CEL over arguments, tool, principal, context and input.";

type Approval = boolean | string | null;

interface ApprovalChoiceProps {
  hint: string;
  /** What to call asking for none, where something else may still ask. */
  never?: string;
  value: Approval;
  /** Its condition comes back when one is chosen again. */
  saved: Approval | undefined;
  onChange: (approval: boolean | string) => void;
}

export function ApprovalChoice(props: ApprovalChoiceProps): ReactNode {
  const { hint, never = APPROVALS.never, value, saved, onChange } = props;
  const when = typeof saved === "string" ? saved : "";
  const fixed = value ? "always" : "never";
  return (
    <ChoiceField
      label={GUARD_LABELS.approval}
      hint={hint}
      value={typeof value === "string" ? "when" : fixed}
      choices={{ ...APPROVALS, never }}
      onChange={(choice) => onChange({ never: false, always: true, when }[choice])}
    />
  );
}

interface ConditionFieldsProps {
  approval: Approval;
  allowIf: string;
  onApproval: (condition: string) => void;
  onAllowIf: (condition: string) => void;
  error: Error | null;
}

/** The conditions on a call, as a tool and a policy both have them. For a grid. */
export function ConditionFields(props: ConditionFieldsProps): ReactNode {
  const { approval, allowIf, onApproval, onAllowIf, error } = props;
  return (
    <>
      {typeof approval === "string" && (
        <Field
          label="Ask for approval when"
          hint={`${VARIABLES} If it throws, the call waits.`}
          className="col-span-full"
        >
          <CelInput
            field="approval"
            placeholder="e.g. arguments.amount > 500"
            value={approval}
            onChange={onApproval}
            error={error}
          />
        </Field>
      )}
      <Field
        label={GUARD_LABELS.allowIf}
        optional
        hint={`${VARIABLES} If it is false or throws, the call is refused.`}
        className="col-span-full"
      >
        <CelInput
          field="allowIf"
          placeholder="e.g. arguments.tenant == principal.tenantId"
          value={allowIf}
          onChange={onAllowIf}
          error={error}
        />
      </Field>
    </>
  );
}
