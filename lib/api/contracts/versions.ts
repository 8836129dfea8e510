import { z } from "zod";
import { CHANGED_PARTS } from "@/lib/catalog/changed-parts";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { overlaySchema } from "@/lib/catalog/overlay";
import { versionStatusSchema } from "@/lib/catalog/tool-summary";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";
import { contract, OWN_TOOL } from "../contract";
import { toolIdSchema, toolParams } from "./tools";

const versionParams = toolParams.extend({ version: z.coerce.number().pipe(z.int32()) });
const reason = z.string().trim().min(1).max(2000);
const comparedWith = z.int().nullable().describe("The version to read its changes against");
const replacement = toolIdSchema
  .optional()
  .describe("The tool that callers are told to use instead, if they may see it");
const STAYS_STOPPED =
  "If this is the tool's newest version, whatever its source makes of it next waits for review, even after an absence or a change of class, until an owner activates this version or a later one.";
const replaced = { names: { ...OWN_TOOL.names, "body.replacement": "pointedTool" } } as const;

const versionStateSchema = z.object({
  id: z.string(),
  version: z.int(),
  status: versionStatusSchema.describe(
    "New runs get only the `active` version. A `pending` one waits for review. A `deprecated` one works until its sunset for runs that hold it, and a `revoked` one for none",
  ),
  reason: z.string().nullable(),
  replacement: z.string().nullable(),
  sunsetAt: timestampSchema.nullable(),
});

const versionSchema = versionStateSchema.omit({ id: true }).extend({
  toolId: z.string(),
  digest: z
    .string()
    .describe(
      "SHA-256 of the RFC 8785 form of the tool's id, description, schemas, class, binding and any overlay. No card, rule or credential is in it",
    ),
  sideEffect: z.enum(SIDE_EFFECTS),
  tokens: z.int().describe("Estimated cost of the definition in a model's context"),
  wasActive: z.boolean(),
  revokedByOwner: z.boolean(),
  deprecatedByOwner: z.boolean(),
  createdAt: timestampSchema,
  statusAt: timestampSchema,
});

export const listVersions = contract({
  method: "GET",
  path: "/api/v1/tools/{id}/versions",
  summary: "List a tool's versions, newest first, with the live runs that hold each",
  access: ["viewer"],
  reach: { sources: OWN_TOOL },
  params: toolParams,
  query: pageQuerySchema,
  reply: pageSchema(
    versionSchema.extend({
      liveRuns: z.int().describe("Agents' runs that hold it and can still call it"),
      hasEnded: z.boolean().describe("Revoked, or past its sunset"),
      canActivate: z
        .boolean()
        .describe(
          "A revoked version can be activated only while its source still lists its content",
        ),
      explanation: z.string().nullable().describe("`reason`, in words"),
      comparedWith,
    }),
  ),
});

const describedSchema = z.object({
  description: z.string(),
  inputSchema: jsonObjectSchema,
  outputSchema: jsonObjectSchema.optional(),
});

export const getVersion = contract({
  method: "GET",
  path: "/api/v1/tools/{id}/versions/{version}",
  summary: "Get a version with its exact definition",
  access: ["viewer"],
  reach: { sources: OWN_TOOL },
  tagged: true,
  params: versionParams,
  reply: versionSchema.extend({
    definition: describedSchema.extend({
      overlay: overlaySchema.optional(),
      listed: describedSchema.optional().describe("Under an overlay, the source's own"),
      sideEffect: z.enum(SIDE_EFFECTS),
      binding: z.object({
        type: z.enum(["mcp", "openapi", "functions"]),
        url: z.string(),
        operation: z.string(),
        arguments: jsonObjectSchema.optional(),
        accept: z.string().optional(),
      }),
    }),
  }),
});

export const activateVersion = contract({
  method: "POST",
  path: "/api/v1/tools/{id}/versions/{version}/activate",
  summary: "Activate a version that waits for review, or go back to an earlier one",
  description:
    "A revoked version comes back under a new number, so runs that saw it revoked never see it return, and only while its source still lists it. If the same content waits for review, that version is activated instead.",
  access: ["admin"],
  reach: { sources: OWN_TOOL },
  params: versionParams,
  reply: versionStateSchema,
});

export const deprecateVersion = contract({
  method: "POST",
  path: "/api/v1/tools/{id}/versions/{version}/deprecate",
  summary: "Keep a version out of new runs, and end it for the others at its sunset",
  description: STAYS_STOPPED,
  access: ["admin"],
  reach: { sources: replaced },
  tagged: true,
  params: versionParams,
  body: z
    .strictObject({
      replacement,
      terminal: z.boolean().optional().describe("Nothing replaces it. Give this or `replacement`"),
      sunsetAt: timestampSchema
        .optional()
        .describe("When it stops working for the runs that hold it"),
      reason: reason.optional(),
    })
    .refine((body) => !body.replacement !== !body.terminal, {
      path: ["replacement"],
      error: 'give either a tool id, or "terminal": true',
    }),
  reply: versionStateSchema,
});

export const revokeVersion = contract({
  method: "POST",
  path: "/api/v1/tools/{id}/versions/{version}/revoke",
  summary: "Revoke a version at once, for every run that holds it",
  description: `Calls to it get \`tool_version_revoked\`, and no sync brings its content back. ${STAYS_STOPPED}`,
  access: ["admin"],
  reach: { sources: replaced },
  params: versionParams,
  body: z.strictObject({ reason, replacement }),
  reply: versionStateSchema,
});

export const listReviews = contract({
  method: "GET",
  path: "/api/v1/reviews",
  summary: "List the versions that wait for review, by tool, with what each changes",
  access: ["viewer"],
  reach: { sources: { names: { "query.source": "source" }, narrows: true } },
  query: pageQuerySchema.extend({ source: z.string().max(200).optional() }),
  reply: pageSchema(
    z.object({
      id: z.string(),
      source: z.string(),
      version: z.int(),
      digest: z.string(),
      activeVersion: z.int().nullable(),
      comparedWith,
      explanation: z.string().nullable().describe("Why it waits"),
      needsCare: z.boolean().describe("An owner stopped the tool, or its class was lowered"),
      changes: z.array(
        z.object({
          part: z.enum(CHANGED_PARTS),
          before: z.string().optional(),
          after: z.string().optional().describe("Given for the class, address and description"),
        }),
      ),
    }),
  ).extend({ outOfService: z.int().describe("Enabled tools with no active version meanwhile") }),
});

export const decideReviews = contract({
  method: "POST",
  path: "/api/v1/reviews",
  summary: "Activate or reject many versions that wait for review, all or none",
  description:
    "Rejecting a version revokes it, and takes a `reason`. Each version gets an audit entry. If any no longer waits, nothing changes, and the `conflict` names them in `details.versions`. Repeating a decision is harmless.",
  access: ["admin"],
  reach: { sources: { names: { "body.versions.id": "tool" } } },
  body: z
    .strictObject({
      decision: z.enum(["activate", "reject"]),
      versions: z
        .array(z.strictObject({ id: toolIdSchema, version: z.int32() }))
        .min(1)
        .max(10_000),
      reason: reason.optional(),
    })
    .refine((body) => (body.decision === "reject") === (body.reason !== undefined), {
      path: ["reason"],
      error: "goes with a rejection, and only with that",
    }),
  reply: z.object({ selected: z.int(), changed: z.int() }),
  failures: ["conflict"],
});
