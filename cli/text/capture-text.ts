import { stringifyJson } from "@/lib/platform/json";
import type { AnyDetail, TraceEvent } from "@/lib/traces/event";
import { resultText } from "./result-text";

const NOTES = {
  shown: "captured, see below",
  kept: "captured",
  expired: "its capture has expired",
  removed: "its capture was removed",
};

export function captureNote({ capture, detail }: TraceEvent): string | undefined {
  const { captureId, captureLost }: AnyDetail = detail;
  if (captureLost) return "could not be captured";
  return captureId && NOTES[capture?.status ?? "kept"];
}

function part(label: string, text: string, cut?: { bytes: number }): string {
  const heading = cut ? `${label} (cut, from ${cut.bytes} bytes)` : label;
  return `${heading}\n${text.replace(/^/gm, "  ")}`;
}

/** A paragraph for each capture whose values came, and a word on those whose did not. */
export function capturesText(events: TraceEvent[]): string[] {
  const shown = events.flatMap(({ at, toolId, outcome, capture }) => {
    if (capture?.status !== "shown") return [];
    const { argumentsCut, pinned = [], result, resultCut, error } = capture;
    const args = argumentsCut?.start ?? stringifyJson(capture.arguments, 2);
    const parts = [
      `${at.slice(11, 23)}  ${toolId}  ${outcome}`,
      part(
        pinned.length > 0 ? `Arguments, with ${pinned.join(", ")} pinned` : "Arguments",
        args,
        argumentsCut,
      ),
      result && part("Result", resultText(result), resultCut),
      error && part("Error", error.message),
    ];
    return parts.filter(Boolean).join("\n");
  });
  if (!events.some(({ capture }) => capture?.status === "kept")) return shown;
  const more =
    shown.length > 0
      ? "The other captures did not fit in one reply. The console shows each by itself."
      : "--captures prints what was captured, and the audit log records that.";
  return [...shown, more];
}
