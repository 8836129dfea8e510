"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Breakable, Id, JsonView } from "@/components/ui/code";
import { formatCount, formatDateTime, formatDuration } from "@/components/ui/format";
import { lookedUpBy } from "@/lib/traces/look-up";
import { CallDetail } from "./call-detail";
import { Values } from "./conditions";
import { outcomeOf } from "./outcomes";
import { type DetailProps, titleOf } from "./requests";
import { SearchDetail } from "./search-detail";
import { StageTrack } from "./stage-track";

const KINDS = {
  start: "Start",
  search: "Search",
  call: "Call",
  read: "Read",
  turned_away: "Request",
};

export function RequestDetail({ trace, request }: DetailProps): ReactNode {
  const { kind, first, last, detail } = request;
  const { label, tone, meaning } = outcomeOf(last);
  return (
    <section aria-label="Selected request" className="flex min-w-0 flex-col gap-4 p-4 sm:px-5">
      <div>
        <p className="text-muted text-xs">
          {lookedUpBy(first) ? "Schema look-up" : KINDS[kind]} · {formatDateTime(first.at)} ·{" "}
          {formatDuration(request.durationMs)}
        </p>
        <div className="mt-0.5 flex items-start justify-between gap-3">
          <h2
            className={cn("wrap-anywhere font-semibold text-base", kind === "call" && "font-mono")}
          >
            <Breakable>{titleOf(request)}</Breakable>
          </h2>
          <Badge tone={tone}>{label}</Badge>
        </div>
      </div>
      <StageTrack request={request} />
      {meaning && (
        <Callout tone={tone} title={last.failed ? `Stopped at ${last.stage}` : undefined}>
          {meaning}
          {detail.reason && ` The cause: ${detail.reason}.`}
        </Callout>
      )}
      {kind === "start" && <StartDetail trace={trace} request={request} />}
      {kind === "search" && <SearchDetail trace={trace} request={request} />}
      {(kind === "call" || kind === "read") && <CallDetail trace={trace} request={request} />}
      <details className="border-t pt-3">
        <summary className="w-fit rounded-sm py-1 text-muted text-xs">
          The recorded events of <Id>{first.requestId}</Id>
        </summary>
        <div className="mt-2">
          <JsonView label="Recorded events" value={request.events} />
        </div>
      </details>
    </section>
  );
}

function StartDetail({ trace: { run, eligible }, request: { detail } }: DetailProps): ReactNode {
  return (
    <>
      <Facts>
        <Fact label="Snapshot">
          <Id copy>{run.snapshotId}</Id>
        </Fact>
        <Fact label="Eligible">
          {formatCount(eligible.count, "tool")}, about{" "}
          {formatCount(detail.eligibleTokens ?? 0, "token")} if all were sent
        </Fact>
        <Fact label="Sent upfront">About {formatCount(detail.upfrontTokens ?? 0, "token")}</Fact>
        <Fact label="Direct tools">
          <Values values={detail.direct} />
        </Fact>
        {run.limits?.result_tokens !== undefined && (
          <Fact label="Results">
            Shortened to {formatCount(run.limits.result_tokens, "token")}, unless a call says
          </Fact>
        )}
        {run.limits?.schemas !== undefined && (
          <Fact label="Searches">
            {formatCount(run.limits.schemas, "schema")} and the rest as one line each, unless a
            search says
          </Fact>
        )}
        <Fact label="Expires">{formatDateTime(run.expiresAt)}</Fact>
      </Facts>
      {(["context", "input"] as const).map(
        (name) =>
          Object.keys(run[name] ?? {}).length > 0 && (
            <div key={name}>
              <h3 className="mb-1.5 font-medium capitalize">{name}</h3>
              <JsonView label={name} value={run[name]} />
            </div>
          ),
      )}
    </>
  );
}
