import { z } from "zod";
import { agentNameSchema, agentSchema } from "@/lib/access/agent";
import { policyNameSchema, policySchema } from "@/lib/access/policy";
import { accessRuleSchema } from "@/lib/access/rule";
import { grantSchema, groupNameSchema } from "@/lib/identity/grant";
import { jsonObjectSchema, sourceNameSchema } from "@/lib/platform/schemas";
import { mcpSourceSchema, openApiSourceSchema } from "@/lib/sources/config";
import { contract } from "../contract";
import { toolIdSchema, toolPatchSchema } from "./tools";

const sourceEntry = z.strictObject({
  config: z
    .discriminatedUnion("type", [mcpSourceSchema, openApiSourceSchema])
    .optional()
    .describe("Left out, the stored configuration stays, secrets included"),
  access: accessRuleSchema.nullish(),
  openIfNew: z.boolean().optional().describe("Without `access`, a new source is open to everyone"),
});

const problemSchema = z.object({
  path: z.array(z.union([z.string(), z.int()])),
  message: z.string(),
});

const changeSchema = z.object({
  action: z.enum(["add", "change", "remove"]),
  kind: z.enum(["source", "tool", "agent", "policy", "group"]),
  name: z.string(),
  fields: z
    .array(
      z.object({
        field: z.string(),
        before: z.unknown().optional(),
        after: z.unknown().optional(),
        hidden: z.literal(true).optional().describe("Its values may hold a secret, or are long"),
      }),
    )
    .describe("What differs"),
});
export type PlannedChange = z.output<typeof changeSchema>;

export const applyConfig = contract({
  method: "POST",
  path: "/api/v1/config/apply",
  summary: "Apply sources, tool settings, policies, agents and groups in one transaction, or none",
  description:
    "The server fills in no variables, reads no file and starts no process. A 400 lists each mistake's path and message in `details.mistakes`.",
  access: ["admin"],
  reach: {},
  body: z.strictObject({
    sources: z.record(sourceNameSchema, sourceEntry).default({}),
    tools: z.record(toolIdSchema, toolPatchSchema).default({}),
    agents: z.record(agentNameSchema, agentSchema).default({}),
    policies: z
      .record(policyNameSchema, policySchema)
      .optional()
      .describe("Left out, `prune` removes no policy"),
    groups: z
      .record(groupNameSchema, grantSchema)
      .optional()
      .describe("Left out, `prune` removes no group"),
    dryRun: z.boolean().default(false).describe("Only check and plan"),
    prune: z.boolean().default(false).describe("Also remove what is not stated here"),
    offline: z
      .boolean()
      .default(false)
      .describe("Contact no source, and leave unchecked what only a listing could tell"),
  }),
  reply: z.object({
    applied: z.boolean(),
    changes: z.array(changeSchema),
    warnings: z.array(problemSchema),
    toSync: z.array(z.string()).describe("The sources whose tools the catalog has yet to follow"),
  }),
  failures: ["conflict"],
  largeBody: true,
});

export const exportConfig = contract({
  method: "GET",
  path: "/api/v1/config",
  summary:
    "Get sources, tool settings, policies, agents and groups as a config file, with variables for secrets",
  access: ["admin"],
  reach: {},
  reply: z.object({
    sources: jsonObjectSchema,
    tools: jsonObjectSchema,
    agents: jsonObjectSchema,
    policies: jsonObjectSchema.optional().describe("If there are any"),
    groups: jsonObjectSchema.optional().describe("If any are mapped"),
  }),
});

export const getConfigSchema = contract({
  method: "GET",
  path: "/api/config.schema.json",
  summary: "Get the JSON Schema of config files, for editors",
  access: ["public"],
  reach: {},
  reply: jsonObjectSchema,
});
