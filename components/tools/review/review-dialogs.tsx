"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { ApiError } from "@/components/api/request";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { Checkbox } from "@/components/ui/toggles";
import type { Waiting } from "./review-columns";

export type VersionKey = Pick<Waiting, "id" | "version">;
export type Ticked = VersionKey & Pick<Waiting, "needsCare" | "explanation">;

export interface DecisionProps {
  versions: Ticked[];
  /** These wait no longer: they were decided, here or by someone else, or replaced. */
  onGone: (versions: VersionKey[]) => void;
  onClose: () => void;
}

interface Decision {
  mutation: { isPending: boolean; error: Error | null };
  decide: (versions: Ticked[], reason?: string) => void;
}

function useDecision(
  decision: "activate" | "reject",
  { onGone, onClose }: DecisionProps,
): Decision {
  const queryClient = useQueryClient();
  const mutation = useApiMutation("POST /api/v1/reviews", {
    success: ({ selected }) =>
      `${decision === "activate" ? "Activated" : "Rejected"} ${formatCount(selected, "version")}`,
    onSuccess(_, { body }) {
      onGone(body.versions);
      onClose();
    },
  });
  function onError({ code, details }: ApiError): void {
    if (code !== "conflict") return;
    onGone(details?.versions as VersionKey[]);
    void queryClient.invalidateQueries();
  }
  return {
    mutation,
    decide(ticked, reason) {
      const versions = ticked.map(({ id, version }) => ({ id, version }));
      mutation.mutate({ body: { decision, versions, reason } }, { onError });
    },
  };
}

export function ActivateDialog(props: DecisionProps): ReactNode {
  const { mutation, decide } = useDecision("activate", props);
  const [withAll, setWithAll] = useState(false);
  const delicate = props.versions.filter(({ needsCare }) => needsCare);
  const chosen = props.versions.filter(({ needsCare }) => withAll || !needsCare);
  return (
    <FormDialog
      title={`Activate ${formatCount(props.versions.length, "version")}?`}
      description="New runs get these definitions. A version that one of them replaces keeps running for the runs that hold it."
      submitLabel={`Activate ${formatCount(chosen.length, "version")}`}
      submitDisabled={chosen.length === 0}
      mutation={mutation}
      onSubmit={() => decide(chosen)}
      onClose={props.onClose}
    >
      {delicate.length > 0 && (
        <>
          <Callout
            tone="warn"
            title={`${formatCount(delicate.length, "version needs", "versions need")} a closer look`}
          >
            <ul className="mt-1 space-y-2 text-xs">
              {delicate.map(({ id, explanation }) => (
                <li key={id}>
                  <Id className="block font-medium">{id}</Id>
                  {explanation}
                </li>
              ))}
            </ul>
          </Callout>
          <Checkbox
            label={`I have checked ${delicate.length > 1 ? "them; activate them" : "it; activate it"}`}
            checked={withAll}
            onCheckedChange={(checked) => setWithAll(checked === true)}
          />
        </>
      )}
    </FormDialog>
  );
}

export function RejectDialog(props: DecisionProps): ReactNode {
  const { mutation, decide } = useDecision("reject", props);
  const [reason, setReason] = useState("");
  const versions = formatCount(props.versions.length, "version");
  return (
    <ConfirmDialog
      title={`Reject ${versions}?`}
      description="They are revoked, and no sync brings them back. An active version stays active, and a tool without one stays out of service. Its next change waits for review too."
      submitLabel={`Reject ${versions}`}
      submitDisabled={props.versions.length === 0}
      mutation={mutation}
      onSubmit={() => decide(props.versions, reason)}
      onClose={props.onClose}
    >
      <Field label="Reason">
        <Input
          required
          maxLength={2000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </Field>
    </ConfirmDialog>
  );
}
