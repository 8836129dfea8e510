import { z } from "zod";
import type { Config } from "@/lib/platform/config";

export const captureModeSchema = z
  .enum(["errors", "all"])
  .describe(
    "Keep the arguments and results of calls, encrypted, for debugging. `errors` keeps tool errors, refused arguments and calls that got no answer, and `all` adds those that succeed. Off by default. A change holds at once, for live runs too, and makes no version",
  );
export type CaptureMode = z.output<typeof captureModeSchema>;

/** Of a call's arguments, and again of its result. */
export const CAPTURE_PART_KB = 128;
/** Of a source's failed calls, and again of its others, so that successes push out no failure. */
export const CAPTURE_QUOTA_MB = 100;

/** A capture is a part of its trace, and cannot outlast it. */
export function captureDays(config: Config): number {
  return Math.min(config.TOOLCRIB_SEALED_RETENTION_DAYS, config.TOOLCRIB_TRACE_RETENTION_DAYS);
}
