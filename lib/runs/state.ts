import { boundedCache, type Cache, WHILE_IN_USE } from "@/lib/platform/cache";
import { roomState } from "@/lib/platform/rooms";
import type { CachedSearchable } from "./allowed-now";
import type { Run } from "./run-store";
import type { Membership } from "./snapshot";

interface RunsState {
  /** By id and by token hash, and bounded by size because `context` can be large. */
  runs: Cache<string, Run>;
  /** By snapshot. */
  memberships: Cache<string, { membership: Promise<Membership>; revision: number; usedAt: number }>;
  /** By snapshot and the rules that pass now. */
  searchable: Cache<string, CachedSearchable>;
  /** Implicit runs that are being started, by holder. */
  starting: Map<string, Promise<Run>>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    runs: RunsState;
  }
}

export const runsState = roomState("runs", () => ({
  runs: boundedCache("runs", { maxSize: 8_000_000, ...WHILE_IN_USE }),
  memberships: boundedCache("memberships", { max: 4000 }),
  searchable: boundedCache("searchable", { max: 4000 }),
  starting: new Map(),
}));
