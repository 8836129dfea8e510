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
/** Providers scale an image down to about this, whatever its bytes. */
const IMAGE_BYTES = 1500 * BYTES_PER_TOKEN;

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
    return sum + (block.isImage ? Math.min(bytes, IMAGE_BYTES) : bytes);
  }, 0);
}
