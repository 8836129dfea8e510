import type { Dispatcher } from "undici";
import { roomState } from "@/lib/platform/rooms";

interface GateState {
  modelDispatcher?: Dispatcher;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    gate: GateState;
  }
}

export const gateState = roomState("gate", () => ({}));
