import { setMaxListeners } from "node:events";
import type { HasRooms } from "./rooms";
import { platformState } from "./state";

function controllerOf(ctx: HasRooms): AbortController {
  const state = platformState(ctx);
  if (!state.stopping) {
    state.stopping = new AbortController();
    setMaxListeners(0, state.stopping.signal);
  }
  return state.stopping;
}

/** Fires when the node begins to stop. Calls in flight go on, but nothing waits for a person. */
export function stoppingSignal(ctx: HasRooms): AbortSignal {
  return controllerOf(ctx).signal;
}

export function beginStopping(ctx: HasRooms): void {
  controllerOf(ctx).abort();
}
