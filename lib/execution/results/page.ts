// Pages lose nothing: each is valid JSON in the result's shape, and together they have every value once.
import { isContainer, type Json } from "@/lib/platform/json";
import { bytesAround, jsonBytes } from "@/lib/platform/json-size";
import type { PackedBlock } from "./packed";
import type { Part } from "./parts";
import {
  blocksOf,
  extentOf,
  type Kept,
  type Key,
  like,
  type Member,
  membersOf,
  rootOf,
  startOfText,
} from "./tree";

export interface Page {
  content: PackedBlock[];
  /** The position at which the next page begins, if there is one. */
  next?: number;
  /** The innermost values that it has only the end, or only the start, of. */
  startsIn?: Key[];
  endsIn?: Key[];
}

export function pageOf(parts: Part[], from: number, budget: number): Page {
  const page: Omit<Page, "content"> = {};
  let [position, room, isEmpty] = [0, budget, true];

  function taken<Value>(value: Value, bytes: number, extent: number): Value {
    [position, room, isEmpty] = [position + extent, room - bytes, false];
    return value;
  }

  function takeText({ value, bytes }: Member, text: string, path: Key[]): Json | undefined {
    const rest = text.slice(Math.max(from - position, 0));
    const around = bytes - jsonBytes(value);
    // However small the budget, a page gets on.
    const start = startOfText(rest, Math.max(room - around, isEmpty ? 32 : 0));
    if (!start && rest) return undefined;
    position += text.length - rest.length;
    taken(start, around + jsonBytes(start), text ? start.length : 1);
    if (start.length < rest.length) Object.assign(page, { next: position, endsIn: path });
    return start;
  }

  /** Undefined if none of it is on this page. What would fit on a page of its own is not divided. */
  function take(member: Member, path: Key[], followsItem: boolean): Json | undefined {
    const { value, bytes } = member;
    const isBegun = position < from;
    if (isBegun) page.startsIn = path;
    else if (bytes <= room) return taken(value, bytes, extentOf(value));
    else if (!isEmpty && (followsItem || bytes <= budget)) return undefined;
    if (typeof value === "string") return takeText(member, value, path);
    if (!isContainer(value) || bytes <= 2) return isEmpty ? taken(value, bytes, 1) : undefined;
    room -= 1;
    const kept = takeMembers(membersOf(value), path, Array.isArray(value));
    if (kept.length === 0) return undefined;
    if (page.next !== undefined) page.endsIn ??= path;
    return like(value, kept);
  }

  function takeMembers(members: Iterable<Member>, path: Key[], areItems: boolean): Kept {
    const kept: Kept = [];
    for (const member of members) {
      const { key, part } = member;
      const extent = extentOf(member.value);
      if (position + extent <= from) {
        position += extent;
        continue;
      }
      room -= bytesAround(key);
      const value = take(member, part ? [] : [...path, key], areItems && kept.length > 0);
      if (value === undefined) page.next ??= position;
      else kept.push([key, value]);
      if (page.next !== undefined) break;
    }
    return kept;
  }

  return { content: blocksOf(parts, takeMembers(rootOf(parts), [], false)), ...page };
}
