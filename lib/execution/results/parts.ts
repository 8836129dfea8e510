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
import { keysIn } from "@/lib/platform/json-size";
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
  /** The parts that say something besides. */
  others: Part[];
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

function says({ kind, value, block }: Part, what: Json): boolean {
  if (kind === "bytes") return false;
  if (typeof what === "string" && unpackBlock(block).text === what) return true;
  const isScalarAsText = kind === "text" && !isContainer(what) && value === stringifyJson(what);
  return isScalarAsText || isSameJson(value, what);
}

function fromBlocks(parts: Part[]): Parts {
  const values = parts.flatMap(({ kind, value }) => (kind === "json" ? [value] : []));
  const [only, ...more] = parts;
  if (values.length === 0 && only?.kind === "text" && more.length === 0) {
    const scalar = spelledBy(String(only.value)) as Json | undefined;
    if (scalar !== undefined && !isContainer(scalar)) return { parts, json: scalar, others: [] };
  }
  const others = parts.filter(({ kind }) => kind !== "json");
  return { parts, json: values.length > 1 ? values : values[0], others };
}

/**
 * Structured content once, as text. Servers repeat it in several ways: whole, less a wrapper such as
 * `{"result": …}`, a block to each item of a list, or as a copy of the blocks themselves.
 */
function withStructure(parts: Part[], text: string): Parts {
  const json =
    parts.find(({ kind, block }) => kind === "json" && block === text)?.value ??
    (parseJson(text) as Json);
  const whole = parts.find((part) => says(part, json));
  if (whole) return { parts, json, others: parts.filter((part) => part !== whole) };

  const keys = isJsonObject(json) ? keysIn(json) : [];
  const inner = keys.length === 1 ? ((json as JsonObject)[keys[0] as string] as Json) : json;
  const items = Array.isArray(inner) ? inner : [inner];
  const isCopy =
    items.length === parts.length &&
    parts.every(({ block }, at) => isSameJson(unpackBlock(block), items[at]));
  if (isCopy || (typeof inner === "string" && parts.some((part) => says(part, inner)))) {
    const shown = fromBlocks(parts);
    if (shown.json !== undefined) return shown;
    return { parts, json, others: parts.filter((part) => !isCopy && !says(part, inner)) };
  }

  const texts = parts.filter(({ kind }) => kind !== "bytes");
  const isByItem =
    items.length === texts.length && texts.every((part, at) => says(part, items[at] as Json));
  const others = parts.filter((part) => (isByItem ? part.kind === "bytes" : !says(part, inner)));
  return { parts: [jsonPart(json, text), ...others], json, others };
}

export function partsOf({ content, structured }: Packed): Parts {
  const parts = content.map(partOf);
  return structured === undefined ? fromBlocks(parts) : withStructure(parts, structured);
}
