"use client";

import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import { isApiError } from "@/components/api/request";
import { PolicyLink } from "@/components/policies/policy-effects";
import { agentHref, runHref, toolHref } from "@/components/shell/navigation";
import { ClassName } from "@/components/tools/marks";
import { Fact, Facts } from "@/components/ui/card";
import { CodeBlock, Id, JsonView } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import { type Approval, isOpen, originOf, useApproval } from "./approval";
import { Decision } from "./decision";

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
                <Askers askedBy={approval.askedBy} />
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
      <Fact label="Approver">{approval.approver === "user" ? "The user" : "An operator"}</Fact>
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

function Askers({ askedBy = [] }: Pick<Approval, "askedBy">): ReactNode {
  if (askedBy.length === 0)
    return <p className="text-muted">An earlier release stored this call without its condition.</p>;
  const isSplit = new Set(askedBy.map(({ approver }) => approver)).size > 1;
  return (
    <>
      {askedBy.map(({ policy, condition, failed, approver }) => (
        <Fragment key={policy ?? ""}>
          <p className={failed ? "text-warn" : "text-muted"}>
            {policy ? (
              <>
                The policy <PolicyLink name={policy} />
              </>
            ) : (
              "The tool’s own setting"
            )}{" "}
            asked {approver === "user" ? "the user" : "an operator"}
            {condition === "true"
              ? ", as it does for every call."
              : failed
                ? ", since its condition could not be worked out for this call."
                : ", since its condition, as it was then, was true for this call."}
          </p>
          {condition !== "true" && <CodeBlock wrap label="Condition" code={condition} />}
        </Fragment>
      ))}
      {isSplit && <p className="text-muted">Where they disagree, an operator decides.</p>}
    </>
  );
}
