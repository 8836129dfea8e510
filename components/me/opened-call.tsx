"use client";

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import { isOpen, POLL_MS } from "@/components/approvals/approval";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card, Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import { type Call, CallDecision } from "./call-decision";
import { ExactArguments } from "./exact-arguments";

/** A longer one is written for a model, and would push the arguments out of view. */
const SHORT_DESCRIPTION = 240;

const WRITES = { tone: "warn", label: "Write", meaning: "It can change data." } as const;
const EFFECTS: Record<Call["sideEffect"], { tone: Tone; label: string; meaning: string }> = {
  read: { tone: "neutral", label: "Read", meaning: "It only looks something up." },
  write: WRITES,
  unknown: WRITES,
  destructive: {
    tone: "danger",
    label: "Destructive",
    meaning: "It can delete or overwrite data.",
  },
};

export function OpenedCall({ id, userName }: { id: string; userName: string }): ReactNode {
  const query = useApiQuery(
    "GET /api/v1/me/approvals/{id}",
    { params: { id } },
    {
      gcTime: 0,
      refetchInterval: ({ state: { data } }) => (data && isOpen(data) ? POLL_MS : false),
    },
  );
  if (isApiError(query.error, "not_found") || isApiError(query.error, "invalid_request")) {
    return (
      <Card>
        <EmptyState icon={SearchX} title="You have no such call">
          The link may be old, cut short or meant for someone else. You are signed in as {userName}.
        </EmptyState>
      </Card>
    );
  }
  return (
    <Card>
      <QueryState query={query}>
        {(call) => (
          <>
            <CallFacts call={call} />
            <CallDecision call={call} onRefused={query.refetch} />
          </>
        )}
      </QueryState>
    </Card>
  );
}

function CallFacts({ call }: { call: Call }): ReactNode {
  const { tone, label, meaning } = EFFECTS[call.sideEffect];
  return (
    <div className="flex flex-col gap-5 p-4 sm:p-5">
      <h1 className="font-semibold text-lg tracking-tight">
        <span className="block font-normal text-muted text-sm tracking-normal">
          Your assistant asked to use
        </span>{" "}
        <Id>{call.toolId}</Id>
      </h1>
      <Facts>
        <Fact label="Effect">
          <Badge tone={tone}>{label}</Badge> {meaning}
        </Fact>
        <Fact label="Service">{call.source}</Fact>
        <Fact label="Asked by">
          {call.origin === "mcp" ? "One of your clients" : "An application that acts for you"}
          {call.agent && `, as the agent ${call.agent}`}, <RelativeTime at={call.createdAt} />
        </Fact>
      </Facts>
      {call.description && (
        <Disclosure
          summary="What this tool does"
          open={call.description.length <= SHORT_DESCRIPTION}
        >
          <p className="wrap-anywhere whitespace-pre-line">{call.description}</p>
        </Disclosure>
      )}
      <section aria-label="Arguments" className="flex flex-col gap-2">
        <h2 className="font-medium">What it sends</h2>
        {call.arguments ? (
          <ExactArguments value={call.arguments} />
        ) : (
          <p className="text-muted">This is no longer kept.</p>
        )}
        {call.withheld.length > 0 && (
          <p className="text-muted text-xs">
            Your organization also fills in <Id>{call.withheld.join(", ")}</Id>, which the assistant
            cannot see or change.
          </p>
        )}
      </section>
    </div>
  );
}
