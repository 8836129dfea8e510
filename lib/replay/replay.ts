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

/** Changes that are not saved. */
export const draftSchema = z.strictObject({
  tools: z
    .record(z.string(), toolDraftSchema)
    .refine(
      (tools) => Object.keys(tools).length <= REPLAY_LIMITS.draftTools,
      `may hold at most ${REPLAY_LIMITS.draftTools} tools`,
    )
    .optional()
    .describe(
      `By id, up to ${REPLAY_LIMITS.draftTools} tools. Each field given is replaced, and null clears it. Nothing is saved, and no backend is called`,
    ),
  sources: z
    .record(z.string(), z.strictObject({ access: accessRuleSchema.nullable() }))
    .optional()
    .describe("By name, sources with the rule to try"),
});
export type Draft = z.output<typeof draftSchema>;

const coverage = {
  replayed: z.int(),
  complete: z
    .boolean()
    .describe(
      `False if some were left out, for their number or after ${REPLAY_LIMITS.seconds} seconds`,
    ),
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
  runs: z
    .object({
      ...coverage,
      contextExpired: z.int().describe("Runs replayed with an empty `context` and `input`"),
      gaining: z.int().describe("Users who gain a tool"),
      losing: z.int(),
      changed: z.int(),
      users: z.array(userChangeSchema),
    })
    .describe(
      `Who gains or loses tools, in up to ${REPLAY_LIMITS.runs} of the newest ${REPLAY_LIMITS.recentRuns} runs. Both sides use today's catalog, directory and agents, so every difference is the draft's`,
    ),
  searches: z
    .object({
      ...coverage,
      expired: z.int().describe("Searches whose text has expired"),
      changed: z.int(),
      items: z.array(searchChangeSchema),
    })
    .describe(
      `The newest ${REPLAY_LIMITS.searches} searches of the runs that the draft touches. They are asked without \`domain\`, \`state\` and \`maxTokens\`, which a trace does not keep`,
    ),
  cases: z
    .object({
      ...coverage,
      broken: z.int(),
      fixed: z.int(),
      items: z.array(caseChangeSchema),
    })
    .describe(
      `Up to ${REPLAY_LIMITS.cases} stored cases, scored on their search and on whether a fixed call's tool is in the snapshot. No model is asked`,
    ),
});
export type Replay = z.output<typeof replaySchema>;
