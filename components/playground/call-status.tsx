"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { type Approval, STATUSES, useApproval } from "@/components/approvals/approval";
import { approvalHref, runHref } from "@/components/shell/navigation";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { RelativeTime } from "@/components/ui/relative-time";
import { kindBegunBy } from "@/lib/traces/request-kind";
import { type Doubt, isUnanswered } from "./attempt";
import { CallResult } from "./call-result";
import { ConnectionRequired } from "./connection-required";
import type { Attempt } from "./use-call";

interface CallStatusProps {
  toolId: string;
  attempt: Attempt;
  /** Set if this call, now or at an earlier try, may have reached the backend. */
  doubt: Doubt | undefined;
  onRepeat: () => void;
}

/** What became of the last call, and what can safely be done next. */
export function CallStatus(props: CallStatusProps): ReactNode {
  return (
    <>
      <Fate {...props} />
      <p className="text-muted text-xs">
        Called <RelativeTime at={props.attempt.at} /> · <TraceLink {...props} />
      </p>
    </>
  );
}

function Fate({ attempt, doubt, onRepeat }: CallStatusProps): ReactNode {
  const { outcome, refusal } = attempt;
  if (outcome?.status === "approval_required")
    return (
      <Waiting approvalId={outcome.approvalId} approver={outcome.approver} onRepeat={onRepeat} />
    );
  if (outcome) return <CallResult answer={outcome} />;
  if (refusal?.code === "outcome_unknown") {
    return (
      <Callout tone="danger" title="Outcome unknown">
        {refusal.message}
      </Callout>
    );
  }
  if (refusal?.code === "connection_required") {
    return (
      <ConnectionRequired refusal={refusal} inDoubt={doubt !== undefined} onRepeat={onRepeat} />
    );
  }
  if (refusal && !isUnanswered(attempt)) {
    return (
      <Callout tone="danger" title={refusal.stage ? `Stopped at ${refusal.stage}` : "Refused"}>
        {refusal.message}
        {doubt && <p className="mt-1">An earlier try of this call may still have gone through.</p>}
      </Callout>
    );
  }
  const running = refusal?.code === "call_in_progress";
  return (
    <Callout tone="warn" title={running ? "The call is still running" : "No answer came back"}>
      {running ? "It was not sent a second time. " : "The call may have gone through. "}
      {doubt && doubt.safeUntil > Date.now() ? (
        <>
          Trying again is safe: if the backend has had it, you get that answer and nothing is sent
          twice.
          <Button size="sm" className="mt-2 flex" onClick={onRepeat}>
            Try again
          </Button>
        </>
      ) : (
        "Check the trace before you call again."
      )}
    </Callout>
  );
}

const NEXT_STEPS: Record<Approval["status"], string> = {
  pending: "Nothing was sent. Once an operator has approved it, repeat it as an agent would.",
  approved: "Nothing has been sent yet. Repeating the call sends it, once.",
  used: "This call was repeated elsewhere. The trace tells what came of it.",
  denied: "An operator denied this call, so nothing was sent.",
  expired: "The run ended first, so nothing was sent. Call the tool to ask again.",
};

interface WaitingProps extends Pick<Approval, "approver"> {
  approvalId: string;
  onRepeat: () => void;
}

function nextStep({
  status,
  approver,
  decidedAs,
}: Pick<Approval, "status" | "approver" | "decidedAs">): string {
  if (status === "pending" && approver === "user") {
    return "Nothing was sent. In your product the user confirms this call. Here, approve it as an operator, and then repeat it.";
  }
  const isDeclined = status === "denied" && decidedAs === "user";
  return isDeclined ? "The user declined this call, so nothing was sent." : NEXT_STEPS[status];
}

function Waiting(props: WaitingProps): ReactNode {
  const asked = { status: "pending", approver: props.approver, decidedAs: null } as const;
  const approval = useApproval(props.approvalId).data ?? asked;
  const { status } = approval;
  const { label, tone } = STATUSES[status];
  return (
    <Callout tone={tone} title={status === "pending" ? "Approval required" : label}>
      {nextStep(approval)}
      <div className="mt-2 flex flex-wrap gap-2">
        <Button size="sm" asChild>
          <Link href={approvalHref(props.approvalId)}>Open the approval</Link>
        </Button>
        {(status === "pending" || status === "approved") && (
          <Button size="sm" onClick={props.onRepeat}>
            Repeat the call
          </Button>
        )}
      </div>
    </Callout>
  );
}

/** The run may have gone on to other tools since, so its latest call need not be this one. */
function TraceLink({ toolId, attempt: { run } }: CallStatusProps): ReactNode {
  const trace = useApiQuery(
    "GET /api/v1/runs/{id}/trace",
    { params: { id: run.id }, query: { captures: false } },
    { staleTime: 0, gcTime: 0 },
  );
  const request = trace.data?.events.findLast(
    (event) => event.toolId === toolId && kindBegunBy(event) === "call",
  )?.requestId;
  return (
    <Link href={`${runHref(run.id)}?show=calls&request=${request ?? "latest"}`} className="link">
      See this call in the trace
    </Link>
  );
}
