import type { Exclusion } from "@/lib/access/eligibility";
import { shortfallOf, wordAskers, wordExclusion } from "@/lib/access/exclusion-words";
import { GAP_WORDS, type UsedConnection } from "@/lib/catalog/connection-view";
import type { Trace } from "@/lib/runs/read-trace";
import { answerCodes } from "@/lib/traces/answer-codes";
import type { AnyDetail, TraceEvent } from "@/lib/traces/event";
import { languageHint } from "@/lib/traces/language-hint";
import { lookedUpBy } from "@/lib/traces/look-up";
import { counted, oneLine, table } from "../output";
import { captureNote, capturesText } from "./capture-text";

const WIDTH = 90;

function versions(refs: Trace["notInSnapshot"]): string {
  const named = refs.map(({ id, version }) => oneLine(version ? `${id} v${version}` : id));
  return named.join(", ") || "none";
}

function exclusionText(exclusion: Exclusion): string {
  const { title, conditions } = wordExclusion(exclusion);
  return [title, ...conditions.map(shortfallOf)].join(". ");
}

function connectionText({ tenantId, userId, credential, baseUrl }: UsedConnection): string {
  const owner = userId === undefined ? tenantId : `${userId} of ${tenantId}`;
  return `as ${owner} (${credential})${baseUrl ? ` at ${baseUrl}` : ""}`;
}

function paths(label: string, list: string[] | undefined): string | undefined {
  return list && `${label}: ${oneLine(list.join(", "), WIDTH)}`;
}

function argumentNotes(detail: AnyDetail): (string | false | undefined)[] {
  const { pinned, unnamed, failedPin, schemaSent, suggested } = detail;
  return [
    paths("pinned", pinned),
    paths("not in the schema", unnamed),
    failedPin && `the pin of ${oneLine(failedPin)} failed`,
    schemaSent && "schema sent",
    suggested && `suggested ${oneLine(suggested)}`,
  ];
}

function resultText(detail: AnyDetail): string {
  const { resultTokens, sentTokens: sent = resultTokens, shortened, projectedBy } = detail;
  const { attempted, resultId } = detail;
  const of = sent !== undefined && resultTokens && sent < resultTokens ? ` of ${resultTokens}` : "";
  return [
    attempted === "read" && `read of ${oneLine(resultId ?? "a result")}`,
    sent !== undefined && `${sent}${of} tokens`,
    projectedBy && `projected by the ${projectedBy}`,
    shortened && "shortened",
    attempted !== "read" && resultId && `kept as ${resultId}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Those that some search gave with a schema, and those that were only ever one line. */
function candidateRows({ candidates, events }: Trace): string[][] {
  const given = events.flatMap(
    ({ stage, detail }) => (stage === "search" && detail.candidates) || [],
  );
  const withSchema = new Set(given.filter(({ brief }) => !brief).map(({ id }) => id));
  const brief = candidates.filter(({ id }) => !withSchema.has(id));
  return [
    ["Candidates", versions(candidates.filter(({ id }) => withSchema.has(id)))],
    ...(brief.length > 0 ? [["Brief candidates", versions(brief)]] : []),
  ];
}

function subjectOf(event: TraceEvent): string {
  const { query, toolId, version, failed, detail } = event;
  const {
    connection,
    connectionGap,
    exclusions = [],
    language,
    reason,
    unavailable,
    requested = "",
    suspended,
    unevaluated,
    askedBy,
  }: AnyDetail = detail;
  const tool = [toolId ?? oneLine(requested, WIDTH), version && `v${version}`].filter(Boolean);
  const causes = suspended ? [{ reason: "suspended" as const }] : exclusions;
  const gap = connectionGap && GAP_WORDS[connectionGap];
  return [
    query === undefined ? tool.join(" ") : JSON.stringify(oneLine(query, WIDTH)),
    lookedUpBy(event) && "schema look-up",
    answerCodes(detail),
    ...argumentNotes(detail),
    resultText(detail),
    captureNote(event),
    unavailable && `unavailable: ${versions(unavailable)}`,
    language && languageHint(language),
    askedBy && `asked by ${wordAskers(askedBy)}`,
    unevaluated && shortfallOf(unevaluated),
    connection && connectionText(connection),
    failed && [...causes.map(exclusionText), reason ?? gap].filter(Boolean).join("; "),
  ]
    .filter(Boolean)
    .join("  ");
}

function eventRow(event: TraceEvent): string[] {
  const { at, stage, outcome, failed, durationMs } = event;
  const took = `${Math.round(durationMs)} ms`;
  return [at.slice(11, 23), stage, failed ? `✗ ${outcome}` : outcome, took, subjectOf(event)];
}

export function traceText(trace: Trace): string {
  const { run, eligible, selected, executed, notInSnapshot = [], events } = trace;
  const limits = Object.entries(run.limits ?? {}).map(([name, most]) => `${name}=${most}`);
  const summary = table([
    ["Run", `${run.id}, started ${run.createdAt}`],
    ["User", `${run.principal.userId} of ${run.principal.tenantId}`],
    ...(run.agent ? [["Agent", run.agent]] : []),
    ...(limits.length > 0 ? [["Limits", limits.join(", ")]] : []),
    ["Eligible", counted(eligible.count, "tool")],
    ...candidateRows(trace),
    ["Selected", versions(selected)],
    ...(notInSnapshot.length > 0 ? [["Not in snapshot", versions(notInSnapshot)]] : []),
    ["Executed", versions(executed)],
  ]);
  const heading = ["TIME (UTC)", "STAGE", "OUTCOME", "TOOK", "SUBJECT"];
  return [summary, table([heading, ...events.map(eventRow)]), ...capturesText(events)].join("\n\n");
}
