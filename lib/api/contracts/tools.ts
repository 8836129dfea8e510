import { z } from "zod";
import { callConditionSchema, valueSchema } from "@/lib/access/condition";
import { accessRuleSchema } from "@/lib/access/rule";
import { cardSchema, modelCardSchema } from "@/lib/catalog/card";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { overlaySchema, pointerSchema } from "@/lib/catalog/overlay";
import { toolSummarySchema } from "@/lib/catalog/tool-summary";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";
import { contract, OWN_TOOL } from "../contract";

export const toolIdSchema = z.string().min(1).max(1000);
export const toolParams = z.object({ id: toolIdSchema });

const { pinned } = overlaySchema.shape;
const checkedOverlaySchema = overlaySchema.extend({
  pinned: z
    .record(pointerSchema, valueSchema)
    .optional()
    .describe(pinned.description ?? ""),
});

export const toolPatchSchema = z.strictObject({
  card: cardSchema.nullish().describe("The owner's wording, by which search finds the tool"),
  access: accessRuleSchema.nullish().describe("A rule that applies on top of its source's"),
  enabled: z
    .boolean()
    .nullish()
    .describe("With false, nobody may use the tool, even in a live run"),
  approval: z
    .union([z.boolean(), callConditionSchema])
    .nullish()
    .describe("A call waits for approval: always, or when this CEL condition holds or throws"),
  allowIf: callConditionSchema
    .nullish()
    .describe("A call is refused unless this CEL condition holds. It sees what a policy's does"),
  sideEffect: z
    .enum(["read", "write", "destructive"])
    .nullish()
    .describe(
      "In place of the class that the source gives. MCP clients are told that a write is not destructive, which lets them skip their own confirmation, only if `write` is set here or by a function's author",
    ),
  overlay: checkedOverlaySchema
    .nullish()
    .describe("Changes what a model sees of the tool. It is one setting, replaced whole"),
});

export const toolSettingsSchema = z.object({
  id: z.string(),
  card: cardSchema.nullable(),
  cardRevision: z.int(),
  access: jsonObjectSchema.nullable(),
  enabled: z.boolean(),
  approval: z.union([z.boolean(), z.string()]),
  allowIf: z.string().nullable(),
  sideEffect: z.enum(SIDE_EFFECTS).nullable().describe("The owner's class, if one is set"),
  overlay: overlaySchema.nullable(),
});

export const listTools = contract({
  method: "GET",
  path: "/api/v1/tools",
  summary: "List the tools in the catalog, or those that have left their source",
  access: ["viewer"],
  reach: { sources: { names: { "query.source": "source" }, narrows: true } },
  query: pageQuerySchema.extend({
    source: z.string().optional(),
    removed: z.stringbool().optional(),
  }),
  reply: pageSchema(toolSummarySchema),
});

export const updateTool = contract({
  method: "PATCH",
  path: "/api/v1/tools/{id}",
  summary: "Replace a tool's card, rule, approval or other settings; null clears one",
  access: ["admin"],
  reach: { sources: { names: { "params.id": "tool", "body.card.useInstead": "pointedTool" } } },
  params: toolParams,
  query: z.object({
    checkIds: z
      .stringbool()
      .default(false)
      .describe("Refuse a card whose `useInstead` gains an id that no tool has"),
  }),
  body: toolPatchSchema.extend({
    cardRevision: z.int().optional().describe("Refuse if the card has been saved since this one"),
  }),
  reply: toolSettingsSchema,
  tagged: true,
});

export const getTool = contract({
  method: "GET",
  path: "/api/v1/tools/{id}",
  summary: "Get a tool's card, rule and other settings",
  access: ["viewer"],
  reach: { sources: OWN_TOOL },
  params: toolParams,
  reply: toolSettingsSchema.extend({
    name: z.string(),
    source: z.string(),
    sourceAccess: jsonObjectSchema.nullable(),
    listed: z.boolean().describe("Whether its source still lists it"),
    listedSideEffect: z.enum(SIDE_EFFECTS).describe("The class that its source gives it"),
    catchAll: z.boolean(),
    activeVersion: z.int().nullable(),
    pendingVersion: z.int().nullable(),
    latestVersion: z.int(),
    overlayMisfit: z.string().nullable().describe("Why the overlay keeps the tool out of service"),
    modelCard: modelCardSchema.nullable().describe("Accepted drafts, searched under its card"),
  }),
  tagged: true,
});

const shownSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: jsonObjectSchema,
  tokens: z.int(),
});

export const previewOverlay = contract({
  method: "POST",
  path: "/api/v1/tools/{id}/overlay-previews",
  summary: "See a tool as the model would with this overlay; saves nothing",
  description: [
    "An overlay is part of a tool's version, so saving one makes a new version, and each sync lays it over what the source lists. Live runs keep their version unless the new overlay restricts more. To go back to an earlier overlay, save it again: its old version cannot be activated.",
    "One that does not fit is refused when it is saved. If the source changes so that it no longer fits, as when a pinned argument is renamed, the tool goes out of service. It returns when the overlay is mended or the source fits it again, through review if the source has that.",
  ].join("\n\n"),
  access: ["viewer"],
  reach: { sources: OWN_TOOL },
  params: toolParams,
  body: checkedOverlaySchema,
  reply: z.object({
    listed: shownSchema.describe("Without an overlay"),
    overlaid: shownSchema,
    arguments: z
      .array(z.object({ pointer: z.string(), required: z.boolean() }))
      .describe("What can be pinned or, unless it is required, hidden"),
    problems: z
      .array(
        z.object({ field: z.enum(["pinned", "hidden"]), pointer: z.string(), message: z.string() }),
      )
      .describe("Why the overlay does not fit, and could not be saved"),
    endsVersion: z
      .boolean()
      .describe("It restricts more than the active version, which saving would so revoke"),
  }),
});

export const listCardRevisions = contract({
  method: "GET",
  path: "/api/v1/tools/{id}/card-revisions",
  summary: "List a card's history, newest first",
  access: ["viewer"],
  reach: { sources: OWN_TOOL },
  params: toolParams,
  query: pageQuerySchema,
  reply: pageSchema(
    z.object({
      revision: z.int(),
      card: cardSchema.nullable(),
      previous: cardSchema.nullable(),
      author: z.string(),
      at: timestampSchema,
    }),
  ),
});
