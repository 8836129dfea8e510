import { activeVersionOf, type Mirror, type ToolRecord } from "@/lib/catalog/mirror";
import { type SlotSet, slotSetOf } from "@/lib/catalog/slot-set";
import { type Reaching, reachesSource } from "@/lib/identity/reach";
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

/** What is made for a caller with a limit is not kept, as the next has another. */
function slotsInReach(
  ctx: Platform & Partial<Reaching>,
  mirror: Mirror,
  kind: "activeSlots" | "enabledSlots",
): SlotSet {
  const { reach = {} } = ctx;
  return cachedSlots(
    reach.sources ? {} : discoveryState(ctx)[kind],
    mirror,
    (tool) => (kind === "activeSlots" || tool.enabled) && reachesSource(reach, tool.source.name),
  );
}

/** The active version of every tool, whoever may use it: what an operator's search ranges over. */
export function activeSlots(ctx: Platform & Partial<Reaching>, mirror: Mirror): SlotSet {
  return slotsInReach(ctx, mirror, "activeSlots");
}

/** Those that an agent's search can return, and so a tool's rivals. */
export function enabledSlots(ctx: Platform & Reaching, mirror: Mirror): SlotSet {
  return slotsInReach(ctx, mirror, "enabledSlots");
}
