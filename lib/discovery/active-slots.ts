import { activeVersionOf, type Mirror, type ToolRecord } from "@/lib/catalog/mirror";
import { type SlotSet, slotSetOf } from "@/lib/catalog/slot-set";
import type { Platform } from "@/lib/platform/platform";
import { discoveryState } from "./state";

function cachedSlots(
  last: { toolsEpoch?: number; slots?: SlotSet },
  mirror: Mirror,
  isIn: (tool: ToolRecord) => boolean,
): SlotSet {
  if (!last.slots || last.toolsEpoch !== mirror.toolsEpoch) {
    const tools = [...mirror.tools.values()].filter(isIn);
    last.slots = slotSetOf(
      tools.flatMap((tool) => activeVersionOf(tool) ?? []),
      mirror,
    );
    last.toolsEpoch = mirror.toolsEpoch;
  }
  return last.slots;
}

/** The active version of every tool, whoever may use it: what an operator's search ranges over. */
export function activeSlots(ctx: Platform, mirror: Mirror): SlotSet {
  return cachedSlots(discoveryState(ctx).activeSlots, mirror, () => true);
}

/** Those that an agent's search can return, and so a tool's rivals. */
export function enabledSlots(ctx: Platform, mirror: Mirror): SlotSet {
  return cachedSlots(discoveryState(ctx).enabledSlots, mirror, (tool) => tool.enabled);
}
