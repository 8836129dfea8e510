"use client";

import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import { Allowed, AllowedButton } from "@/components/ui/allowed";
import { Callout, FormError } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/relative-time";
import { type Approval, deciderOf, placeOfDecision, STATUSES } from "./approval";

const DECIDE = "POST /api/v1/approvals/{id}";

const MEANINGS: Record<Approval["status"], string> = {
  pending: "Approving sends nothing. It lets the caller repeat this exact call, once.",
  approved: "The caller may repeat this exact call, once, and has not done so yet.",
  used: "The caller has repeated the call. The run’s trace tells what came of it.",
  denied: "Nothing was sent, and this run cannot ask for the same call again.",
  expired: "The run ended before this approval was used.",
};

export function Decision(props: { approval: Approval; onRefused: () => void }): ReactNode {
  const { id, status, approver, origin, userId } = props.approval;
  const [reason, setReason] = useState("");
  const decide = useApiMutation(DECIDE);
  function send(decision: "approve" | "deny"): void {
    const body = { decision, reason };
    decide.mutate({ params: { id }, body }, { onError: () => props.onRefused() });
  }
  const overtaken = isApiError(decide.error, "conflict") || isApiError(decide.error, "run_expired");
  const isUnsaved = reason.trim() !== "" && reason.trim() !== props.approval.reason;
  return (
    <div
      aria-live="polite"
      className="sticky -bottom-5 -mx-5 mt-auto -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3"
    >
      {status === "pending" ? (
        <>
          <FormError error={decide.error} />
          <Allowed to={DECIDE}>
            {approver === "user" && origin !== "playground" && (
              <Callout tone="accent">
                <span className="wrap-anywhere">{userId}</span> is to confirm this themselves. If
                you decide it here, the record names you.
              </Callout>
            )}
            <Field
              optional
              label="Reason"
              hint="For the audit log and the webhook. The model is not told."
            >
              <Input
                value={reason}
                maxLength={1000}
                onChange={(event) => setReason(event.target.value)}
              />
            </Field>
          </Allowed>
          <div className="flex items-center justify-end gap-2 max-sm:flex-wrap">
            <p className="grow text-muted max-sm:basis-full text-xs">{MEANINGS.pending}</p>
            <AllowedButton to={DECIDE} disabled={decide.isPending} onClick={() => send("deny")}>
              <X /> Deny
            </AllowedButton>
            <AllowedButton
              to={DECIDE}
              variant="primary"
              disabled={decide.isPending}
              onClick={() => send("approve")}
            >
              <Check /> Approve
            </AllowedButton>
          </div>
        </>
      ) : (
        <>
          {(overtaken || isUnsaved) && (
            <Callout tone="warn">
              {overtaken && "Your decision came too late and changed nothing. "}
              {isUnsaved && (
                <span className="wrap-anywhere">Your reason was not saved: “{reason}”</span>
              )}
            </Callout>
          )}
          <Outcome approval={props.approval} />
        </>
      )}
    </div>
  );
}

function Outcome({ approval }: { approval: Approval }): ReactNode {
  const { status, decidedAs, decidedVia, decidedAt, reason } = approval;
  return (
    <Callout tone={STATUSES[status].tone} title={STATUSES[status].label}>
      {MEANINGS[status]}
      {decidedAt && (
        <p className="wrap-anywhere mt-1 text-xs">
          {status === "denied" ? "Denied" : "Approved"} by {decidedAs === "user" && "the user "}
          {deciderOf(approval)}
          {decidedVia && `, ${placeOfDecision(decidedVia)},`} <RelativeTime at={decidedAt} />
        </p>
      )}
      {reason && (
        <blockquote className="wrap-anywhere mt-2 whitespace-pre-line border-current/30 border-l-2 pl-2">
          {reason}
        </blockquote>
      )}
    </Callout>
  );
}
