import type { HasRooms } from "./rooms";
import { platformState } from "./state";

/**
 * How many changes of each kind a node runs at once. The rest wait here, where they hold nothing.
 * Each place has a connection of its own, so a queue in one lane delays neither another nor a request.
 * So taking authority away never waits for a sync. What can wait is a long change, for another long
 * one, and any change, for a long one that has locked the same rows.
 */
const WIDTHS = { records: 2, urgentRecords: 1, catalog: 1, urgentCatalog: 1, longCatalog: 1 };

export const CHANGE_CONNECTIONS = Object.values(WIDTHS).reduce((sum, width) => sum + width);

export type LaneName = keyof typeof WIDTHS;

export interface Lane {
  running: number;
  /** By party, in the order in which their turns come. */
  waiting: Map<string, (() => void)[]>;
}

function leave(lane: Lane): void {
  const [next] = lane.waiting;
  if (!next) {
    lane.running--;
    return;
  }
  const [party, queue] = next;
  lane.waiting.delete(party);
  queue.shift()?.();
  if (queue.length > 0) lane.waiting.set(party, queue);
}

/** Parties take turns, so one with a long queue costs another a single turn. */
export async function inLane<T>(
  ctx: HasRooms,
  name: LaneName,
  party: string,
  work: () => Promise<T>,
): Promise<T> {
  const { lanes } = platformState(ctx);
  const lane: Lane = lanes[name] ?? { running: 0, waiting: new Map() };
  lanes[name] = lane;
  if (lane.running < WIDTHS[name]) lane.running++;
  else {
    const queue = lane.waiting.get(party) ?? [];
    lane.waiting.set(party, queue);
    await new Promise<void>((admit) => queue.push(admit));
  }
  try {
    return await work();
  } finally {
    leave(lane);
  }
}
