import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import type { ToolResult } from "@/lib/sources/backend";

/** A block of plain text, or any other as JSON text. */
export type PackedBlock = string | { json: string; isImage?: true };

/** A result as strings, which pass to a thread quickly and lose no digit. It is stored like this too. */
export interface Packed {
  content: PackedBlock[];
  structured?: string;
}

/** JSON takes more tokens than prose, and other scripts more than Latin, so this counts bytes. */
export const BYTES_PER_TOKEN = 3;
/** A model pays for an image by its pixels, and providers scale it down to about this. */
const IMAGE_BYTES = 1500 * BYTES_PER_TOKEN;

const IMAGE_BYTES_PER_BYTE = 12;

export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

export function packBlock(block: JsonObject): PackedBlock {
  const { type, text, ...more } = block;
  if (type === "text" && typeof text === "string" && Object.keys(more).length === 0) return text;
  return { json: stringifyJson(block), ...(type === "image" && { isImage: true }) };
}

export function unpackBlock(block: PackedBlock): JsonObject {
  return typeof block === "string"
    ? { type: "text", text: block }
    : (parseJson(block.json) as JsonObject);
}

export function pack({ content, structuredContent }: ToolResult): Packed {
  const structured =
    structuredContent === undefined ? undefined : stringifyJson(structuredContent as Json);
  return { content: content.map(packBlock), structured };
}

/** What these blocks cost a model. */
export function bytesOf(content: PackedBlock[]): number {
  return content.reduce<number>((sum, block) => {
    if (typeof block === "string") return sum + Buffer.byteLength(block);
    const bytes = Buffer.byteLength(block.json);
    return (
      sum + (block.isImage ? Math.min(Math.ceil(bytes / IMAGE_BYTES_PER_BYTE), IMAGE_BYTES) : bytes)
    );
  }, 0);
}

/** What is sent of a result. */
export interface Sent {
  content: PackedBlock[];
  note?: string;
}

export function bytesSent({ content, note = "" }: Sent): number {
  return bytesOf(content) + bytesOf([note]);
}

/** The note is marked, so that a program can tell it from the backend's text. */
export function toResult({ content, note }: Sent): ToolResult {
  const blocks = content.map(unpackBlock);
  if (note) blocks.push({ type: "text", text: note, _meta: { "toolcrib/note": true } });
  return { content: blocks };
}
