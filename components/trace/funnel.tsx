"use client";

import { ChevronRight } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import { runHref, toolHref } from "@/components/shell/navigation";
import { Card, Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { type Column, DataTable, QueryTable } from "@/components/ui/data-table";
import { Dialog } from "@/components/ui/dialog";
import { formatNumber } from "@/components/ui/format";
import { EmptyState } from "@/components/ui/states";
import type { Trace } from "@/lib/runs/read-trace";
import type { VersionRef } from "@/lib/traces/event";

const STEPS = {
  eligible: ["Eligible", "In the run's snapshot"],
  candidates: ["Candidates", "Returned by a search"],
  selected: ["Selected", "Named in a call"],
  executed: ["Executed", "Sent to a backend"],
} as const;
type Step = keyof typeof STEPS;
const ORDER = Object.keys(STEPS) as Step[];

const COLUMNS: Column<Trace["notInSnapshot"][number]>[] = [
  { header: "Tool", cell: ({ id }) => <Id>{id}</Id> },
  { header: "Version", align: "right", cell: ({ version }) => version },
];
const TABLE = {
  label: "Tools",
  columns: COLUMNS,
  rowKey: ({ id }: VersionRef): string => id,
  rowHref: ({ id }: VersionRef): string => toolHref(id),
};
const NONE = (
  <EmptyState title="No tools">
    No tool of this run got this far. The timeline shows where each request stopped.
  </EmptyState>
);

export function Funnel({ trace }: { trace: Trace }): ReactNode {
  const [open, setOpen] = useQueryState("tools", parseAsStringLiteral(ORDER));
  const [, setPage] = useQueryState("page");
  const strays = trace.notInSnapshot;
  // An owner is shown no searches, which is not to say that they found nothing.
  const steps = ORDER.filter((step) => step !== "candidates" || !trace.ownCallsOnly);
  const countOf = (step: Step): number =>
    step === "eligible" ? trace.eligible.count : trace[step].length;
  return (
    <>
      <ol
        aria-label="Funnel"
        className="grid grid-cols-2 gap-3 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none sm:gap-6"
      >
        {steps.map((step, index) => (
          <li key={step} className="relative flex items-center">
            {index > 0 && (
              <ChevronRight className="absolute -left-5 size-4 text-muted max-sm:hidden" />
            )}
            <button
              type="button"
              onClick={() => setOpen(step)}
              className="flex size-full flex-col rounded-lg border px-4 py-3 text-left hover:bg-subtle/60"
            >
              <span className="flex items-baseline gap-2">
                <span className="font-semibold text-xl tabular-nums tracking-tight">
                  {formatNumber(countOf(step))}
                </span>{" "}
                <span className="font-medium">{STEPS[step][0]}</span>
              </span>
              <span className="mb-2 text-muted text-xs">
                {STEPS[step][1]}
                {step === "selected" && strays.length > 0 && (
                  <span className="text-warn">
                    , and {formatNumber(strays.length)} not in the snapshot
                  </span>
                )}
              </span>
              <span className="mt-auto h-1 w-full rounded-full bg-subtle">
                {countOf(step) > 0 && (
                  <span
                    className="block h-full min-w-1 rounded-full bg-accent"
                    style={{ width: `${(countOf(step) / trace.eligible.count) * 100}%` }}
                  />
                )}
              </span>
            </button>
          </li>
        ))}
      </ol>
      {open && (
        <Dialog
          size="side"
          title={STEPS[open][0]}
          description={STEPS[open][1]}
          onClose={() => Promise.all([setOpen(null), setPage(null)])}
        >
          {open === "eligible" ? (
            <Eligible runId={trace.run.id} />
          ) : (
            <Card className="overflow-clip">
              {trace[open].length > 0 ? <DataTable rows={trace[open]} {...TABLE} /> : NONE}
            </Card>
          )}
          {open === "selected" && strays.length > 0 && <Strays trace={trace} />}
        </Dialog>
      )}
    </>
  );
}

function Strays({ trace: { run, notInSnapshot, ownCallsOnly } }: { trace: Trace }): ReactNode {
  return (
    <Section
      flush
      title="Named, but not in the snapshot"
      description={`The run never had these, so they do not count as selected.${ownCallsOnly ? "" : " Open one to see why."}`}
    >
      <DataTable
        label="Not in the snapshot"
        columns={COLUMNS}
        rows={notInSnapshot}
        rowKey={({ id, version }) => `${version} ${id}`}
        rowHref={
          ownCallsOnly ? undefined : ({ id }) => urlOf(runHref(run.id), { query: { why: id } })
        }
      />
    </Section>
  );
}

function Eligible({ runId }: { runId: string }): ReactNode {
  const tools = useApiPages("GET /api/v1/runs/{id}/eligible", {
    params: { id: runId },
    query: { limit: 100 },
  });
  return <QueryTable<VersionRef> query={tools} empty={NONE} {...TABLE} />;
}
