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
  .describe(
    "Who may use the source's tools. A source without a rule is eligible to nobody. Left out, the stored rule stays; null clears it",
  );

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
    .describe(
      "Where tools come from, by name. A source's settings are replaced whole, and paths start from this file",
    ),
  functions: z
    .union([z.string(), functionsFolderSchema])
    .describe(
      "A folder of TypeScript modules, each of which becomes a source of its name. Only in the server's own file",
    ),
  tools: z
    .record(toolIdSchema, toolPatchSchema)
    .describe(
      "Cards, rules, approvals and overlays, by tool id. Only the settings that are stated change, each as a whole; null clears one",
    ),
  policies: z
    .record(policyNameSchema, policySchema)
    .describe(
      "Approvals and conditions for all tools that match, now or later, by name. Each is replaced whole, and a prune spares them all unless a file has this section",
    ),
  agents: z
    .record(agentNameSchema, agentSchema)
    .describe("Agents, by name. Each is replaced whole"),
  groups: z
    .record(groupNameSchema, grantSchema)
    .describe(
      "The role and sources that each single sign-on group gives its members. A prune spares them all unless a file has this section",
    ),
};

export const DESKTOP_SERVERS = z
  .record(z.string(), z.looseObject({}))
  .describe(
    'MCP servers as desktop clients write them, each of which becomes a source: "Fleet Tools" is fleet-tools. Disabled ones are passed over. Nobody may use one until it has `access` here or a rule in the console',
  );

/** Keys that agent files hold for the program that runs the model. */
export const RUNNER_FIELDS = {
  name: z.unknown().optional().describe("The agent's name. Left out, it is named after the file"),
  version: z.unknown().optional().describe("Accepted and not used"),
  model: z.unknown().optional().describe("Accepted and not used"),
};

/** Keys for editors, and `x-` keys, which give YAML anchors a place to live. */
export const IGNORED_KEY = /^(x-|\$schema$)/;
