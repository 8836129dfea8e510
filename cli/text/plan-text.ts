import type { PlannedChange } from "@/lib/api/contracts/config";
import { isJsonObject } from "@/lib/platform/json";
import { counted, oneLine } from "../output";

type Field = PlannedChange["fields"][number];

const SIGNS = { add: "+", change: "~", remove: "-" };
const WIDTH = 100;

/** Prose is cut short. A rule or a list of tools never is, since its end matters as much. */
function shown(field: string, value: unknown): string {
  const text = JSON.stringify(value) ?? "(none)";
  return /^(card|description|system_prompt|overlay\.description)\b/.test(field)
    ? oneLine(text, WIDTH)
    : text;
}

function listDifference(before: unknown[], after: unknown[]): string[] {
  const [was = [], will = []] = [before, after].map((list) =>
    list.map((one) => JSON.stringify(one)),
  );
  const only = (sign: string, list: string[], other: Set<string>): string[] =>
    list.filter((one) => !other.has(one)).map((one) => `${sign}${one}`);
  return [...only("+", will, new Set(was)), ...only("-", was, new Set(will))];
}

/** Goes down to what differs, which a value cut to one line might not show. */
function fieldLines(field: string, before: unknown, after: unknown): string[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (isJsonObject(before) && isJsonObject(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      fieldLines(`${field}.${key}`, before[key], after[key]),
    );
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    return [`${field}: ${listDifference(before, after).join(" ") || "reordered"}`];
  }
  const [was, will] = [shown(field, before), shown(field, after)];
  return [`${field}: ${was === will ? "changed" : `${was} → ${will}`}`];
}

/** An overlay holds both prose and guards, so each of its parts has a line. */
function partsOf(whole: Field): Field[] {
  if (whole.field !== "overlay") return [whole];
  const [before, after] = [whole.before, whole.after].map((one) => (isJsonObject(one) ? one : {}));
  const parts = Object.keys({ ...before, ...after }).map((key) => ({
    field: `overlay.${key}`,
    before: before?.[key],
    after: after?.[key],
  }));
  return parts.length > 0 ? parts : [whole];
}

function changeLines({ action, kind, name, fields }: PlannedChange): string[] {
  const details = fields.flatMap(partsOf).flatMap(({ field, before, after, hidden }) => {
    if (action === "change") return hidden ? `${field}: changed` : fieldLines(field, before, after);
    // Of a source or agent that goes there is no more to say. Tools stay, and lose these.
    const liftsGuards = kind === "tool" || kind === "policy";
    if (action === "remove") return liftsGuards ? `${field}: ${shown(field, before)}` : [];
    return hidden ? `${field}: (not shown)` : `${field}: ${shown(field, after)}`;
  });
  const subject = kind === "tool" ? "settings of" : kind;
  return [`${SIGNS[action]} ${subject} ${name}`, ...details.map((line) => `    ${line}`)];
}

export function planText({
  applied,
  changes,
}: {
  applied: boolean;
  changes: PlannedChange[];
}): string {
  if (changes.length === 0) return "Nothing to change.";
  const total = counted(changes.length, "change");
  const summary = applied ? `Applied ${total}.` : `Dry run: ${total} to apply.`;
  return [...changes.flatMap(changeLines), "", summary].join("\n");
}
