import { z } from "zod";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { TOOL_STATUSES } from "@/lib/catalog/tool-status";
import { pageSchema } from "@/lib/platform/page";

export const FACETS = ["source", "domain", "class", "status", "card"] as const;
export type Facet = (typeof FACETS)[number];

function oneOrMore<Value extends string>(
  value: z.ZodType<Value, Value>,
): z.ZodOptional<z.ZodType<Value[], Value | Value[]>> {
  const list = z.array(value).max(200);
  return z
    .union([value.transform((one) => [one]), list])
    .pipe(list)
    .optional();
}

/** A tool must have one of the values of each facet that is given. */
export const toolFilterSchema = z.object({
  q: z
    .string()
    .trim()
    .max(1000)
    .optional()
    .describe(
      "Looked for in ids, cards and the first 300 characters of descriptions, allowing for typos",
    ),
  source: oneOrMore(z.string().max(200)),
  domain: oneOrMore(z.string().max(200)),
  class: oneOrMore(z.enum(SIDE_EFFECTS)),
  status: oneOrMore(z.enum(TOOL_STATUSES)).describe(
    "By default, all but `removed`. Only a tool that new runs can get is `active`",
  ),
  card: oneOrMore(z.enum(["missing", "drafted", "written"])).describe(
    "`drafted` is model-written. A card that holds only a domain is `missing`",
  ),
});
export type ToolFilter = z.output<typeof toolFilterSchema>;

export const indexStateSchema = z
  .enum(["ready", "behind", "building", "unreachable", "absent"])
  .describe(
    "Of the console's Meilisearch index. It is used when it is `ready`, or `behind` with changes on their way. The in-memory ranker stands in while it is `building`, `unreachable`, or `absent` because there is no Meilisearch",
  );
export type IndexState = z.output<typeof indexStateSchema>;

/** Every match of a search, for a bulk change. */
export const matchingSchema = z.strictObject({
  ...toolFilterSchema.shape,
  except: z.array(z.string().max(600)).max(10_000).optional().describe("Ids to leave out"),
  count: z.int().min(1).max(1_000_000).describe("Refuse unless this many tools are left"),
  index: indexStateSchema.optional().describe("As the search gave it, to match text the same way"),
});
export type Matching = z.output<typeof matchingSchema>;

const foundToolSchema = z.object({
  id: z.string(),
  source: z.string(),
  version: z.int().describe("The active version, or else the latest"),
  summary: z.string().describe("The card's job, or else the start of the description"),
  domain: z.string().nullable(),
  class: z.enum(SIDE_EFFECTS),
  status: z.array(z.enum(TOOL_STATUSES)),
  hasCard: z.boolean(),
  drafted: z.boolean().describe("Search also finds it by model-written phrases"),
  hasRule: z.boolean(),
  needsApproval: z.boolean(),
  catchAll: z.boolean(),
});
export type FoundTool = z.output<typeof foundToolSchema>;

export const toolSearchSchema = pageSchema(foundToolSchema).extend({
  facets: z
    .record(z.enum(FACETS), z.array(z.object({ value: z.string(), count: z.int() })))
    .describe("For each facet, the counts under the text and the other facets"),
  index: indexStateSchema,
});
export type ToolSearch = z.output<typeof toolSearchSchema>;
