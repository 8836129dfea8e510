import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@/lib/client/json";
import { UNSEEN } from "@/lib/platform/text";

/** A line break shows as one. It captures, for `split`. */
export const MARKED = new RegExp(`((?!\\n)${UNSEEN.source})`, "u");

export interface Leaf {
  path: string;
  /** A string is in quotes and otherwise as it is, so that it reads as its receiver will read it. */
  text: string;
}

/** No two places get one path, whatever their keys hold. */
function stepTo(path: string, key: string | number): string {
  if (typeof key === "number" || !/^[\w-]+$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  return path ? `${path}.${key}` : key;
}

function leavesAt(path: string, value: Json): Leaf[] {
  if (typeof value === "string") return [{ path, text: `"${value}"` }];
  const members = isJsonObject(value) ? Object.entries(value) : [];
  const inside = Array.isArray(value) ? [...value.entries()] : members;
  if (inside.length === 0) return [{ path, text: stringifyJson(value) }];
  return inside.flatMap(([key, inner]) => leavesAt(stepTo(path, key), inner));
}

export function leavesOf(value: JsonObject): Leaf[] {
  return Object.keys(value).length === 0 ? [] : leavesAt("", value);
}

export function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
