import { activeVersionOf, type Mirror } from "@/lib/catalog/mirror";
import { type SlotSet, slotSetOf } from "@/lib/catalog/slot-set";
import type { Platform } from "@/lib/platform/platform";
import { discoveryState } from "./state";

/** The active version of every tool, whoever may use it: what an operator's questions range over. */
export function activeSlots(ctx: Platform, mirror: Mirror): SlotSet {
  const last = discoveryState(ctx).activeSlots;
  if (!last.slots || last.toolsEpoch !== mirror.toolsEpoch) {
    const active = [...mirror.tools.values()].flatMap((tool) => activeVersionOf(tool) ?? []);
    last.slots = slotSetOf(active, mirror);
    last.toolsEpoch = mirror.toolsEpoch;
  }
  return last.slots;
}
