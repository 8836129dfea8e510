"use client";

import { Check, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import { agentHref, runHref, toolHref } from "@/components/shell/navigation";
import { ClassName } from "@/components/tools/marks";
import { AdminButton } from "@/components/ui/admin-only";
import { Callout, FormError } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/card";
import { CodeBlock, Id, JsonView } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import { type Approval, isOpen, originOf, STATUSES, useApproval } from "./approval";

const MEANINGS: Record<Approval["status"], string> = {
  pending: "Approving sends nothing. It lets the caller repeat this exact call, once.",
  approved: "The caller may repeat this exact call, once, and has not done so yet.",
  used: "The caller has repeated the call. The run’s trace tells what came of it.",
  denied: "Nothing was sent, and this run cannot ask for the same call again.",
  expired: "The run ended before this approval was used.",
};

/** The only place where a call is decided. It stays on that call until it is closed. */
export function OpenedApproval({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApproval(id);
  return (
    <Dialog
      sticky
      size="side"
      title={query.data ? <Id>{query.data.toolId}</Id> : "Approval"}
      description={<Id>{id}</Id>}
      onClose={onClose}
    >
      {isApiError(query.error, "not_found") ? (
        <EmptyState title="There is no such approval">
          Check the link. An approval is removed with its run’s trace.
        </EmptyState>
      ) : (
        <QueryState query={query}>
          {(approval) => (
            <>
              <CallFacts approval={approval} />
              <Part title="Why it asked">
                <Reason approval={approval} />
              </Part>
              <Part title="Arguments">
                {approval.arguments ? (
                  <JsonView label="Arguments" value={approval.arguments} className="max-h-none" />
                ) : (
                  <p className="text-muted">They were erased at the end of their retention.</p>
                )}
              </Part>
              <Decision approval={approval} onRefused={query.refetch} />
            </>
          )}
        </QueryState>
      )}
    </Dialog>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex flex-col gap-1.5">
      <h3 className="font-medium">{title}</h3>
      {children}
    </section>
  );
}

function CallFacts({ approval }: { approval: Approval }): ReactNode {
  const { toolId, agent, workflow, runId } = approval;
  return (
    <Facts>
      <Fact label="Tool">
        <Id href={toolHref(toolId)} className="link">
          {toolId}
        </Id>{" "}
        <span className="text-muted">v{approval.version} ·</span>{" "}
        <ClassName sideEffect={approval.sideEffect} />
      </Fact>
      <Fact label="User">
        <Id>{approval.userId}</Id> at <Id>{approval.tenantId}</Id>
      </Fact>
      <Fact label="Agent">
        {agent && (
          <Id href={agentHref(agent)} className="link">
            {agent}
          </Id>
        )}
      </Fact>
      {workflow && (
        <Fact label="Workflow">
          <Id>{workflow}</Id>
        </Fact>
      )}
      <Fact label="Origin">{originOf(approval)}</Fact>
      <Fact label="Run">
        <Link href={runHref(runId)} className="link">
          Open the trace
        </Link>
      </Fact>
      <Fact label="Asked">
        <RelativeTime at={approval.createdAt} />
        {isOpen(approval) && (
          <span className="text-muted">
            , expires <RelativeTime at={approval.expiresAt} />
          </span>
        )}
      </Fact>
    </Facts>
  );
}

function Reason({ approval: { condition, conditionFailed } }: { approval: Approval }): ReactNode {
  if (!condition)
    return <p className="text-muted">An earlier release stored this call without its condition.</p>;
  if (condition === "true")
    return <p className="text-muted">The tool needed approval for every call.</p>;
  return (
    <>
      <p className={conditionFailed ? "text-warn" : "text-muted"}>
        {conditionFailed
          ? "The tool’s condition could not be worked out for this call, and such a call always asks."
          : "The tool’s condition, as it was then, was true for this call."}
      </p>
      <CodeBlock wrap label="Condition" code={condition} />
    </>
  );
}

function Decision(props: { approval: Approval; onRefused: () => void }): ReactNode {
  const { id, status, decidedBy, decidedAt } = props.approval;
  const decide = useApiMutation("POST /api/v1/approvals/{id}");
  function send(decision: "approve" | "deny"): void {
    decide.mutate({ params: { id }, body: { decision } }, { onError: () => props.onRefused() });
  }
  const overtaken = isApiError(decide.error, "conflict") || isApiError(decide.error, "run_expired");
  return (
    <div
      aria-live="polite"
      className="sticky -bottom-5 -mx-5 mt-auto -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3"
    >
      {status === "pending" ? (
        <>
          <FormError error={decide.error} />
          <div className="flex items-center justify-end gap-2 max-sm:flex-wrap">
            <p className="grow text-muted max-sm:basis-full text-xs">{MEANINGS.pending}</p>
            <AdminButton disabled={decide.isPending} onClick={() => send("deny")}>
              <X /> Deny
            </AdminButton>
            <AdminButton
              variant="primary"
              disabled={decide.isPending}
              onClick={() => send("approve")}
            >
              <Check /> Approve
            </AdminButton>
          </div>
        </>
      ) : (
        <>
          {overtaken && (
            <Callout tone="warn">Your decision came too late and changed nothing.</Callout>
          )}
          <Callout tone={STATUSES[status].tone} title={STATUSES[status].label}>
            {MEANINGS[status]}
            {decidedAt && (
              <p className="mt-1 text-xs">
                {status === "denied" ? "Denied" : "Approved"} by {decidedBy}{" "}
                <RelativeTime at={decidedAt} />
              </p>
            )}
          </Callout>
        </>
      )}
    </div>
  );
}
