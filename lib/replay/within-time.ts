import { setImmediate as nextTurn } from "node:timers/promises";
import { REPLAY_LIMITS } from "./replay";

/** Works through `items` until the time is up, letting requests in between, and says if it did all. */
export async function withinTime<Item>(
  items: Item[],
  work: (item: Item) => Promise<void>,
): Promise<boolean> {
  const deadline = Date.now() + REPLAY_LIMITS.seconds * 1000;
  for (const item of items) {
    if (Date.now() > deadline) return false;
    await work(item);
    await nextTurn();
  }
  return true;
}
