import type { RateLimiterPostgres } from "rate-limiter-flexible";
import { boundedCache, type Cache } from "./cache";
import { roomState } from "./rooms";
import type { Metrics } from "./telemetry/metrics";
import type { SpanExporter } from "./telemetry/spans";
import type { Turns } from "./turns";

interface PlatformState {
  readEpoch?: () => Promise<number>;
  forEpoch: Cache<string, { epoch: number; value: unknown }>;
  /** By the name of the limit. */
  limiters: Map<string, RateLimiterPostgres>;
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
  forEpoch: boundedCache("identities", { max: 20_000 }),
  limiters: new Map(),
}));
