import { roomState } from "@/lib/platform/rooms";
import type { TraceBuffer } from "./buffer";
import type { CaptureQueue } from "./captures/store-captures";

interface TracesState {
  buffer?: TraceBuffer;
  captures?: CaptureQueue;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    traces: TracesState;
  }
}

export const tracesState = roomState("traces", () => ({}));
