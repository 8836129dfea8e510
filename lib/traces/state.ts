import { roomState } from "@/lib/platform/rooms";
import type { TraceBuffer } from "./buffer";

interface TracesState {
  buffer?: TraceBuffer;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    traces: TracesState;
  }
}

export const tracesState = roomState("traces", () => ({}));
