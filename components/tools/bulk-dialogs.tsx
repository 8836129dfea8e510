"use client";

import { useQueryClient } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { RuleEditor } from "@/components/access/rule-editor";
import { useApiMutation } from "@/components/api/hooks";
import type { Body } from "@/components/api/routes";
import { useDraft } from "@/components/drafts/use-draft";
import { FormDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import type { AccessRule } from "@/lib/access/rule";
import { DomainField } from "./domain-field";
import type { Target } from "./use-selection";

type BulkBody = Body<"PATCH /api/v1/tools">;

export interface BulkProps {
  target: Target;
  /** "12 tools". */
  tools: string;
  onDone: () => void;
  onClose: () => void;
}

type BulkDialogProps = Omit<BulkProps, "tools"> &
  Pick<
    ComponentProps<typeof FormDialog>,
    "description" | "submitLabel" | "danger" | "size" | "draft"
  > & {
    title: string;
    patch: BulkBody;
    fields?: (error: Error | null) => ReactNode;
  };

function BulkDialog({ target, patch, fields, onDone, ...dialog }: BulkDialogProps): ReactNode {
  const update = useApiMutation("PATCH /api/v1/tools", {
    success: ({ selected, changed }) =>
      `Changed ${formatCount(changed, "tool")}${changed < selected ? "; the rest needed no change" : ""}`,
    onSuccess() {
      onDone();
      dialog.draft?.discard();
    },
  });
  // If the matches have changed, the list behind the dialog must show the new ones.
  const queryClient = useQueryClient();
  const onError = (): Promise<void> => queryClient.invalidateQueries();
  return (
    <FormDialog
      {...dialog}
      mutation={update}
      onSubmit={() => update.mutate({ body: { ...target, ...patch } }, { onError })}
    >
      {fields?.(update.error)}
    </FormDialog>
  );
}

export function EnableDialog({ tools, ...props }: BulkProps): ReactNode {
  return (
    <BulkDialog
      {...props}
      title={`Enable ${tools}?`}
      description="Every new run that the access rules let in will be able to find and call them."
      submitLabel="Enable"
      patch={{ enabled: true }}
    />
  );
}

export function DisableDialog({ tools, ...props }: BulkProps): ReactNode {
  return (
    <BulkDialog
      {...props}
      danger
      title={`Disable ${tools}?`}
      description="No user will find or call them, in runs that are under way too. Cards, rules and versions are kept."
      submitLabel="Disable"
      patch={{ enabled: false }}
    />
  );
}

const BLANK_RULE: { access: AccessRule | null } = { access: {} };

export function RuleDialog({ tools, ...props }: BulkProps): ReactNode {
  const form = useDraft("bulk rule", BLANK_RULE);
  const { access } = form.draft;
  return (
    <BulkDialog
      {...props}
      size="lg"
      title={`Set the access rule of ${tools}`}
      description="It replaces each tool's own rule. Users who no longer match lose these tools at once, in runs that are under way too."
      submitLabel={access ? "Set rule" : "Remove their rules"}
      patch={{ access }}
      draft={form}
      fields={(error) => (
        <RuleEditor
          of="tool"
          value={access}
          onChange={(rule) => form.update({ access: rule })}
          error={error}
        />
      )}
    />
  );
}

export function DomainDialog({ tools, ...props }: BulkProps): ReactNode {
  const form = useDraft("bulk domain", { domain: "" });
  const { domain } = form.draft;
  return (
    <BulkDialog
      {...props}
      title={`Set the domain of ${tools}`}
      description="Each card gets a new revision; the rest of its wording stays."
      submitLabel={domain.trim() ? "Set domain" : "Remove their domains"}
      patch={{ domain }}
      draft={form}
      fields={() => (
        <DomainField value={domain} onChange={(typed) => form.update({ domain: typed })} />
      )}
    />
  );
}
