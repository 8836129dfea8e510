"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import type { Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/relative-time";

export type Call = Reply<"GET /api/v1/me/approvals/{id}">;

function outcomeOf({ status, decidedAs }: Call): { tone: Tone; title: string; next: string } {
  const isOwn = decidedAs === "user";
  const approved = isOwn ? "You confirmed this call" : "An operator approved this call";
  const outcomes: Record<Call["status"], ReturnType<typeof outcomeOf>> = {
    pending: {
      tone: "warn",
      title: "This call waits for an operator",
      next: "Only someone who runs Toolcrib for your organization can approve it. Once they have, ask your assistant to try again.",
    },
    approved: {
      tone: "ok",
      title: approved,
      next: "Go back to your conversation. If your assistant is not already going on, tell it to.",
    },
    used: {
      tone: "ok",
      title: approved,
      next: "Your assistant has gone ahead with it. Your conversation shows what came of it.",
    },
    denied: {
      tone: "neutral",
      title: isOwn ? "You declined this call" : "An operator denied this call",
      next: "Nothing was sent. Go back to your conversation, and say what you would like instead.",
    },
    expired: {
      tone: "neutral",
      title: "This call has expired",
      next: "Nothing was sent. If you still want it, ask your assistant again.",
    },
  };
  return outcomes[status];
}

export function CallDecision({
  call,
  onRefused,
}: {
  call: Call;
  onRefused: () => void;
}): ReactNode {
  const [reason, setReason] = useState("");
  const decide = useApiMutation("POST /api/v1/me/approvals/{id}");
  const asked = decide.variables?.body.decision;
  function send(decision: "approve" | "deny"): void {
    const body = { decision, reason };
    decide.mutate({ params: { id: call.id }, body }, { onError: () => onRefused() });
  }
  const { tone, title, next } = outcomeOf(call);
  // A reply that was lost is an error too, and the decision may hold all the same.
  const holds = call.decidedAs === "user" && (asked === "deny") === (call.status === "denied");
  return (
    <div aria-live="polite" className="flex flex-col gap-3 border-t p-4 sm:p-5">
      {call.status === "pending" && call.approver === "user" ? (
        <>
          <Field optional label="Reason" hint="If you decline, your assistant is told why.">
            <Input
              value={reason}
              maxLength={1000}
              onChange={({ target }) => setReason(target.value)}
            />
          </Field>
          <div className="grid grid-cols-2 gap-3 *:h-10">
            <Button disabled={decide.isPending} onClick={() => send("deny")}>
              Decline
            </Button>
            <Button variant="primary" disabled={decide.isPending} onClick={() => send("approve")}>
              Confirm
            </Button>
          </div>
          <p className="text-muted text-xs">
            Nothing has been sent. Confirming allows this exact call, once. It expires{" "}
            <RelativeTime at={call.expiresAt} />.
          </p>
          <FormError error={decide.error} />
        </>
      ) : (
        <>
          {decide.error && !holds && (
            <Callout tone="warn">Your answer came too late and changed nothing.</Callout>
          )}
          <Callout tone={tone} title={title}>
            {next}
            {call.reason && <p className="mt-1 text-muted">Your reason: “{call.reason}”</p>}
          </Callout>
        </>
      )}
    </div>
  );
}
