import type { EvalCase } from "@/lib/gate/case";
import { boundedCache, type Cache, WHILE_IN_USE } from "@/lib/platform/cache";
import { roomState } from "@/lib/platform/rooms";
import type { Brief } from "./brief";

interface DraftingState {
  /** By the version's digest. */
  briefs: Cache<string, Brief>;
  /** A dataset's model-labelled cases, by its name and the time of its last change. */
  labelledCases: Cache<string, EvalCase[]>;
  /** Aborted when the node stops. */
  stopping?: AbortController;
  /** A node works on one job at a time. */
  turn?: Promise<void> | undefined;
  /** Parameters that the endpoint has turned down. */
  unwanted: Set<string>;
  /** The model has used up a short reply on its reasoning. */
  needsRoom?: boolean;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    drafting: DraftingState;
  }
}

export const draftingState = roomState("drafting", () => ({
  briefs: boundedCache("briefs", { max: 20_000, ...WHILE_IN_USE }),
  labelledCases: boundedCache("labelled_cases", { max: 200, ...WHILE_IN_USE }),
  unwanted: new Set(),
}));
