import { z } from "zod";
import { agentNameSchema, agentSchema } from "@/lib/access/agent";
import { policyNameSchema, policySchema } from "@/lib/access/policy";
import { accessRuleSchema } from "@/lib/access/rule";
import { toolIdSchema, toolPatchSchema } from "@/lib/api/contracts/tools";
import { grantSchema, groupNameSchema } from "@/lib/identity/grant";
import { sourceNameSchema } from "@/lib/platform/schemas";
import {
  functionsSourceSchema,
  mcpSourceSchema,
  openApiFileSourceSchema,
  stdioSourceSchema,
} from "@/lib/sources/config";

const access = accessRuleSchema
  .nullish()
  .describe("Who may use the source's tools. A source without a rule is eligible to nobody");

export const SOURCE_SCHEMAS = {
  mcp: mcpSourceSchema.extend({ access }),
  stdio: stdioSourceSchema.extend({ access }),
  openapi: openApiFileSourceSchema.extend({ access }),
  functions: functionsSourceSchema.extend({ access }),
};

export const functionsFolderSchema = SOURCE_SCHEMAS.functions.omit({ type: true, tools: true });

/** The sections of toolcrib.yaml. The reader checks sources one by one, for exact messages. */
export const SECTIONS = {
  sources: z
    .record(sourceNameSchema, z.union(Object.values(SOURCE_SCHEMAS)))
    .describe("Where tools come from, by name"),
  functions: z
    .union([z.string(), functionsFolderSchema])
    .describe("A folder of TypeScript modules, each of which becomes a source of its name"),
  tools: z
    .record(toolIdSchema, toolPatchSchema)
    .describe("Cards, rules, approvals and overlays, by tool id"),
  policies: z
    .record(policyNameSchema, policySchema)
    .describe("Approvals and conditions for all tools that match, now or later, by name"),
  agents: z.record(agentNameSchema, agentSchema).describe("Agents, by name"),
  groups: z
    .record(groupNameSchema, grantSchema)
    .describe("The role and sources that each single sign-on group gives its members"),
};

export const DESKTOP_SERVERS = z
  .record(z.string(), z.looseObject({}))
  .describe("MCP servers as desktop clients write them, each of which becomes a source");

/** Keys that agent files hold for the program that runs the model. */
export const RUNNER_KEYS = ["name", "version", "model"];

/** Keys for editors, and `x-` keys, which give YAML anchors a place to live. */
export const IGNORED_KEY = /^(x-|\$schema$)/;
