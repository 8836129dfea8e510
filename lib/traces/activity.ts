import { z } from "zod";
import { STAGES, type Stage } from "@/lib/platform/errors";
import { timestampSchema } from "@/lib/platform/schemas";
import type { StageOutcome } from "./event";

export const MINUTES_GRAIN = 120;
export const HOUR_GRAIN = 3600;

/** A range is `points` steps of `seconds`, the last still running, read from sums of `grain`. */
export const RANGES = {
  "1h": { points: 30, seconds: 120, grain: MINUTES_GRAIN },
  "24h": { points: 24, seconds: 3600, grain: HOUR_GRAIN },
  "7d": { points: 28, seconds: 6 * 3600, grain: HOUR_GRAIN },
  "30d": { points: 30, seconds: 24 * 3600, grain: HOUR_GRAIN },
} as const;
export const rangeSchema = z.enum(["1h", "24h", "7d", "30d"]);
export type Range = z.output<typeof rangeSchema>;

export function startOfRange({ points, seconds }: (typeof RANGES)[Range], now: Date): Date {
  const stepMs = seconds * 1000;
  return new Date((Math.floor(now.getTime() / stepMs) - points + 1) * stepMs);
}

/**
 * Percentiles do not add up, so durations are counted in bands, each this much wider than the last.
 * The middle of a band is within 10% of every duration in it.
 */
export const BAND_RATIO = 1.2;

const latencySchema = z
  .object({ p50: z.number(), p95: z.number() })
  .nullable()
  .describe("Within 10% of the exact value");

const figuresSchema = z.object({
  runs: z.int(),
  searches: z.int(),
  emptySearches: z.int(),
  calls: z.int().describe("Calls that reached the execute stage"),
  denials: z.record(z.enum(STAGES), z.int()).describe("Requests that each stage refused or failed"),
  searchMs: latencySchema,
  executeMs: latencySchema,
  tokensInAll: z
    .number()
    .describe(
      "An estimate of what sending each run every eligible definition once would have cost",
    ),
  tokensSent: z
    .number()
    .describe("The upfront definitions and search results that were sent instead"),
});
export type Figures = z.output<typeof figuresSchema>;

const resultCostSchema = z.object({
  toolId: z.string(),
  results: z.int().describe("Calls that were answered, replays included"),
  shortened: z.int().describe("How many of them were over their budget"),
  tokensWhole: z.number().describe("What they would have cost, neither shortened nor projected"),
  tokensSent: z.number().describe("What was sent of them, later reads included"),
});
export type ResultCost = z.output<typeof resultCostSchema>;

export const activitySchema = z.object({
  stepSeconds: z.int(),
  total: figuresSchema,
  points: z.array(figuresSchema.extend({ start: timestampSchema })),
  costliestResults: z
    .array(resultCostSchema)
    .describe("The tools whose results sent the most tokens, the costliest first"),
});
export type Activity = z.output<typeof activitySchema>;

/** Alike events, summed. */
export interface Count {
  stage: Stage;
  outcome: StageOutcome;
  failed: boolean;
  band: number;
  events: number;
  tokensInAll: number;
  tokensSent: number;
}

function sum(counts: Count[], field: "events" | "tokensInAll" | "tokensSent" = "events"): number {
  return counts.reduce((total, count) => total + count[field], 0);
}

export function latencyOf(counts: Pick<Count, "band" | "events">[]): Figures["searchMs"] {
  if (counts.length === 0) return null;
  const fastestFirst = counts.toSorted((a, b) => a.band - b.band);
  const all = counts.reduce((total, { events }) => total + events, 0);
  const percentile = (share: number): number => {
    let left = Math.ceil(all * share);
    const reached = fastestFirst.find(({ events }) => {
      left -= events;
      return left <= 0;
    });
    return Number((BAND_RATIO ** (reached?.band ?? 0)).toPrecision(2));
  };
  return { p50: percentile(0.5), p95: percentile(0.95) };
}

export function figuresOf(counts: Count[]): Figures {
  const at = (stage: Stage): Count[] => counts.filter((count) => count.stage === stage);
  const denials = STAGES.map((stage) => [stage, sum(at(stage).filter(({ failed }) => failed))]);
  return {
    runs: sum(at("snapshot").filter(({ failed }) => !failed)),
    searches: sum(at("search")),
    emptySearches: sum(at("search").filter(({ outcome }) => outcome === "no_relevant_tool")),
    calls: sum(at("execute").filter(({ outcome }) => outcome !== "input_required")),
    denials: Object.fromEntries(denials),
    searchMs: latencyOf(at("search")),
    executeMs: latencyOf(at("execute")),
    tokensInAll: sum(counts, "tokensInAll"),
    tokensSent: sum(counts, "tokensSent"),
  };
}
