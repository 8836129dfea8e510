"use client";

import { useMutation } from "@tanstack/react-query";
import { Lock, Search, Zap } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { apiRequest } from "@/components/api/request";
import { useKept } from "@/components/drafts/use-kept";
import { runHref } from "@/components/shell/navigation";
import { useIsAdmin } from "@/components/shell/operator";
import { Candidates } from "@/components/trace/candidates";
import { outcomeOf } from "@/components/trace/outcomes";
import { searchSummary } from "@/components/trace/search-detail";
import { UnavailableTools } from "@/components/trace/unavailable-tools";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { Input, Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import type { Preview } from "@/lib/runs/preview-snapshot";
import type { RunRequest } from "@/lib/runs/run-request";
import type { TraceEvent } from "@/lib/traces/event";
import { CallPanel } from "./call-panel";
import { keptName, type Run, useRun } from "./use-run";

interface Found {
  run: Run;
  query: string;
  tools: AgentTool[];
  event: TraceEvent<"search"> | undefined;
}

/** The reply is what an agent gets, which has no scores. Those are in the trace. */
async function searchIn(run: Run, query: string, limit: number): Promise<Found> {
  const params = { id: run.id };
  const { tools } = await apiRequest("POST /api/v1/runs/{id}/search", {
    params,
    body: { query, limit },
  });
  const { events } = await apiRequest("GET /api/v1/runs/{id}/trace", { params });
  return { run, query, tools, event: events.findLast((event) => event.stage === "search") };
}

export function Playground({
  request,
  preview,
}: {
  request: RunRequest;
  preview: Preview;
}): ReactNode {
  const [found, setFound] = useKept<Found>(keptName(request, "search"));
  const [open, setOpen] = useKept<{ run: Run; tool: AgentTool }>(keptName(request, "tool"));
  const [limit = 5, setLimit] = useKept<number>("playground limit");
  const [typed, setQuery] = useQueryState("q");
  const query = typed ?? found?.query ?? "";
  const currentRun = useRun(request, preview);
  const search = useMutation({
    mutationFn: async () => searchIn(await currentRun(), query, limit),
    onSuccess(next) {
      const [tool] = next.tools;
      setFound(next);
      setOpen(tool && { run: next.run, tool });
    },
  });
  const openDirect = useMutation({
    mutationFn: async (id: string) => {
      const run = await currentRun();
      const tool = run.tools.find((one): one is AgentTool => "id" in one && one.id === id);
      if (!tool) throw new Error(`${id} is no longer one of this user's direct tools.`);
      setOpen({ run, tool });
    },
  });
  const direct = preview.tools.filter((tool) => tool.direct);

  if (!useIsAdmin()) {
    return (
      <Card>
        <EmptyState icon={Lock} title="The playground is for admins">
          It starts real runs and calls real backends as this user. You are a viewer, and can read
          the snapshot and every trace.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="flex flex-col gap-3">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate();
        }}
      >
        <Toolbar>
          <Input
            required
            aria-label="What the agent wants to do"
            placeholder="What the agent wants to do, in plain words"
            maxLength={2000}
            className="w-auto flex-1 basis-64"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          <Select
            aria-label="Results"
            value={limit}
            onChange={({ target }) => setLimit(Number(target.value))}
          >
            {[3, 5, 10, 20].map((count) => (
              <option key={count} value={count}>
                Top {count}
              </option>
            ))}
          </Select>
          <Button type="submit" variant="primary" pending={search.isPending}>
            <Search /> Search
          </Button>
          {direct.length > 0 && (
            <Select
              aria-label="Call a direct tool"
              value=""
              className="w-40"
              onChange={({ target }) => openDirect.mutate(target.value)}
            >
              <option value="">Call a direct tool</option>
              {direct.map(({ id }) => (
                <option key={id}>{id}</option>
              ))}
            </Select>
          )}
        </Toolbar>
      </form>
      <FormError error={search.error ?? openDirect.error} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        {found ? (
          <Results
            found={found}
            outdated={found.run.snapshotId !== preview.snapshotId}
            activeId={open?.tool.id}
            onOpen={(tool) => setOpen({ run: found.run, tool })}
          />
        ) : (
          <Card>
            <EmptyState icon={Search} title="Search as this user">
              You get what their agent would, with each signal's score. The run is marked as
              playground and stays out of the charts.
            </EmptyState>
          </Card>
        )}
        {open ? (
          <CallPanel
            key={`${open.tool.id} ${open.tool.version}`}
            {...open}
            request={request}
            currentRun={currentRun}
          />
        ) : (
          <Card className="max-lg:hidden">
            <EmptyState icon={Zap} title="Then call a tool">
              Choose a result to fill in its arguments. The call passes every check that an agent's
              does.
            </EmptyState>
          </Card>
        )}
      </div>
    </div>
  );
}

function Results(props: {
  found: Found;
  outdated: boolean;
  activeId?: string;
  onOpen: (tool: AgentTool) => void;
}): ReactNode {
  const { run, tools, event } = props.found;
  const detail = event?.detail ?? {};
  const outcome = event && outcomeOf(event);
  const candidates = detail.nearest ?? detail.candidates ?? tools;
  return (
    <div className="flex flex-col gap-2">
      {props.outdated && (
        <Callout title="These results are from an earlier run">
          The catalog, the rules or this user have changed since. Search again to see what a run
          gets now.
        </Callout>
      )}
      {outcome?.meaning && (
        <Callout tone={outcome.tone} title={outcome.label}>
          {outcome.meaning} {Boolean(detail.nearest?.length) && "These came nearest."}
        </Callout>
      )}
      <UnavailableTools tools={detail.unavailable} />
      {candidates.length > 0 && (
        <Candidates
          label={detail.nearest ? "Nearest misses" : "Results"}
          candidates={candidates}
          activeId={props.activeId}
          heading={({ id }) => {
            const tool = tools.find((one) => one.id === id);
            if (!tool) return <Id>{id}</Id>;
            return (
              <button
                type="button"
                aria-pressed={id === props.activeId}
                onClick={() => props.onOpen(tool)}
                className="rounded-sm text-left font-medium after:absolute after:inset-0 hover:text-accent"
              >
                <Id>{id}</Id>
              </button>
            );
          }}
        />
      )}
      <p className="text-muted text-xs">
        {event && `${searchSummary(detail)} · `}
        <Link href={`${runHref(run.id)}?request=${event?.requestId ?? "latest"}`} className="link">
          Open the trace
        </Link>
      </p>
    </div>
  );
}
