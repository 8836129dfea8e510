"use client";

import { useMutation } from "@tanstack/react-query";
import { Lock, Search, Zap } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useKept } from "@/components/drafts/use-kept";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Input, Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import type { Preview } from "@/lib/runs/preview-snapshot";
import type { RunRequest } from "@/lib/runs/run-request";
import { CallPanel } from "./call-panel";
import { type Found, fetchSchema, Results, searchIn } from "./results";
import { RunLimits } from "./run-limits";
import { isLive, keptName, type Run, useRun } from "./use-run";

interface PlaygroundProps {
  request: RunRequest;
  /** An owner has none. */
  preview?: Preview;
  onLimits: (limits: RunRequest["limits"]) => void;
}

export function Playground({ request, preview, onLimits }: PlaygroundProps): ReactNode {
  const [found, setFound] = useKept<Found>(keptName(request, "search"));
  const [open, setOpen] = useKept<{ run: Run; tool: AgentTool }>(keptName(request, "tool"));
  const [limit, setLimit] = useKept<number>("playground limit");
  const [typed, setQuery] = useQueryState("q");
  const query = typed ?? found?.query ?? "";
  const { run, currentRun, start } = useRun(request, preview);
  const limits = run ? (run.limits ?? {}) : { ...preview?.limits, ...request.limits };
  const fetching = useMutation({
    async mutationFn({ id, from }: { id: string; from: Run }) {
      const run = isLive(from) ? from : await currentRun();
      return { run, tool: await fetchSchema(run, id) };
    },
  });
  function choose(from: Found, id: string): void {
    const tool = from.tools.find((one) => one.id === id);
    if (tool) {
      // A schema that is still on its way must not take the place of a later choice.
      fetching.reset();
      setOpen({ run: from.run, tool });
    } else if (!fetching.isPending || fetching.variables.id !== id) {
      fetching.mutate(
        { id, from: from.run },
        {
          onSuccess(fetched) {
            setOpen(fetched);
            if (fetched.run.id === from.run.id)
              setFound({ ...from, tools: [...from.tools, fetched.tool] });
          },
        },
      );
    }
  }
  const search = useMutation({
    // Without a preview nothing tells that the run is out of date, so each search gets a new one.
    mutationFn: async () => searchIn(await (preview ? currentRun() : start()), query, limit),
    onSuccess(next) {
      const [tool] = next.tools;
      fetching.reset();
      setFound(next);
      setOpen(tool && { run: next.run, tool });
    },
  });
  const openDirect = useMutation({
    mutationFn: async (id: string) => {
      const run = await currentRun();
      const tool = run.tools.find((one): one is AgentTool => "id" in one && one.id === id);
      if (!tool) throw new Error(`${id} is no longer one of this user's direct tools.`);
      fetching.reset();
      setOpen({ run, tool });
    },
  });
  const direct = preview?.tools.filter((tool) => tool.direct) ?? [];

  if (!useMay("POST /api/v1/runs")) {
    return (
      <Card>
        <EmptyState icon={Lock} title="The playground is for admins and owners">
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
            value={limit ?? (limits.schemas === undefined ? 5 : 12)}
            onChange={({ target }) => setLimit(Number(target.value))}
          >
            {[3, 5, 10, 12, 20].map((count) => (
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
      <RunLimits request={request} inForce={limits} onChange={onLimits} />
      <FormError error={search.error ?? openDirect.error ?? fetching.error} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        {found ? (
          <Results
            found={found}
            outdated={preview !== undefined && found.run.snapshotId !== preview.snapshotId}
            activeId={fetching.isPending ? fetching.variables.id : open?.tool.id}
            onOpen={(id) => choose(found, id)}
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
