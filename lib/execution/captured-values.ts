// What of a call fits in its capture.
import { CAPTURE_PART_KB } from "@/lib/catalog/capture-setting";
import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import { jsonBytes, roughSize } from "@/lib/platform/json-size";
import { cutText } from "@/lib/platform/text";
import type { ToolResult } from "@/lib/sources/backend";
import type { CapturedValues } from "@/lib/traces/captures/capture";

const PART_BYTES = CAPTURE_PART_KB * 1024;
const BLANKED = "[credential]";

/** The start of a text, in at most so many bytes once it is written as JSON. */
function startOf(text: string, bytes: number): string {
  let start = cutText(text, Math.max(bytes, 0));
  for (let size = jsonBytes(start); start && size > bytes; size = jsonBytes(start)) {
    start = cutText(start, Math.floor((start.length * bytes) / size));
  }
  return start;
}

export function capturedArguments(
  args: JsonObject,
): Pick<CapturedValues, "arguments" | "argumentsCut"> {
  const text = stringifyJson(args);
  const bytes = Buffer.byteLength(text);
  if (bytes <= PART_BYTES) return { arguments: args };
  return { argumentsCut: { bytes, start: startOf(text, PART_BYTES) } };
}

/** A backend may quote the request that it got, and the longest goes first as it may hold another. */
function blanker(secrets: string[]): (text: string) => string {
  const spellings = secrets.flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1);
    return [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)];
  });
  const sorted = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => sorted.reduce((rest, secret) => rest.replaceAll(secret, BLANKED), text);
}

function mapTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).map(([key, one]) => [change(key), mapTexts(one, change)]);
  return Object.fromEntries(members);
}

function withoutBinary(block: JsonObject): JsonObject {
  const holder = isJsonObject(block.resource) ? block.resource : block;
  const base64 = holder.blob ?? holder.data;
  if (typeof base64 !== "string") return block;
  const type = typeof holder.mimeType === "string" ? cutText(holder.mimeType, 100) : "binary data";
  return {
    type: "text",
    text: `(${Buffer.byteLength(base64, "base64")} bytes of ${type}, not kept)`,
  };
}

/** Structured content is counted only where no text says it, since it is slow to measure. */
function bytesOf({ content, structuredContent = null }: ToolResult): number {
  if (content.length === 0) return jsonBytes(structuredContent);
  return content.reduce<number>(
    (sum, block) =>
      sum + (typeof block.text === "string" ? Buffer.byteLength(block.text) : jsonBytes(block)),
    0,
  );
}

/** Reads no more of a large result than it keeps, but to say how large it was. */
export function capturedResult(
  whole: ToolResult,
  secrets: string[],
): Pick<CapturedValues, "result" | "resultCut"> {
  const blank = blanker(secrets);
  let room = PART_BYTES;
  function ifItFits<T extends Json>(value: T): T | undefined {
    if (roughSize(value, room) > room) return undefined;
    const blanked = mapTexts(value, blank) as T;
    const bytes = jsonBytes(blanked);
    if (bytes > room) return undefined;
    room -= bytes;
    return blanked;
  }
  const content: JsonObject[] = [];
  function cutAt(value: Json): ReturnType<typeof capturedResult> {
    const text = isJsonObject(value) && typeof value.text === "string" && value.text;
    // Blanked before it is cut, or the start of a credential could be left at its end.
    const start = startOf(blank(cutText(text || stringifyJson(value), 2 * PART_BYTES)), room);
    if (start) content.push({ type: "text", text: start });
    return { result: { content }, resultCut: { bytes: bytesOf(whole) } };
  }

  for (const block of whole.content) {
    const kept = ifItFits(withoutBinary(block));
    if (!kept) return cutAt(block);
    content.push(kept);
  }
  if (whole.structuredContent === undefined) return { result: { content } };
  const structuredContent = ifItFits(whole.structuredContent);
  if (structuredContent !== undefined) return { result: { content, structuredContent } };
  const bytes = PART_BYTES - room + jsonBytes(whole.structuredContent);
  return { ...cutAt(whole.structuredContent), resultCut: { bytes } };
}
