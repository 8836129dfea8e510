import type { RateLimiterPostgres } from "rate-limiter-flexible";
import type { Dispatcher } from "undici";
import { boundedCache, type Cache, WHILE_IN_USE } from "./cache";
import type { Lane, LaneName } from "./lanes";
import type { Mailroom } from "./messages";
import type { LockHolder } from "./node-lock";
import type { Epochs } from "./request";
import { roomState } from "./rooms";
import type { Metrics } from "./telemetry/metrics";
import type { SpanExporter } from "./telemetry/spans";
import type { Turns } from "./turns";

interface PlatformState {
  readEpochs?: () => Promise<Epochs>;
  identities: Cache<string, { epoch: number; value: Promise<unknown> }>;
  lanes: Partial<Record<LaneName, Lane>>;
  /** By the name of the limit. */
  limiters: Map<string, RateLimiterPostgres>;
  nodeLock?: LockHolder;
  mailroom?: Mailroom;
  stopping?: AbortController;
  chatAgent?: Dispatcher;
  turns?: Turns;
  metrics?: Metrics;
  spanExporter?: SpanExporter;
}

declare module "./rooms" {
  interface Rooms {
    platform: PlatformState;
  }
}

export const platformState = roomState("platform", () => ({
  identities: boundedCache("identities", { max: 20_000, ...WHILE_IN_USE }),
  lanes: {},
  limiters: new Map(),
}));
