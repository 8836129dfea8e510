import { z } from "zod";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";

const ids = z.array(z.string());

export const syncReportSchema = z.object({
  added: z.int(),
  changed: z.int(),
  removed: z.int(),
  pending: z.int().describe("How many of the added and changed wait for review"),
  skipped: z
    .array(z.object({ name: z.string(), reason: z.string() }))
    .describe("What could not become a tool. The rest still comes in"),
  held: z
    .literal(true)
    .optional()
    .describe("Nothing was applied, and nothing will be until a sync with `force`"),
  heldReason: z.string().optional(),
  tools: z
    .object({ added: ids, changed: ids, removed: ids, pending: ids })
    .describe("The first hundred of each"),
});
export type SyncReport = z.output<typeof syncReportSchema>;

export const syncSchema = z.object({
  id: z.string(),
  trigger: z.string(),
  status: z.enum(["listing", "applying", "done", "held", "failed"]),
  report: syncReportSchema.nullable(),
  error: z.string().nullable(),
  startedAt: timestampSchema,
  finishedAt: timestampSchema.nullable(),
});
export type SyncView = z.output<typeof syncSchema>;

/** A source as routes return it: never a secret. */
export const sourceViewSchema = z.object({
  name: z.string(),
  type: z.enum(["mcp", "openapi", "functions"]),
  fromFile: z
    .boolean()
    .describe(
      "The server's own config file declares it, so it can be synced but not changed or deleted here",
    ),
  settings: jsonObjectSchema,
  settingsRevision: z
    .int()
    .describe("Rises when any setting but `capture` changes, even one that is not shown"),
  access: jsonObjectSchema.nullable(),
  health: z
    .enum(["unknown", "up", "down"])
    .describe(
      "`down` once three requests in a row and then a harmless one (a ping, or a HEAD without credentials) have gone unanswered. Calls then fail at once, until a harmless one is answered",
    ),
  healthReason: z.string().nullable(),
  serverName: z.string().nullable(),
  serverVersion: z.string().nullable(),
  toolCount: z.int(),
  catchAllTools: ids.describe("The first twenty tools whose caller chooses what they do"),
  syncDueAt: timestampSchema,
  lastSync: syncSchema.nullable(),
});
export type SourceView = z.output<typeof sourceViewSchema>;
