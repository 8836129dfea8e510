import { z } from "zod";
import { accessRuleSchema } from "@/lib/access/rule";
import { cardSchema } from "@/lib/catalog/card";
import { timestampSchema } from "@/lib/platform/schemas";

export const REPLAY_LIMITS = {
  draftTools: 500,
  /** Runs are sampled from this many of the newest. */
  recentRuns: 20_000,
  runs: 2000,
  searches: 200,
  cases: 2000,
  /** For each of the three parts. */
  seconds: 10,
  /** Rows of each list in the reply; the counts cover all. */
  rows: 100,
};

const toolDraftSchema = z.strictObject({
  card: cardSchema.nullish(),
  access: accessRuleSchema.nullish(),
  enabled: z.boolean().nullish(),
});

/** Changes that are not saved. Each field given is replaced; null clears it. */
export const draftSchema = z.strictObject({
  tools: z
    .record(z.string(), toolDraftSchema)
    .refine(
      (tools) => Object.keys(tools).length <= REPLAY_LIMITS.draftTools,
      `may hold at most ${REPLAY_LIMITS.draftTools} tools`,
    )
    .optional(),
  sources: z.record(z.string(), z.strictObject({ access: accessRuleSchema.nullable() })).optional(),
});
export type Draft = z.output<typeof draftSchema>;

const coverage = {
  replayed: z.int(),
  complete: z.boolean().describe("False if a limit left some out"),
};

const toolsSchema = z.object({ count: z.int(), ids: z.array(z.string()) });

const userChangeSchema = z.object({
  tenantId: z.string(),
  userId: z.string(),
  runs: z.int().describe("The user's runs that would have had other tools"),
  runId: z.string().describe("The newest of them"),
  gained: toolsSchema,
  lost: toolsSchema,
  lostAndCalled: z.array(z.string()).describe("Lost tools that those runs called"),
  contextExpired: z.boolean(),
});
export type UserChange = z.output<typeof userChangeSchema>;

const answers = { before: z.array(z.string()), after: z.array(z.string()) };

const searchChangeSchema = z.object({
  query: z.string(),
  runId: z.string(),
  requestId: z.string(),
  at: timestampSchema,
  tenantId: z.string(),
  userId: z.string(),
  ...answers,
});
export type SearchChange = z.output<typeof searchChangeSchema>;

const caseChangeSchema = z.object({
  dataset: z.string(),
  query: z.string(),
  change: z.enum(["broken", "fixed"]),
  reason: z.string().describe("Why it fails with the draft, or failed without it"),
  ...answers,
});
export type CaseChange = z.output<typeof caseChangeSchema>;

export const replaySchema = z.object({
  runs: z.object({
    ...coverage,
    contextExpired: z.int().describe("Runs replayed with an empty `context` and `input`"),
    gaining: z.int().describe("Users who gain a tool"),
    losing: z.int(),
    changed: z.int(),
    users: z.array(userChangeSchema),
  }),
  searches: z.object({
    ...coverage,
    expired: z.int().describe("Searches whose text has expired"),
    changed: z.int(),
    items: z.array(searchChangeSchema),
  }),
  cases: z.object({
    ...coverage,
    broken: z.int(),
    fixed: z.int(),
    items: z.array(caseChangeSchema),
  }),
});
export type Replay = z.output<typeof replaySchema>;
