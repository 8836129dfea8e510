import type {
  Decided,
  DraftPage,
  Estimate,
  Imported,
  Job,
  Overview,
} from "@/lib/drafting/drafting";
import { progressOf, usageOf } from "@/lib/drafting/job-words";
import type { Replay } from "@/lib/replay/replay";
import { counted, oneLine, table } from "../output";

const SHOWN = 10;
const WIDTH = 96;

/** The first few lines, indented. */
function firstOf(lines: string[], total = lines.length): string[] {
  const more = total > SHOWN ? [`and ${total - SHOWN} more; --json lists them`] : [];
  return [...lines.slice(0, SHOWN), ...more].map((line) => `    ${oneLine(line)}`);
}

export function estimateText(estimate: Estimate): string {
  const { tools, model, dataset } = estimate;
  if (tools === 0) return "Nothing to draft.";
  const what = `${counted(tools, "tool")}${dataset ? ` for the dataset ${dataset}` : ""}`;
  return `${what}${model ? `, by ${model}` : ""}: about ${usageOf(estimate)}.`;
}

export function jobText(job: Job): string {
  const { status, reason, failures, failed, dataset, model, usage } = job;
  const failing = failures.map(({ toolId, reason }) => `${toolId}: ${reason}`);
  return [
    `${dataset ? `Dataset ${dataset}` : "Cards"}, by ${model}: ${status}. ${progressOf(job)}.`,
    ...(reason ? [`    ${oneLine(reason)}`] : []),
    ...firstOf(failing, failed),
    `Used ${usageOf(usage)}.`,
  ].join("\n");
}

export function overviewText(overview: Overview): string {
  const { model, tools, withCard, inSearch, toDraft, drafts, jobs } = overview;
  const counts = Object.entries(drafts).map(([status, count]) => `${count} ${status}`);
  const facts = table([
    ["Tools", `${tools}`],
    ["With an owner's card", `${withCard}`],
    ["With model-written phrases", `${inSearch}`],
    ["To draft", `${toDraft}`],
    ["Drafts", counts.join(", ")],
    ["Model", model ?? "none: set TOOLCRIB_DRAFT_MODEL on the server, or export and import"],
  ]);
  return [facts, ...Object.values(jobs).flatMap((job) => (job ? jobText(job) : []))].join("\n\n");
}

export function importedText(file: string, reply: Imported, isDryRun = false): string {
  const { imported, unchanged, skipped, trimmed, dataset } = reply;
  const notes = [...skipped, ...trimmed].map(
    ({ line, tool, reason }) => `line ${line}, ${tool}: ${reason}`,
  );
  const counts = Object.entries({ unchanged, skipped: skipped.length, trimmed: trimmed.length })
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `, ${count} ${label}`);
  const taken = `${counted(imported, dataset ? "case" : "draft")} ${isDryRun ? "to import" : "imported"}`;
  return [`${file}: ${taken}${counts.join("")}`, ...firstOf(notes)].join("\n");
}

export function draftsText(drafts: DraftPage["items"]): string {
  return drafts
    .flatMap(({ toolId, status, model, outdated, phrases }) => [
      `${toolId}  ${status}  written by ${oneLine(model)}${outdated ? "  (the tool has changed since)" : ""}`,
      ...phrases.map((phrase) => `    ${oneLine(phrase)}`),
    ])
    .join("\n");
}

export function decidedText(verb: string, { changed, skipped }: Decided): string {
  const reasons = skipped.map(({ toolId, reason }) => `${toolId}: ${reason}`);
  const rest = skipped.length > 0 ? `, and skipped ${skipped.length}` : "";
  return [`${verb} ${counted(changed, "draft")}${rest}.`, ...firstOf(reasons)].join("\n");
}

function answerLines(
  label: string,
  change: Replay["searches" | "cases"]["items"][number],
): string[] {
  const tools = (ids: string[]): string => oneLine(ids.join(", "), WIDTH) || "no relevant tool";
  return [
    `${label}  ${JSON.stringify(oneLine(change.query, WIDTH))}`,
    `    today:     ${tools(change.before)}`,
    `    accepted:  ${tools(change.after)}`,
  ];
}

export function replayText({ searches, cases }: Replay): string {
  if (searches.replayed + cases.replayed === 0) {
    return "There is nothing to replay yet. Search in a run, or store a dataset.";
  }
  const broken = cases.items.filter(({ change }) => change === "broken");
  const fixed = cases.items.filter(({ change }) => change === "fixed");
  const lines = [
    ...broken.flatMap((one) => answerLines(`Breaks in ${one.dataset}`, one)),
    ...fixed.slice(0, SHOWN).flatMap((one) => answerLines(`Fixes in ${one.dataset}`, one)),
    ...searches.items.slice(0, SHOWN).flatMap((one) => answerLines("Changes", one)),
  ];
  return [
    ...(lines.length > 0 ? [...lines, ""] : []),
    `Searches: ${searches.changed} of ${searches.replayed} answer differently.`,
    `Cases: ${cases.broken} broken and ${cases.fixed} fixed, of ${cases.replayed}.`,
    ...(Math.max(fixed.length, searches.changed) > SHOWN ? ["--json lists more of them."] : []),
    ...(searches.complete && cases.complete ? [] : ["This is a sample of them."]),
  ].join("\n");
}
