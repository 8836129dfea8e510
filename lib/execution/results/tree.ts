// A result as one tree, whose root is the list of its parts, to be cut in the same way at any level.

import { isContainer, type Json } from "@/lib/platform/json";
import { jsonBytes, keysIn, measureBy } from "@/lib/platform/json-size";
import { cutText } from "@/lib/platform/text";
import { bytesOf, type PackedBlock } from "./packed";
import type { Part } from "./parts";

export type Key = string | number;

export interface Member {
  key: Key;
  value: Json;
  bytes: number;
  /** Set at the root. */
  part?: Part;
}

/** What is kept of a container's members, by their keys. */
export type Kept = [key: Key, value: Json][];

/**
 * Each scalar, and each character of a text, has a position in the order in which they are written.
 * This is how many a value has.
 */
export const extentOf = measureBy(
  (scalar) => (typeof scalar === "string" ? Math.max(scalar.length, 1) : 1),
  () => 0,
);

export function rootOf(parts: Part[]): Member[] {
  return parts.map((part, key) => {
    const { kind, value, block, holding } = part;
    const around = kind === "text" ? bytesOf([holding("")]) : 0;
    return {
      key,
      value,
      part,
      bytes: kind === "bytes" ? bytesOf([block]) : around + jsonBytes(value),
    };
  });
}

/** The first `most` of them. */
export function* membersOf(value: Json, most = Number.POSITIVE_INFINITY): Generator<Member> {
  if (!isContainer(value)) return;
  let count = 0;
  for (const key of Array.isArray(value) ? value.keys() : keysIn(value)) {
    if (count++ >= most) return;
    const member = (value as Record<Key, Json>)[key] as Json;
    yield { key, value: member, bytes: jsonBytes(member) };
  }
}

export function countOf(value: Json): number {
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  return isContainer(value) ? keysIn(value).length : 0;
}

/** A container of the same kind with these members. */
export function like(container: Json, kept: Kept): Json {
  return Array.isArray(container) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

export function blocksOf(parts: Part[], kept: Kept): PackedBlock[] {
  return kept.flatMap(([at, value]) => parts[at as number]?.holding(value) ?? []);
}

const graphemes = new Intl.Segmenter();
/** More than any character that people write is made of. */
const LONGEST_GRAPHEME = 64;

/** The start of a text that fits, up to a line's end, or else a space, or else a whole character. */
export function startOfText(text: string, room: number): string {
  let start = text.slice(0, Math.max(room, 0));
  for (let bytes = jsonBytes(start); bytes > room && start; bytes = jsonBytes(start)) {
    start = start.slice(0, Math.floor((start.length * room) / bytes));
  }
  if (start.length === text.length) return text;
  const line = start.lastIndexOf("\n") + 1;
  if (line > start.length / 2) return start.slice(0, line);
  const word = start.lastIndexOf(" ") + 1;
  if (word > start.length / 2) return start.slice(0, word);
  const from = Math.max(start.length - LONGEST_GRAPHEME, 0);
  const around = text.slice(from, start.length + LONGEST_GRAPHEME);
  const end = from + (graphemes.segment(around).containing(start.length - from)?.index ?? 0);
  return end > from ? text.slice(0, end) : cutText(text, start.length);
}
