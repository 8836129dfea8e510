// A call that waits on its stream for an answer keeps a connection and its arguments on this node.
import { type HasRooms, roomState } from "@/lib/platform/rooms";
import type { Payer } from "@/lib/platform/turns";

export const MOST_WAITING = { user: 20, tenant: 500, node: 2000 };

declare module "@/lib/platform/rooms" {
  interface Rooms {
    /** By user, by tenant and in all, for as long as there are any. */
    waitingCalls: Map<string, number>;
  }
}

const waitingCalls = roomState("waitingCalls", () => new Map());

function sharesOf({ tenantId, userId }: Payer): [key: string, limit: number][] {
  return [
    [JSON.stringify([tenantId, userId]), MOST_WAITING.user],
    [JSON.stringify([tenantId]), MOST_WAITING.tenant],
    ["node", MOST_WAITING.node],
  ];
}

export function hasRoomToWait(ctx: HasRooms, payer: Payer): boolean {
  const counts = waitingCalls(ctx);
  return sharesOf(payer).every(([key, limit]) => (counts.get(key) ?? 0) < limit);
}

export async function whileWaiting<T>(
  ctx: HasRooms,
  payer: Payer,
  wait: () => Promise<T>,
): Promise<T> {
  const counts = waitingCalls(ctx);
  function count(step: number): void {
    for (const [key] of sharesOf(payer)) {
      const now = (counts.get(key) ?? 0) + step;
      if (now > 0) counts.set(key, now);
      else counts.delete(key);
    }
  }
  count(1);
  return wait().finally(() => count(-1));
}
