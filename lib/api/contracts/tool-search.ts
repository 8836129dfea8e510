import { z } from "zod";
import { accessRuleSchema } from "@/lib/access/rule";
import { cardSchema } from "@/lib/catalog/card";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import {
  matchingSchema,
  toolFilterSchema,
  toolSearchSchema,
} from "@/lib/discovery/operator-search/tool-search";
import { pageQuerySchema } from "@/lib/platform/page";
import { contract, OWN_TOOL } from "../contract";
import { toolIdSchema, toolParams } from "./tools";

export const searchCatalog = contract({
  method: "GET",
  path: "/api/v1/tool-search",
  summary: "Search the whole catalog as an operator, with facets",
  description:
    "A tool must have one of the values of each facet that is given. Text is searched in Meilisearch, which agents never use. Without it, the matches are the in-memory ranker's 50 best tools with an active version, and then every id that holds the text.",
  access: ["viewer"],
  reach: { sources: { names: { "query.source": "source" }, narrows: true } },
  query: toolFilterSchema.extend(pageQuerySchema.shape),
  reply: toolSearchSchema,
});

export const rebuildToolIndex = contract({
  method: "POST",
  path: "/api/v1/tool-search/rebuild",
  summary: "Drop the console's search index and build it anew from Postgres",
  description:
    "This is seldom needed. The index, `toolcrib-` and the installation's id, is rebuilt within a minute if it is lost. Every five minutes its versions and digests are compared with Postgres, and a disagreement raises an `index_mismatch` alert and a rebuild.",
  access: ["admin"],
  reach: {},
  reply: z.object({ status: z.literal("queued") }),
  acceptedStatus: "queued",
});

export const updateTools = contract({
  method: "PATCH",
  path: "/api/v1/tools",
  summary: "Enable or disable many tools, or set their rule or domain, in one transaction",
  description:
    "Give `ids` or `matching`. Each tool that changes gets an audit entry. With `matching`, the change is refused if the number of matches is no longer `count`, or if the index that found them has since gone down.",
  access: ["admin"],
  reach: {
    sources: {
      names: {
        "body.ids": "tool",
        "body.matching.source": "source",
        "body.matching.except": "tool",
      },
      narrows: true,
    },
  },
  body: z
    .strictObject({
      ids: z.array(toolIdSchema).min(1).max(10_000).optional(),
      matching: matchingSchema.optional(),
      enabled: z.boolean().optional(),
      access: accessRuleSchema.nullish().describe("Replaces each tool's own rule; null removes it"),
      domain: cardSchema.shape.domain.nullable(),
    })
    .refine((body) => !body.ids !== !body.matching, {
      path: ["ids"],
      error: 'give either these, or "matching"',
    })
    .refine(
      ({ enabled, access, domain }) => [enabled, access, domain].some((one) => one !== undefined),
      'changes nothing; give "enabled", "access" or "domain"',
    ),
  reply: z.object({ selected: z.int(), changed: z.int() }),
});

export const listLookAlikes = contract({
  method: "GET",
  path: "/api/v1/tools/{id}/look-alikes",
  summary: "List the other tools that a request in this tool's own words would find",
  access: ["viewer"],
  reach: { sources: { ...OWN_TOOL, narrows: true } },
  params: toolParams,
  reply: z.object({
    items: z.array(
      z.object({
        id: z.string(),
        sideEffect: z.enum(SIDE_EFFECTS),
        likeness: z.number().describe("Its score as a share of the best one's"),
      }),
    ),
  }),
});

const standingSchema = z.object({
  rank: z.int().nullable().describe("From 1; null below the twentieth place"),
  isRelevant: z.boolean().describe("If not, a search answers `no_relevant_tool`"),
  leaders: z.array(z.object({ id: z.string(), score: z.number() })),
});

export const previewRank = contract({
  method: "POST",
  path: "/api/v1/tools/{id}/rank-previews",
  summary: "See where a request ranks a tool, with its saved card and a draft; saves nothing",
  description: "The rank is among all enabled tools, whoever may use them.",
  access: ["viewer"],
  reach: {
    sources: {
      names: { "params.id": "tool", "body.card.useInstead": "pointedTool" },
      narrows: true,
    },
  },
  params: toolParams,
  body: z.strictObject({ query: z.string().trim().min(1).max(4000), card: cardSchema.nullish() }),
  reply: z.object({
    ranker: z.enum(["hybrid", "lexical"]),
    enabled: z.boolean().describe("If not, no search returns the tool, and it has no rank"),
    saved: standingSchema,
    draft: standingSchema,
  }),
});
