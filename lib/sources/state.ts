import { roomState } from "@/lib/platform/rooms";
import type { OpenBackend } from "./backends";

interface SourcesState {
  /** By source name. */
  backends?: Map<string, OpenBackend>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    sources: SourcesState;
  }
}

export const sourcesState = roomState("sources", () => ({}));
