import { hasSlot, type SlotSet } from "@/lib/catalog/slot-set";
import { type Members, membersOf } from "../ranking/members";
import type { LiveIndex } from "./live-index";

/** Valid until the next `await`: after it, a card edit may have given a slot to another tool. */
export function membersNow(live: LiveIndex, set: SlotSet): Members {
  const cached = live.members.get(set);
  if (cached) return cached;
  const slots = new Uint32Array(live.entries.size);
  let count = 0;
  for (const { version, tool } of live.entries.values()) {
    if (hasSlot(set, version.slot)) slots[count++] = tool.slot;
  }
  const members = membersOf(live.index, slots.slice(0, count));
  live.members.set(set, members);
  return members;
}
