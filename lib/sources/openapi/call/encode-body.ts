import { randomUUID } from "node:crypto";
import { unescape as unescapeUri } from "node:querystring";
import { isContainer, isJsonObject, type Json, stringifyJson } from "@/lib/platform/json";
import { spend } from "@/lib/platform/steps";
import { charsetOf, essenceOf, isBinaryType, isJsonType } from "../media-type";
import type { BodyPlacement, FieldEncoding, Serialization } from "../placement";
import {
  joinPairs,
  type Pair,
  queryPairs,
  scalarText,
  serializePairs,
  verbatim,
} from "./serialize";
import { Unwritable } from "./unsendable";

type Form = Pick<BodyPlacement, "fields" | "untyped">;
type Field = { name: string; value: Json; encoding: FieldEncoding };
type Part = { name: string; content: string | Buffer; contentType?: string; filename?: string };

const OCTET_STREAM = "application/octet-stream";
const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)?(;[^,]{0,1000})?;base64,/i;

export function encodeBody(
  value: Json,
  placement: BodyPlacement,
): { contentType: string; body: string | Buffer } {
  if (placement.format === "multipart") {
    return encodeMultipart(fieldsOf(value, placement).flatMap(partsOf));
  }
  const { mediaType } = placement;
  const body = contentOf(value, placement);
  if (typeof body !== "string") return { contentType: mediaType, body };
  return { contentType: withTrueCharset(mediaType, value), body: wellFormed(body) };
}

function contentOf(value: Json, placement: BodyPlacement): string | Buffer {
  switch (placement.format) {
    case "json":
      return stringifyJson(value);
    case "sequence": {
      const start = essenceOf(placement.mediaType).endsWith("json-seq") ? "\x1e" : "";
      const items = Array.isArray(value) ? value : [value];
      return items.map((item) => `${start}${stringifyJson(item)}\n`).join("");
    }
    case "form":
      return joinPairs(formPairs(value, placement));
    case "bytes":
      return readFileArgument(scalarText(value)).content;
    default:
      return scalarText(value);
  }
}

/** Text goes as UTF-8. Under another declared charset, the API would read other characters. */
function withTrueCharset(mediaType: string, value: Json): string {
  const charset = charsetOf(mediaType);
  if (!charset || /^utf-?8$/i.test(charset)) return mediaType;
  const readsTheSame = !/^utf/i.test(charset) && !/\P{ASCII}/u.test(scalarText(value));
  return readsTheSame ? mediaType : mediaType.replace(/(charset\s*=\s*["']?)[\w.:-]+/i, "$1utf-8");
}

/** UTF-8 has no bytes for half a surrogate pair, and would send U+FFFD in its place. */
function wellFormed(text: string): string {
  if (/\p{Cs}/u.test(text)) throw new Unwritable("is not well-formed Unicode");
  return text;
}

export function formPairs(value: Json, form: Form): Pair[] {
  return fieldsOf(value, form).flatMap((field) =>
    queryPairs(field.name, field.value, formSerialization(field)),
  );
}

function fieldsOf(body: Json, { fields = {}, untyped = {} }: Form): Field[] {
  if (!isJsonObject(body)) throw new Unwritable("must be an object, since it is sent as a form");
  return Object.entries(body)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => {
      const encoding = fields[name] ?? {};
      const items = [value].flat();
      const texts = items.filter((item) => typeof item === "string");
      const takesDataUrls =
        untyped[name] === "dataUrls" || isBinaryType(encoding.contentType ?? "");
      const areFiles =
        untyped[name] === "strings" || (takesDataUrls && texts.some((text) => DATA_URL.test(text)));
      const file = encoding.file || (areFiles && items.length > 0 && texts.length === items.length);
      return { name, value, encoding: { ...encoding, file } };
    });
}

/** With no style given, a list repeats its name and an object is JSON. */
function formSerialization({ value, encoding }: Field): Serialization {
  const asJson = isJsonType(encoding.contentType ?? "") && typeof value !== "string";
  const style = asJson || isJsonObject(value) ? "json" : "form";
  return encoding.serialization ?? { style, explode: true };
}

function partsOf({ name, value, encoding }: Field): Part[] {
  const { file, serialization, contentType } = encoding;
  if (file) {
    return [value].flat().map((item) => ({
      name,
      filename: name,
      contentType: contentType ?? OCTET_STREAM,
      ...readFileArgument(scalarText(item)),
    }));
  }
  if (serialization) {
    const pairs = serializePairs(name, value, serialization, verbatim);
    return pairs.map(([key, content]) => ({ name: key, content }));
  }
  return (isJsonType(contentType ?? "") ? [value] : [value].flat()).map((item) => ({
    name,
    content: scalarText(item),
    contentType:
      contentType ?? (isContainer(item) || item === null ? "application/json" : undefined),
  }));
}

/** JSON holds no bytes, so a file is its text, or a base64 data URL that may also name it. */
function readFileArgument(text: string): Omit<Part, "name"> {
  const [head, contentType, parameters = ""] = DATA_URL.exec(text) ?? [];
  if (head === undefined) return { content: text };
  const data = text.slice(head.length).replace(/\s/g, "").replace(/==?$/, "");
  // Node's decoder would stop at an early "=" and drop a last odd character, without a word.
  if (/[^\w+/-]/.test(data) || data.length % 4 === 1) {
    throw new Unwritable("holds a data URL that is not base64");
  }
  const filename = /;name=([^;]+)/.exec(parameters)?.[1];
  return {
    content: Buffer.from(data, "base64"),
    ...(contentType && { contentType }),
    ...(filename && { filename: unescapeUri(filename) }),
  };
}

function toBytes(piece: string | Buffer): Buffer {
  return typeof piece === "string" ? Buffer.from(wellFormed(piece)) : piece;
}

// FormData cannot give a part a content type without making it a file, which OpenAPI needs.
function encodeMultipart(parts: Part[]): { contentType: string; body: Buffer } {
  spend(parts.reduce((sum, { name }) => sum + name.length, 0));
  const boundary = `toolcrib-${randomUUID()}`;
  const quote = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
  const pieces = parts.flatMap(({ name, filename, contentType, content }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}`,
    filename === undefined ? "" : `; filename=${quote(filename)}`,
    contentType === undefined ? "" : `\r\nContent-Type: ${contentType}`,
    "\r\n\r\n",
    content,
    "\r\n",
  ]);
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    body: Buffer.concat([...pieces, `--${boundary}--\r\n`].map(toBytes)),
  };
}
