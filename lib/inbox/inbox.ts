import { z } from "zod";
import { cardSchema } from "@/lib/catalog/card";
import { pageSchema } from "@/lib/platform/page";
import { timestampSchema } from "@/lib/platform/schemas";

export const inboxKindSchema = z
  .enum(["missed", "phrase", "confusion"])
  .describe(
    "`missed`: a search found nothing, or the agent tried none of its tools. `phrase`: a search led to a successful call within 30 minutes, perhaps after rewording. `confusion`: at least twice, one tool ranked first and the same other one was called",
  );
export type InboxKind = z.output<typeof inboxKindSchema>;

const exampleSchema = z.object({
  query: z.string(),
  runId: z.string(),
  requestId: z.string(),
  tenantId: z.string(),
  at: timestampSchema,
});

const inboxItemSchema = z.object({
  id: z.string(),
  searches: z
    .int()
    .describe("Those that differ only in case, spacing or final punctuation are one item"),
  tenants: z.int(),
  foundNothing: z.int().describe("How many of the searches were answered `no_relevant_tool`"),
  firstId: z.string().nullable().describe("The tool that was last ranked first, if it is in reach"),
  calledId: z.string().nullable().describe("The tool that was last called in the end"),
  rank: z.int().nullable().describe("Its place in that answer; null if it took other words"),
  examples: z.array(exampleSchema).describe("The newest searches, one for each wording and tenant"),
});
export type InboxItem = z.output<typeof inboxItemSchema>;

export const inboxSchema = pageSchema(inboxItemSchema).extend({
  kind: inboxKindSchema,
  counts: z.record(inboxKindSchema, z.int()),
  catchingUp: z.boolean().describe("Traces are still being read; ask again for more"),
});
export type Inbox = z.output<typeof inboxSchema>;

const MOST_AT_ONCE = 500;
const itemIdSchema = z.string().min(1).max(100);

export const itemIdsSchema = z.strictObject({
  ids: z.array(itemIdSchema).min(1).max(MOST_AT_ONCE),
});

/** Lines to add to one card, and the item that they answer. */
const lessonSchema = cardSchema
  .pick({ phrases: true, notFor: true, useInstead: true })
  .extend({ id: itemIdSchema, toolId: z.string().min(1).max(1000) })
  .refine(
    ({ phrases, notFor, useInstead }) => [phrases, notFor, useInstead].some((one) => one?.length),
    {
      path: ["phrases"],
      error: "give a line to add under phrases, notFor or useInstead",
    },
  );
export type Lesson = z.output<typeof lessonSchema>;

export const acceptanceSchema = z.strictObject({
  items: z.array(lessonSchema).min(1).max(MOST_AT_ONCE),
  dryRun: z.boolean().optional().describe("Answer with the cards, and save nothing"),
});
export type Acceptance = z.output<typeof acceptanceSchema>;

export const acceptedSchema = z.object({
  added: z.int().describe("Lines that the cards did not have yet"),
  tools: z
    .record(z.string(), z.object({ card: cardSchema }))
    .describe("The cards with the new lines, as `POST /api/v1/replays` takes them"),
});
export type Accepted = z.output<typeof acceptedSchema>;
