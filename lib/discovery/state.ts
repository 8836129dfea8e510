import type { ToolRecord } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import { boundedCache, type Cache } from "@/lib/platform/cache";
import { roomState } from "@/lib/platform/rooms";
import type { LiveIndex } from "./live/live-index";
import type { IndexProbe } from "./operator-search/index-state";

interface DiscoveryState {
  live?: LiveIndex;
  activeSlots: { toolsEpoch?: number; slots?: SlotSet };
  enabledSlots: { toolsEpoch?: number; slots?: SlotSet };
  /** For the console, by id. */
  sortedTools: ToolRecord[];
  /** How each description begins, by digest. */
  openings: Cache<string, string>;
  /** Those that a set of tools is described in. */
  languages: WeakMap<SlotSet, string[]>;
  indexProbe: IndexProbe;
  updateIndex?: () => Promise<void>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    discovery: DiscoveryState;
  }
}

export const discoveryState = roomState("discovery", () => ({
  activeSlots: {},
  enabledSlots: {},
  sortedTools: [],
  openings: boundedCache("openings", { max: 12_000 }),
  languages: new WeakMap(),
  indexProbe: { last: "building" },
}));
