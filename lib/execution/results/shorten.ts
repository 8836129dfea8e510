// The first view of a result that is over its budget: its whole shape, with the start of what is long.
import { isContainer, type Json } from "@/lib/platform/json";
import { bytesAround, jsonBytes } from "@/lib/platform/json-size";
import type { PackedBlock } from "./packed";
import type { Part } from "./parts";
import {
  blocksOf,
  countOf,
  extentOf,
  type Kept,
  type Key,
  like,
  type Member,
  membersOf,
  rootOf,
  startOfText,
} from "./tree";

/** Something that was left out. */
export interface Cut {
  /** Within its part. */
  path: Key[];
  unit: "item" | "key" | "character" | "block" | "image";
  left: number;
  total: number;
  position: number;
}

export interface Shortened {
  content: PackedBlock[];
  /** In the order in which they would have stood. */
  cuts: Cut[];
}

/** Less of a value says nothing, so the last keys go instead. */
const LEAST_BYTES = 100;
const ELLIPSIS = "…";

/** The most bytes that each member may have, so that small ones stay whole and large ones share alike. */
function levelOf(members: Member[], room: number): number {
  let left = members.reduce((rest, { key }) => rest - bytesAround(key), room);
  const sizes = members.map(({ bytes }) => bytes).sort((a, b) => a - b);
  for (const [at, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return Math.max(share, Math.min(LEAST_BYTES, room));
    left -= size;
  }
  return room;
}

export function shorten(parts: Part[], budget: number): Shortened {
  const cuts: Cut[] = [];

  function lessOf(
    { value, bytes, part }: Member,
    room: number,
    path: Key[],
    position: number,
  ): Json {
    if (bytes <= room) return value;
    if (typeof value === "string") {
      const mark = part?.kind === "text" ? "" : ELLIPSIS;
      const around = part ? bytes - jsonBytes(value) : 0;
      const start = startOfText(value, room - around - Buffer.byteLength(mark));
      const [left, total] = [value.length - start.length, value.length];
      if (left === 0) return value;
      cuts.push({ path, unit: "character", left, total, position: position + start.length });
      return start + mark;
    }
    if (!isContainer(value)) return value;
    // A member takes at least two bytes, so one of these will not fit if there are more.
    const members = [...membersOf(value, Math.max(room, 0) / 2 + 1)];
    const unit = Array.isArray(value) ? "item" : "key";
    return like(value, keep(members, room - 1, { path, unit, total: countOf(value), position }));
  }

  /** The items of a list are whole, unless not even the first would fit. */
  function keep(members: Member[], room: number, whole: Omit<Cut, "left">): Kept {
    const { path, unit, total } = whole;
    const level = unit === "item" ? room - 1 : levelOf(members, room);
    const kept: Kept = [];
    let [left, position] = [room, whole.position];
    for (const member of members) {
      const { key, bytes, part } = member;
      const cutsBefore = cuts.length;
      const isWhole = part?.kind === "bytes" || (unit === "item" && kept.length > 0);
      const share = Math.min(level, left - bytesAround(key));
      const isTooSmall = bytes > share && (isWhole || share < Math.min(LEAST_BYTES, room) / 2);
      if (isTooSmall && part?.kind === "bytes") {
        const what = typeof part.block !== "string" && part.block.isImage ? "image" : unit;
        cuts.push({ path, unit: what, left: 1, total, position: position++ });
        continue;
      }
      const value = isTooSmall ? null : lessOf(member, share, part ? [] : [...path, key], position);
      const spent = bytesAround(key) + bytes - jsonBytes(member.value) + jsonBytes(value);
      if (isTooSmall || spent > left) {
        cuts.length = cutsBefore;
        cuts.push({
          path,
          unit,
          left: total - (part ? Number(key) : kept.length),
          total,
          position,
        });
        break;
      }
      kept.push([key, value]);
      left -= spent;
      position += extentOf(member.value);
    }
    return kept;
  }

  const kept = keep(rootOf(parts), budget, {
    path: [],
    unit: "block",
    total: parts.length,
    position: 0,
  });
  return { content: blocksOf(parts, kept), cuts };
}
