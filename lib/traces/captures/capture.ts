// Values are sealed as they are written and read back unparsed, so their fields are only added to.
import { z } from "zod";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";

const cutSchema = z.object({ bytes: z.int().describe("How large it was") });

export const capturedValuesSchema = z.object({
  arguments: jsonObjectSchema
    .optional()
    .describe("As the backend was sent them, or as they were refused. Unset if they were cut"),
  argumentsCut: cutSchema.extend({ start: z.string().describe("Of their JSON") }).optional(),
  pinned: z.array(z.string()).describe("The paths of arguments that an overlay filled in"),
  result: z
    .object({ content: z.array(jsonObjectSchema), structuredContent: z.unknown().optional() })
    .optional()
    .describe("Before it was projected or shortened, and with any credential in it blanked"),
  resultCut: cutSchema.optional().describe("Set if `result` holds only its start"),
  http: z
    .object({ status: z.int(), headers: z.record(z.string(), z.string()) })
    .optional()
    .describe("With the headers that an agent may see"),
  error: z
    .object({ code: z.string(), message: z.string() })
    .optional()
    .describe("What the caller was told in place of a result"),
});
export type CapturedValues = z.output<typeof capturedValuesSchema>;

export const captureSchema = capturedValuesSchema.extend({
  id: z.string(),
  runId: z.string(),
  toolId: z.string(),
  version: z.int(),
  at: timestampSchema,
  expiresAt: timestampSchema,
});
export type Capture = z.output<typeof captureSchema>;

/** What an event has of its capture, for a caller who may read it. */
export const eventCaptureSchema = capturedValuesSchema.partial().extend({
  status: z
    .enum(["shown", "kept", "expired", "removed"])
    .describe(
      "`kept` has no values here, as they were not asked for or the trace is full: fetch it by its id. `expired` is older than the retention. `removed` was erased or pushed out by newer ones",
    ),
  expiresAt: timestampSchema.optional(),
});
export type EventCapture = z.output<typeof eventCaptureSchema>;
