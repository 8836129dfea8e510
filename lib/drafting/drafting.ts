import { z } from "zod";
import { cardSchema } from "@/lib/catalog/card";
import { datasetNameSchema } from "@/lib/datasets/dataset";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { timestampSchema } from "@/lib/platform/schemas";
import { runRequestSchema } from "@/lib/runs/run-request";

const MOST_NAMED = 10_000;
const toolId = z.string().min(1).max(1000);
const toolIds = z.array(toolId).min(1).max(MOST_NAMED);
const modelName = z.string().trim().min(1).max(200);

export const draftKindSchema = z.enum(["cards", "dataset"]);
export type DraftKind = z.output<typeof draftKindSchema>;

const cardsTaskSchema = z.strictObject({
  kind: z.literal("cards"),
  toolIds: toolIds.optional().describe("Only these"),
  limit: z.int().positive().optional().describe("At most this many tools, for a trial"),
  again: z.boolean().optional().describe("Also tools that have not changed since their draft"),
});

const datasetTaskSchema = runRequestSchema.omit({ limits: true }).extend({
  kind: z.literal("dataset"),
  dataset: datasetNameSchema.optional().describe("By default `<source>-starter`"),
  limit: z.int().min(1).max(2000).default(50).describe("How many tools get a case"),
});
export type DatasetTask = z.output<typeof datasetTaskSchema>;

/** What is to be drafted: phrases for cards, or cases for the gate. */
export const taskSchema = z
  .discriminatedUnion("kind", [cardsTaskSchema, datasetTaskSchema])
  .default({ kind: "cards" });
export type Task = z.output<typeof taskSchema>;

const pricesSchema = z
  .strictObject({ input: z.number().min(0), output: z.number().min(0) })
  .describe("For a million tokens, in any currency");
export type Prices = z.output<typeof pricesSchema>;

export const jobRequestSchema = z.strictObject({
  task: taskSchema,
  prices: pricesSchema.optional(),
});
export type JobRequest = z.output<typeof jobRequestSchema>;

const usageSchema = z.object({
  requests: z.int(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  cost: z.number().nullable().describe("Null without prices"),
});
export type Usage = z.output<typeof usageSchema>;

export const estimateSchema = usageSchema.extend({
  tools: z.int(),
  model: z.string().nullable().describe("Null if the server has none set"),
  dataset: z.string().optional(),
});
export type Estimate = z.output<typeof estimateSchema>;

export const jobSchema = z.object({
  id: z.string(),
  kind: draftKindSchema,
  status: z.enum(["running", "done", "stopped", "cancelled"]),
  reason: z.string().nullable().describe("Why it has stopped, or is waiting"),
  retryAt: timestampSchema.nullable().describe("While it waits for the endpoint"),
  model: z.string(),
  dataset: z.string().optional(),
  total: z.int().describe("Tools"),
  drafted: z.int(),
  failed: z.int(),
  left: z.int(),
  failures: z.array(z.object({ toolId: z.string(), reason: z.string() })).describe("The first 100"),
  estimate: usageSchema,
  usage: usageSchema.describe("As the endpoint counts it, or estimated where it does not"),
  startedBy: z.string(),
  startedAt: timestampSchema,
  updatedAt: timestampSchema,
});
export type Job = z.output<typeof jobSchema>;

export const draftStatusSchema = z
  .enum(["proposed", "accepted", "rejected", "withdrawn"])
  .describe("Search uses a draft once it is accepted. A rejected or withdrawn one can still be");
export type DraftStatus = z.output<typeof draftStatusSchema>;

export const overviewSchema = z.object({
  model: z.string().nullable().describe("Null if the server has none set"),
  prices: pricesSchema.nullable(),
  tools: z.int().describe("Those with an active version"),
  withCard: z.int().describe("Those whose owner has written a card"),
  toDraft: z.int().describe("Those without a card or a draft, and those changed since their draft"),
  inSearch: z.int().describe("Those that search finds by model-written phrases"),
  drafts: z.record(draftStatusSchema, z.int()),
  jobs: z.object({ cards: jobSchema.nullable(), dataset: jobSchema.nullable() }),
});
export type Overview = z.output<typeof overviewSchema>;

export const draftQuerySchema = pageQuerySchema.extend({
  status: draftStatusSchema.optional(),
  q: z.string().trim().max(200).optional().describe("Text in the tool's id or the phrases"),
});
export type DraftQuery = z.output<typeof draftQuerySchema>;

const cardDraftSchema = z.object({
  toolId: z.string(),
  revision: z.int().describe("Rises whenever its phrases change"),
  status: draftStatusSchema,
  phrases: z.array(z.string()),
  model: z.string().describe("The model that wrote them"),
  draftedAt: timestampSchema,
  description: z.string().describe("The start of the tool's description"),
  outdated: z.boolean().describe("The tool has changed since"),
  hasCard: z.boolean().describe("Its owner has written a card too"),
  inSearch: z.array(z.string()).describe("The model-written phrases that search uses now"),
});

export const draftPageSchema = pageSchema(cardDraftSchema).extend({
  upTo: z.int().describe("The source's newest revision, with which to select all"),
});
export type DraftPage = z.output<typeof draftPageSchema>;

const chosenSchema = z.strictObject({
  toolId,
  revision: z.int(),
  phrases: cardSchema.shape.phrases.describe("As edited. New lines go on the owner's own card"),
});

/** Drafts as they were seen: some by name, or all that were there up to a revision. */
export const selectionSchema = z
  .strictObject({
    items: z
      .array(chosenSchema)
      .min(1)
      .max(MOST_NAMED)
      .optional()
      .describe("Drafts as they were listed. One whose revision has changed since is skipped"),
    upTo: z
      .int()
      .min(0)
      .max(2_000_000_000)
      .optional()
      .describe("In place of `items`, a listing's `upTo`: all the drafts that there were then"),
    status: z.enum(["proposed", "rejected", "withdrawn"]).default("proposed").describe("With upTo"),
  })
  .refine(({ items, upTo }) => (items === undefined) !== (upTo === undefined), {
    path: ["items"],
    error: "give either items or upTo",
  });
export type Selection = z.output<typeof selectionSchema>;

export const withdrawalSchema = z.strictObject({
  toolIds: toolIds.optional().describe("By default all of the source's"),
});

const skippedSchema = z.object({ toolId: z.string(), reason: z.string() });

export const decidedSchema = z.object({ changed: z.int(), skipped: z.array(skippedSchema) });
export type Decided = z.output<typeof decidedSchema>;

export const exportRequestSchema = z.strictObject({
  task: taskSchema,
  partSize: z.int().positive().optional().describe("Tools in each file; by default all in one"),
  accepted: z.boolean().optional().describe("In place of a task, the phrases that are in search"),
});
export type ExportRequest = z.output<typeof exportRequestSchema>;

export const exportedSchema = z.object({
  tools: z.int(),
  files: z.array(z.object({ name: z.string(), tools: z.int(), text: z.string() })),
});
export type Exported = z.output<typeof exportedSchema>;

export const importRequestSchema = z.strictObject({
  task: taskSchema,
  text: z
    .string()
    .max(20_000_000)
    .describe("A filled-in export, or lines of `tool | phrase | phrase`"),
  model: modelName.default("an assistant").describe("Who wrote the lines"),
  dryRun: z.boolean().optional().describe("Say what would be imported, and save nothing"),
});
export type ImportRequest = z.output<typeof importRequestSchema>;

const noteSchema = z.object({ line: z.int(), tool: z.string(), reason: z.string() });
export type Note = z.output<typeof noteSchema>;

export const importedSchema = z.object({
  imported: z.int().describe("Tools"),
  unchanged: z.int().describe("Tools that already had these lines"),
  skipped: z.array(noteSchema).describe("Tools of which nothing was taken"),
  trimmed: z.array(noteSchema).describe("Tools of which some lines were left out"),
  dataset: z.string().optional(),
});
export type Imported = z.output<typeof importedSchema>;
