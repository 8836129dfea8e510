import {
  isContainer,
  isJsonObject,
  isSameJson,
  type Json,
  type JsonObject,
  parseJson,
  spelledBy,
  stringifyJson,
} from "@/lib/platform/json";
import { isWithinDepth } from "../within-depth";
import { type Packed, type PackedBlock, packBlock, unpackBlock } from "./packed";

/** One block of a result. */
export interface Part {
  /** As it is sent if it is sent whole. */
  block: PackedBlock;
  kind: "json" | "text" | "bytes";
  /** What can be cut of it: its JSON or its text. Of an image and the like, null. */
  value: Json;
  /** The block with less of that value. */
  holding(value: Json): PackedBlock;
}

export interface Parts {
  parts: Part[];
  /** What a projection sees, if the result has any JSON. */
  json?: Json;
}

export function jsonPart(value: Json, text: string = stringifyJson(value)): Part {
  return { block: text, kind: "json", value, holding: (less) => stringifyJson(less) };
}

function partOf(block: PackedBlock): Part {
  const whole = unpackBlock(block);
  const { type, text, resource } = whole;
  const textPart = (value: string, holder: (less: Json) => JsonObject): Part => ({
    block,
    kind: "text",
    value,
    holding: (less) => packBlock(holder(less)),
  });
  if (type === "text" && typeof text === "string") {
    const value = /^\s*[[{"]/.test(text) ? (spelledBy(text) as Json | undefined) : undefined;
    if (value !== undefined && isWithinDepth(value)) return { ...jsonPart(value, text), block };
    return textPart(text, (less) => ({ ...whole, text: less }));
  }
  if (isJsonObject(resource) && typeof resource.text === "string") {
    return textPart(resource.text, (less) => ({ ...whole, resource: { ...resource, text: less } }));
  }
  return { block, kind: "bytes", value: null, holding: () => block };
}

function says({ kind, value }: Part, what: Json): boolean {
  if (kind === "bytes") return false;
  return (
    isSameJson(value, what) ||
    (kind === "text" && !isContainer(what) && value === stringifyJson(what))
  );
}

/**
 * Structured content once, as text. Servers repeat it as text in several ways: whole, less a wrapper
 * such as `{"result": …}`, or a block to each item of a list.
 */
function withStructure(parts: Part[], text: string): Parts {
  const json =
    parts.find(({ kind, block }) => kind === "json" && block === text)?.value ??
    (parseJson(text) as Json);
  const [only, ...others] = isJsonObject(json) ? Object.values(json) : [];
  const inner = only !== undefined && others.length === 0 ? only : json;
  if (parts.some((part) => says(part, json) || (typeof inner === "string" && says(part, inner)))) {
    return { parts, json };
  }
  const texts = parts.filter(({ kind }) => kind !== "bytes");
  const isByItem =
    Array.isArray(inner) &&
    inner.length === texts.length &&
    texts.every((part, at) => says(part, inner[at] as Json));
  const rest = parts.filter((part) => (isByItem ? part.kind === "bytes" : !says(part, inner)));
  return { parts: [jsonPart(json, text), ...rest], json };
}

export function partsOf({ content, structured }: Packed): Parts {
  const parts = content.map(partOf);
  if (structured !== undefined) return withStructure(parts, structured);
  const values = parts.flatMap(({ kind, value }) => (kind === "json" ? [value] : []));
  return { parts, json: values.length > 1 ? values : values[0] };
}
