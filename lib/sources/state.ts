import { boundedCache, type Cache } from "@/lib/platform/cache";
import { roomState } from "@/lib/platform/rooms";
import type { OpenBackend } from "./backends";
import type { Breaker } from "./breaker";

interface SourcesState {
  /** By source name. */
  backends?: Map<string, OpenBackend>;
  /** By source name. */
  breakers: Cache<string, Breaker>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    sources: SourcesState;
  }
}

export const sourcesState = roomState("sources", () => ({
  breakers: boundedCache("breakers", { max: 10_000 }),
}));
