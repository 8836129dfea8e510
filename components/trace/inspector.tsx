"use client";

import { ScanEye, SearchX } from "lucide-react";
import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useMemo, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError, urlOf } from "@/components/api/request";
import { useRunFilters } from "@/components/runs/run-filters";
import { useMay } from "@/components/shell/operator";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Segmented } from "@/components/ui/toggles";
import type { Trace } from "@/lib/runs/read-trace";
import { Funnel } from "./funnel";
import { PrincipalFacts } from "./principal-facts";
import { RequestDetail } from "./request-detail";
import { groupRequests, matches, mostTelling, type TracedRequest } from "./requests";
import { Timeline } from "./timeline";
import { WhyNot } from "./why-not";

const BACK = { href: "/runs", label: "Runs" };

const VIEWS = {
  all: ["All", () => true],
  searches: ["Searches", ({ kind }) => kind === "search"],
  calls: ["Calls", ({ kind }) => kind === "call"],
  reads: ["Reads", ({ kind }) => kind === "read"],
  failed: ["Failed", ({ failed }) => failed],
} satisfies Record<string, [string, (request: TracedRequest) => boolean]>;
const VIEW_NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

function isLive({ run }: Trace): boolean {
  return Date.parse(run.expiresAt) > Date.now();
}

/** The whole trace is read each time, so a long one is read less often. */
function refreshMs(trace: Trace | undefined): number | false {
  return trace && isLive(trace) ? 2000 + trace.events.length * 2 : false;
}

export function Inspector({ runId }: { runId: string }): ReactNode {
  const trace = useApiQuery(
    "GET /api/v1/runs/{id}/trace",
    { params: { id: runId }, query: { captures: false } },
    { refetchInterval: ({ state }) => refreshMs(state.data) },
  );
  return (
    <Page>
      {!trace.data && <PageHeader title="Run" back={BACK} />}
      {isApiError(trace.error, "not_found") && !trace.data ? (
        <EmptyState icon={SearchX} title="There is no such run">
          Check the id. A run is also removed once it is older than traces are kept.
        </EmptyState>
      ) : (
        <QueryState query={trace}>
          {(loaded) => (
            <>
              <RunHeader trace={loaded} />
              <Funnel trace={loaded} />
              <Requests trace={loaded} />
            </>
          )}
        </QueryState>
      )}
    </Page>
  );
}

function RunHeader({ trace }: { trace: Trace }): ReactNode {
  const { run } = trace;
  const { userId, tenantId } = run.principal;
  const mayPreview = useMay("POST /api/v1/snapshots/preview");
  return (
    <div className="flex flex-col gap-3">
      <PageHeader
        back={BACK}
        title={
          <>
            {userId} <span className="font-normal text-muted">at {tenantId}</span>
          </>
        }
        badges={
          <>
            {isLive(trace) ? <Badge tone="ok">Live</Badge> : <Badge>Ended</Badge>}
            {run.kind !== "agent" && <Badge className="capitalize">{run.kind}</Badge>}
          </>
        }
        description={
          <span className="flex flex-wrap items-center gap-x-3">
            <Id copy>{run.id}</Id>
            <span>
              Started <RelativeTime at={run.createdAt} />
            </span>
            <span title={run.snapshotId}>
              Snapshot <Id>{run.snapshotId.slice(0, 13)}</Id>
            </span>
          </span>
        }
        actions={
          <>
            <Button asChild>
              <Link href={urlOf("/runs", { query: { tenant: tenantId, user: userId } })}>
                Their runs
              </Link>
            </Button>
            <Button asChild>
              <Link href={urlOf("/preview", { query: { run: run.id } })}>
                <ScanEye /> {mayPreview ? "Preview this user" : "Try as this user"}
              </Link>
            </Button>
          </>
        }
      />
      <PrincipalFacts request={run} />
    </div>
  );
}

function Requests({ trace }: { trace: Trace }): ReactNode {
  const all = useMemo(() => groupRequests(trace.events), [trace.events]);
  const [view, setView] = useQueryState(
    "show",
    parseAsStringLiteral(VIEW_NAMES).withDefault("all"),
  );
  const shown = useMemo(() => all.filter(VIEWS[view][1]), [all, view]);
  const [ledHere] = useRunFilters();
  // Held, so that a live run's next refusal does not take the pane from its reader.
  const [openedOn] = useState(() => mostTelling(all.filter((one) => matches(one, ledHere)))?.key);
  const [key, setKey] = useQueryState("request");
  const named =
    key === "latest" ? shown.at(-1) : shown.find((request) => request.key === (key ?? openedOn));
  const selected = named ?? mostTelling(shown);
  const isMissing = key !== null && key !== "latest" && !all.some((one) => one.key === key);
  // Most runs can have none. One that can has the button from the start, so that nothing moves.
  const hasReads =
    view === "reads" || trace.run.limits?.result_tokens !== undefined || all.some(VIEWS.reads[1]);
  const options = VIEW_NAMES.filter((name) => name !== "reads" || hasReads)
    .filter((name) => name !== "searches" || !trace.ownCallsOnly)
    .map((value) => ({
      value,
      label: `${VIEWS[value][0]} ${formatNumber(all.filter(VIEWS[value][1]).length)}`,
    }));
  return (
    <Card className="overflow-clip">
      <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
        <Segmented label="Show" value={view} options={options} onChange={setView} />
        {trace.ownCallsOnly ? (
          <p className="text-muted text-xs">You see only the calls to your own sources.</p>
        ) : (
          <WhyNot
            trace={trace}
            requestId={selected?.kind === "search" ? selected.first.requestId : undefined}
          />
        )}
      </div>
      {isMissing && (
        <p role="status" className="border-b px-4 py-2 text-warn">
          The request that this link names is not in this trace{selected && ", so another is shown"}
          .
        </p>
      )}
      {selected ? (
        <div className="grid grid-cols-1 lg:grid-cols-[minmax(20rem,2fr)_minmax(0,3fr)]">
          <div className="max-lg:border-b lg:border-r">
            <div className="sticky top-0">
              <Timeline
                requests={shown}
                selected={selected}
                onSelect={(request) => setKey(request.key)}
                startedAt={trace.run.createdAt}
              />
            </div>
          </div>
          <RequestDetail trace={trace} request={selected} />
        </div>
      ) : (
        <EmptyState title="Nothing to show">
          This run has no such requests. Choose All to see the rest.
        </EmptyState>
      )}
    </Card>
  );
}
