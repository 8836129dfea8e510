import { setImmediate as nextTurn } from "node:timers/promises";

/** A request waits this long for each answer that it needs from Postgres, and a change needs ten. */
const LONGEST_SLICE_MS = 0.5;

/** Calls `work` for each item, and lets requests in between. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
): Promise<void> {
  let sliceStart = performance.now();
  for (const item of items) {
    work(item);
    if (performance.now() - sliceStart < LONGEST_SLICE_MS) continue;
    await nextTurn();
    sliceStart = performance.now();
  }
}

export function* inBatches<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
