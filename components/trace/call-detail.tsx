"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { placeOfDecision } from "@/components/approvals/approval";
import { ConnectionStatus } from "@/components/connections/status";
import { CREDENTIALS, nameOf, REMEDIES } from "@/components/connections/wording";
import { PolicyLink } from "@/components/policies/policy-effects";
import {
  approvalHref,
  connectionsHref,
  overlayHref,
  toolHref,
} from "@/components/shell/navigation";
import { Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { QueryState, Skeleton } from "@/components/ui/states";
import { answerCodes } from "@/lib/traces/answer-codes";
import { CapturedCall } from "./captured-call";
import { Check, Exclusions, Values } from "./conditions";
import type { DetailProps } from "./requests";
import { ResultFacts } from "./result-facts";

/** Also of a read, which has a tool and a result and is refused for the same reasons. */
export function CallDetail({ trace, request }: DetailProps): ReactNode {
  const { first, last, detail } = request;
  const { toolId, version } = first;
  const filled = detail.pinned?.filter((path) => path !== detail.failedPin) ?? [];
  const answered = answerCodes(detail);
  return (
    <>
      <Exclusions exclusions={detail.exclusions} />
      {detail.unevaluated && (
        <Check
          title="A call asks whenever its approval condition cannot be evaluated"
          passed={false}
          conditions={[detail.unevaluated]}
        />
      )}
      {last.outcome === "tool_not_found" && !trace.ownCallsOnly && (
        <NotFound trace={trace} request={request} />
      )}
      <CapturedCall key={request.key} trace={trace} request={request} />
      <Facts className="empty:hidden">
        {answered && <Fact label="Backend answered">{answered}</Fact>}
        {detail.answered && (
          <Fact label="Previous answer">{detail.answered.join(", ") || "None"}</Fact>
        )}
        {detail.asked && (
          <Fact label="Backend asked">
            {detail.asked
              .map((mode) => (mode === "url" ? "To open a link" : "To fill in a form"))
              .join(", ") || "To be called again"}
          </Fact>
        )}
        {detail.unasked && (
          <Fact label="Backend asked">The user was not asked: {detail.unasked}</Fact>
        )}
        {detail.paths && (
          <Fact label="Wrong at">
            <Values values={detail.paths} missing={() => true} />
          </Fact>
        )}
        {detail.schemaSent && (
          <Fact label="Schema">Sent with the refusal, as the run had not been shown it</Fact>
        )}
        {detail.suggested && (
          <Fact label="Suggested">
            <Id href={toolHref(detail.suggested)}>{detail.suggested}</Id>
          </Fact>
        )}
        {detail.failedPin !== undefined && toolId && (
          <Fact label="Failed pin">
            <Values values={[detail.failedPin]} missing={() => true} />{" "}
            <Link href={overlayHref(toolId)} className="link whitespace-nowrap">
              Open the overlay
            </Link>
          </Fact>
        )}
        {toolId && (
          <Fact label="Tool">
            <Id href={toolHref(toolId)} className="text-accent">
              {toolId}
            </Id>{" "}
            <span className="text-muted">
              {version
                ? `v${version}`
                : detail.requested &&
                  (detail.requestedVersion
                    ? `v${detail.requestedVersion} is not in the run's snapshot`
                    : "Not in the run's snapshot")}
              {detail.sideEffect &&
                ` · ${detail.sideEffect === "unknown" ? "write" : detail.sideEffect}`}
            </span>
          </Fact>
        )}
        {detail.replacement && (
          <Fact label="Replacement">
            <Id href={toolHref(detail.replacement)}>{detail.replacement}</Id>
          </Fact>
        )}
        {detail.argumentNames && (
          <Fact label="Arguments">
            <Values values={detail.argumentNames} />{" "}
            {detail.argumentNames.length > 0 && !detail.captureId && (
              <span className="text-muted text-xs">Values are not recorded</span>
            )}
          </Fact>
        )}
        {filled.length > 0 && (
          <Fact label="Pinned">
            <Values values={filled} />{" "}
            <span className="text-muted text-xs">Filled in by the tool’s overlay</span>
          </Fact>
        )}
        {/* A call that was refused for them has them under "Wrong at". */}
        {detail.unnamed && !first.failed && (
          <Fact label="Not in the schema">
            <Values values={detail.unnamed} />{" "}
            {detail.resultTokens !== undefined && (
              <span className="text-muted text-xs">Sent, and the agent was warned</span>
            )}
          </Fact>
        )}
        {detail.repaired && (
          <Fact label="Repaired">
            <Values values={detail.repaired} />{" "}
            <span className="text-muted text-xs">Read from text, or left out for being null</span>
          </Fact>
        )}
        {detail.repairedFields && (
          <Fact label="Sent as text">
            <Values values={detail.repairedFields.map((pointer) => pointer.slice(1))} />
          </Fact>
        )}
        <ResultFacts trace={trace} request={request} />
        <ConnectionFacts trace={trace} request={request} />
        <GuardFacts trace={trace} request={request} />
        {detail.approvalId && (
          <Fact label="Approval">
            <Id>{detail.approvalId}</Id>{" "}
            <Link href={approvalHref(detail.approvalId)} className="link whitespace-nowrap">
              Open it
            </Link>
          </Fact>
        )}
        {detail.decidedVia && (
          <Fact label="Decided by">
            <span className="wrap-anywhere">The user, {placeOfDecision(detail.decidedVia)}</span>
          </Fact>
        )}
        {detail.callId && (
          <Fact label="Call">
            <Id copy>{detail.callId}</Id>
          </Fact>
        )}
        {detail.digest && (
          <Fact label="Digest">
            <Id className="text-muted">{detail.digest}</Id>
          </Fact>
        )}
      </Facts>
    </>
  );
}

/** The policies that refused the call, and all that asked for its approval. */
function GuardFacts({ request: { detail } }: DetailProps): ReactNode {
  const refusing = detail.exclusions?.flatMap(({ policy }) => policy ?? []) ?? [];
  return (
    <>
      {refusing.length > 0 && (
        <Fact label="Refused by">
          {refusing.map((name) => (
            <p key={name}>
              <PolicyLink name={name} />
            </p>
          ))}
        </Fact>
      )}
      {detail.askedBy && (
        <Fact label="Asked by">
          {detail.askedBy.map(({ policy = "", condition }) => (
            <p key={policy}>
              {policy ? <PolicyLink name={policy} /> : "The tool’s own setting"}{" "}
              {condition === "true" ? (
                <span className="text-muted text-xs">For every call</span>
              ) : (
                <code className="text-muted text-xs">{condition}</code>
              )}
            </p>
          ))}
        </Fact>
      )}
      {detail.approver && (
        <Fact label="Approver">{detail.approver === "user" ? "The user" : "An operator"}</Fact>
      )}
    </>
  );
}

function ConnectionFacts({ trace, request: { first, detail } }: DetailProps): ReactNode {
  const { connection, connectionGap } = detail;
  const source = first.toolId?.split(".")[0];
  if (!connection && !connectionGap) return null;
  return (
    <>
      <Fact label="Connection">
        {connection && (
          <p>
            <Id>{nameOf(connection)}</Id>
            {connection.credential !== "none" && (
              <span className="text-muted"> · {CREDENTIALS[connection.credential]}</span>
            )}
          </p>
        )}
        {connection && (
          <p className="text-muted">
            <Id>{connection.id}</Id>
          </p>
        )}
        {connectionGap && (
          <>
            <ConnectionStatus status={connectionGap} />
            <p className="text-muted">{REMEDIES[connectionGap]}</p>
          </>
        )}
        {source && (
          <Link href={connectionsHref(source, trace.run.principal.tenantId)} className="link">
            See the tenant’s connections
          </Link>
        )}
      </Fact>
      {connection?.baseUrl && (
        <Fact label="Address">
          <Id>{connection.baseUrl}</Id>
        </Fact>
      )}
    </>
  );
}

/** The agent was told nothing more, but an operator may know why the tool was hidden. */
function NotFound({ trace, request: { first, detail } }: DetailProps): ReactNode {
  const tool = first.toolId ?? detail.requested?.trim();
  const explanation = useApiQuery(
    "GET /api/v1/runs/{id}/explain",
    { params: { id: trace.run.id }, query: { tool } },
    { enabled: Boolean(tool) },
  );
  if (!tool) return null;
  return (
    <QueryState query={explanation} loading={<Skeleton className="h-24" />}>
      {({ eligible, exclusions, version }) =>
        eligible && first.toolId ? (
          <Check
            title="The run holds another version of this tool"
            passed={false}
            conditions={[
              {
                field: "version",
                needs: "one_of",
                expected: [String(version)],
                actual: [String(detail.requestedVersion)],
              },
            ]}
          />
        ) : (
          <Exclusions exclusions={exclusions} />
        )
      }
    </QueryState>
  );
}
