import { isUtf8 } from "node:buffer";
import { isJsonObject, type JsonObject, parseJson } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import type { ToolResult } from "@/lib/sources/backend";
import { headerOf, type Reply } from "@/lib/sources/http/exchange";
import {
  charsetOf,
  essenceOf,
  isBinaryType,
  isJsonSequenceType,
  isJsonType,
  isTextType,
} from "../media-type";

/** The types that models take as images. */
const IMAGE_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);

/** `uri` names a binary answer, and must hold no credential. */
export function readBody(reply: Reply, uri: string, textOnly: boolean): ToolResult {
  const text = textOf(reply);
  if (text === undefined) return { content: [bytesBlock(reply, uri)] };
  const isJson = isJsonType(headerOf(reply, "content-type"));
  const structuredContent = isJson && !textOnly ? parseObject(text) : undefined;
  return { content: [{ type: "text", text }], ...(structuredContent && { structuredContent }) };
}

/** Nothing unless the body is text and every byte of it decodes. */
export function textOf(reply: Reply): string | undefined {
  const type = headerOf(reply, "content-type");
  const charset = charsetOf(type);
  if (isTextType(type) || isJsonSequenceType(type)) return decodeText(reply.body, charset);
  // Servers add a charset to anything, so for a type we do not know it is only a hint. It is taken
  // where the text is the very bytes, which rules out a byte order mark.
  if ((type && !charset) || isBinaryType(type) || !isUtf8(reply.body)) return undefined;
  const text = decodeText(reply.body) ?? "";
  const lossless = Buffer.byteLength(text) === reply.body.length;
  return lossless && !/[^\P{Cc}\t\n\f\r]/u.test(text) ? text : undefined;
}

export function bytesBlock(reply: Reply, uri: string): JsonObject {
  const mimeType = essenceOf(headerOf(reply, "content-type")) || "application/octet-stream";
  const data = reply.body.toString("base64");
  return IMAGE_TYPES.has(mimeType)
    ? { type: "image", data, mimeType }
    : { type: "resource", resource: { uri, mimeType, blob: data } };
}

function parseObject(text: string): JsonObject | undefined {
  try {
    const value = parseJson(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
