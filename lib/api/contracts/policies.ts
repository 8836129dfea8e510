import { z } from "zod";
import { appliedPolicySchema, policyNameSchema, policySchema } from "@/lib/access/policy";
import {
  coverageSchema,
  coveredToolSchema,
  policyWarningSchema,
} from "@/lib/access/policy-coverage";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";
import { toolParams } from "./tools";

const params = z.object({ name: policyNameSchema });
const shownPolicySchema = appliedPolicySchema.extend({
  tools: z.array(z.string()),
  covers: z.int().describe("How many of today's tools it covers"),
  warnings: z.array(policyWarningSchema).describe("Why it may not do what was meant"),
});

export const listPolicies = contract({
  method: "GET",
  path: "/api/v1/policies",
  summary: "List the policies, with how many tools each covers",
  access: ["viewer"],
  reach: {},
  reply: z.object({ items: z.array(shownPolicySchema) }),
});

export const getPolicy = contract({
  method: "GET",
  path: "/api/v1/policies/{name}",
  summary: "Get a policy",
  access: ["viewer"],
  reach: {},
  params,
  reply: shownPolicySchema,
  tagged: true,
});

export const putPolicy = contract({
  method: "PUT",
  path: "/api/v1/policies/{name}",
  summary: "Create or replace a policy, for every call from now on and for tools that arrive later",
  description: [
    "All policies that cover a tool apply, beside its own `allowIf` and `approval`, and none loosens another. One approval answers all that ask. A tool's own `approval` asks an operator.",
    "An owner cannot take a tool out from under a policy by changing its class. They do decide what their source lists, and a renamed tool is a new one, so prefer a glob to a list of names.",
  ].join("\n\n"),
  access: ["admin"],
  reach: {},
  params,
  body: policySchema,
  reply: shownPolicySchema,
  failures: ["conflict"],
  tagged: true,
});

export const deletePolicy = contract({
  method: "DELETE",
  path: "/api/v1/policies/{name}",
  summary: "Delete a policy",
  access: ["admin"],
  reach: {},
  params,
  reply: z.object({ name: z.string() }),
  tagged: true,
});

export const previewPolicy = contract({
  method: "POST",
  path: "/api/v1/policy-previews",
  summary: "List the tools that a policy would cover, and what else guards them; saves nothing",
  access: ["viewer"],
  reach: {},
  query: pageQuerySchema.extend({
    name: z.string().optional().describe("The saved policy that it would replace"),
    alone: z.stringbool().optional().describe("List only the tools that nothing else guards"),
  }),
  body: policySchema,
  reply: coverageSchema,
});

export const listToolPolicies = contract({
  method: "GET",
  path: "/api/v1/tools/{id}/policies",
  summary: "List the policies that cover a tool",
  access: ["viewer"],
  reach: { sources: { names: { "params.id": "tool" } } },
  params: toolParams,
  reply: z.object({ items: z.array(appliedPolicySchema) }),
});

export const listUnguardedTools = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/unguarded",
  summary: "List a source's destructive tools that neither a policy nor their own settings guard",
  description:
    "A policy counts if it always asks, or singles the tool out by its name or class. A condition on all of a source's calls, such as one on the plan, does not.",
  access: ["viewer"],
  reach: { sources: { names: { "params.name": "source" } } },
  params: z.object({ name: sourceNameSchema }),
  query: pageQuerySchema,
  reply: pageSchema(coveredToolSchema),
});
