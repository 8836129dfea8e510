import type { ContextLimits } from "@/lib/platform/context-limits";
import type { JsonObject } from "@/lib/platform/json";

export interface MetaTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export const SEARCH_TOOLS: MetaTool = {
  name: "search_tools",
  description:
    "Find tools for a task. Say in plain words what you want to do, in the tools' language (usually English); the best matches come back with their input schemas. Run one with execute_tool. If nothing fits, reword once, then tell the user.",
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", description: "What you want to do, such as: list unpaid invoices" },
      limit: {
        type: "integer",
        minimum: 1,
        maximum: 20,
        description: "How many tools; 5 by default",
      },
    },
    required: ["query"],
  },
};

export const EXECUTE_TOOL: MetaTool = {
  name: "execute_tool",
  description: "Run a tool that search_tools returned, with arguments that fit its input schema.",
  inputSchema: {
    type: "object",
    properties: {
      tool: { type: "string", description: "The tool's id or name" },
      arguments: { type: "object", additionalProperties: true },
      idempotencyKey: {
        type: "string",
        description:
          "For a write: any unique text. Repeat it on a retry and the write happens once.",
      },
    },
    required: ["tool", "arguments"],
  },
};

const BRIEF_SEARCH_TOOLS: MetaTool = {
  ...SEARCH_TOOLS,
  description:
    "Find tools for a task. Say in plain words what you want to do, in the tools' language (usually English). The best match comes with its input schema, and others as one line each in `more`: search for an id to get its schema. Run one with execute_tool. If nothing fits, reword once, then tell the user.",
  inputSchema: withProperties(SEARCH_TOOLS, {
    limit: { type: "integer", minimum: 1, maximum: 20 },
  }),
};

const FITTING: JsonObject = {
  select: {
    type: "string",
    description: "JMESPath, to get only what you need of a JSON result: [].{id: id, name: name}",
  },
  maxTokens: { type: "integer", minimum: 1, description: "A longer result is shortened" },
};

const FITTING_EXECUTE_TOOL: MetaTool = {
  ...EXECUTE_TOOL,
  inputSchema: withProperties(EXECUTE_TOOL, FITTING),
};

export const READ_RESULT: MetaTool = {
  name: "read_result",
  description: "Read more of a result that was shortened, without calling its tool again.",
  inputSchema: {
    type: "object",
    properties: {
      resultId: { type: "string" },
      select: { type: "string", description: "JMESPath, over the whole result" },
      offset: { type: "integer", minimum: 0 },
      maxTokens: { type: "integer", minimum: 1 },
    },
    required: ["resultId"],
  },
};

function withProperties({ inputSchema }: MetaTool, more: JsonObject): JsonObject {
  return { ...inputSchema, properties: { ...(inputSchema.properties as JsonObject), ...more } };
}

/** A run without limits has the two that every release has had, with the same arguments. */
export function metaToolsFor({ result_tokens, schemas }: ContextLimits = {}): MetaTool[] {
  const search = schemas === undefined ? SEARCH_TOOLS : BRIEF_SEARCH_TOOLS;
  if (result_tokens !== undefined) return [search, FITTING_EXECUTE_TOOL, READ_RESULT];
  return [search, schemas === undefined ? EXECUTE_TOOL : FITTING_EXECUTE_TOOL];
}

export function isMetaTool(name: string | undefined): boolean {
  return [SEARCH_TOOLS, EXECUTE_TOOL, READ_RESULT].some((tool) => tool.name === name);
}
