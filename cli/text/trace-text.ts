import type { Exclusion } from "@/lib/access/eligibility";
import type { Trace } from "@/lib/runs/read-trace";
import type { AnyDetail, TraceEvent, VersionRef } from "@/lib/traces/event";
import { counted, oneLine, table } from "../output";

const WIDTH = 90;

function versions(refs: VersionRef[]): string {
  return refs.map(({ id, version }) => `${id} v${version}`).join(", ") || "none";
}

function exclusionText({ reason, conditions = [] }: Exclusion): string {
  const unmet = conditions.map(({ field, needs, expected, actual }) =>
    needs === "true"
      ? expected.join()
      : `${field} needs ${needs.replace("_", " ")} [${expected}] and has [${actual}]`,
  );
  return [reason, ...unmet].join(": ");
}

function subjectOf({ query, toolId, version, failed, detail }: TraceEvent): string {
  const { exclusions = [], reason, unavailable }: AnyDetail = detail;
  const down = unavailable ? `  unavailable: ${versions(unavailable)}` : "";
  if (query !== undefined) return JSON.stringify(oneLine(query, WIDTH)) + down;
  const tool = [toolId, version && `v${version}`].filter(Boolean).join(" ");
  const why = failed ? exclusions.map(exclusionText).join("; ") || reason : undefined;
  return why ? `${tool}  ${why}` : tool;
}

function eventRow(event: TraceEvent): string[] {
  const { at, stage, outcome, failed, durationMs } = event;
  const took = `${Math.round(durationMs)} ms`;
  return [at.slice(11, 23), stage, failed ? `✗ ${outcome}` : outcome, took, subjectOf(event)];
}

export function traceText({
  run,
  eligible,
  candidates,
  selected,
  executed,
  events,
}: Trace): string {
  const summary = table([
    ["Run", `${run.id}, started ${run.createdAt}`],
    ["User", `${run.principal.userId} of ${run.principal.tenantId}`],
    ...(run.agent ? [["Agent", run.agent]] : []),
    ["Eligible", counted(eligible.count, "tool")],
    ["Candidates", versions(candidates)],
    ["Selected", versions(selected)],
    ["Executed", versions(executed)],
  ]);
  const heading = ["TIME (UTC)", "STAGE", "OUTCOME", "TOOK", "SUBJECT"];
  return `${summary}\n\n${table([heading, ...events.map(eventRow)])}`;
}
