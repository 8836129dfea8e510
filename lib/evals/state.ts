import type { Dispatcher } from "undici";
import { roomState } from "@/lib/platform/rooms";

interface EvalsState {
  modelDispatcher?: Dispatcher;
  /** Resolves to whether the inbox has caught up with the traces. */
  fillInbox?: () => Promise<boolean>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    evals: EvalsState;
  }
}

export const evalsState = roomState("evals", () => ({}));
