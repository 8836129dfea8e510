// An offset counts the items of a result's main list, or the characters of its main text, as people
// and models expect. Where that cannot say where a page ends, it is a position, moved out of the way.
import { isJsonObject, type Json } from "@/lib/platform/json";
import type { Part } from "./parts";
import { extentOf, type Key, type Member, membersOf, rootOf } from "./tree";

export const FIRST_POSITION = 1_000_000_000;

/** What makes up most of a result. */
export interface Main {
  value: string | Json[];
  path: Key[];
  /** Its position. */
  start: number;
}

export function mainOf(parts: Part[]): Main | undefined {
  let members: Member[] = rootOf(parts);
  const path: Key[] = [];
  for (let start = 0; ; ) {
    const total = members.reduce((sum, { bytes }) => sum + bytes, 0);
    const at = members.findIndex(({ bytes }) => bytes * 2 > total);
    const { key = "", value = null, part } = members[at] ?? {};
    for (const before of members.slice(0, at)) start += extentOf(before.value);
    if (!part) path.push(key);
    if (typeof value === "string" || Array.isArray(value)) return { value, path, start };
    if (!isJsonObject(value)) return undefined;
    members = [...membersOf(value)];
  }
}

/** Undefined for a count where there is nothing to count. */
export function positionOf(main: Main | undefined, offset: number): number | undefined {
  if (offset === 0 || offset >= FIRST_POSITION) return Math.max(offset - FIRST_POSITION, 0);
  if (!main) return undefined;
  const { value, start } = main;
  if (typeof value === "string") return start + Math.min(offset, value.length);
  return value.slice(0, offset).reduce<number>((sum, item) => sum + extentOf(item), start);
}

/** How many items or characters of the main value lie before a position, if it is between two. */
export function countBefore(main: Main | undefined, position: number): number | undefined {
  if (!main) return undefined;
  const { value, start } = main;
  let left = position - start;
  if (typeof value === "string") return left >= 0 && left <= value.length ? left : undefined;
  let count = 0;
  while (left > 0 && count < value.length) left -= extentOf(value[count++] as Json);
  return left === 0 ? count : undefined;
}

/** Offsets only rise: after a position comes a position. */
export function offsetOf(main: Main | undefined, position: number, last = 0): number {
  if (position === 0) return 0;
  return (last < FIRST_POSITION && countBefore(main, position)) || FIRST_POSITION + position;
}
