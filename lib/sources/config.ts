import { z } from "zod";
import { captureModeSchema } from "@/lib/catalog/capture-setting";
import {
  connectionsPatchSchema,
  connectionsSchema,
  openApiConnectionsSchema,
} from "./connections/config";
import { headerName, headerValue, httpUrl, upstreamAuthSchema } from "./http/config";

/** Also the longest that progress can keep a call going. The ledger's claims must outlast it. */
export const MAX_TIMEOUT_MS = 600_000;

export const DEFAULT_CONCURRENT_CALLS = 512;

const common = {
  review: z.enum(["none", "changes", "all"]).default("none"),
  timeoutMs: z.int().min(1).max(MAX_TIMEOUT_MS).default(30_000),
  maxConcurrentCalls: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe(
      `Calls in flight from each node, of which one tenant can have half. ${DEFAULT_CONCURRENT_CALLS} by default`,
    ),
  capture: captureModeSchema.optional(),
};
const credentials = {
  headers: z.record(headerName, headerValue).optional(),
  auth: upstreamAuthSchema.optional(),
};
/** Names or globs; only these come in. */
const tools = z.array(z.string().min(1)).optional();

const elicitation = z
  .boolean()
  .optional()
  .describe(
    "Whether the server is told that it may ask users. Without it, that depends on the caller",
  );

const operationFilter = z.strictObject({
  tags: z.array(z.string()).optional(),
  paths: z.array(z.string()).optional(),
  names: z.array(z.string()).optional(),
});

export const mcpSourceSchema = z.strictObject({
  type: z.literal("mcp"),
  url: httpUrl,
  /** Without it, Streamable HTTP is tried first and legacy SSE second. */
  transport: z.enum(["http", "sse"]).optional(),
  elicitation,
  tools,
  ...credentials,
  connections: connectionsSchema.optional(),
  ...common,
});

export const openApiSourceSchema = z.strictObject({
  type: z.literal("openapi"),
  spec: z.union([z.string(), z.record(z.string(), z.unknown())]).optional(),
  specUrl: httpUrl.optional(),
  baseUrl: httpUrl.optional(),
  serverVariables: z.record(z.string(), z.string()).optional(),
  include: operationFilter.optional(),
  exclude: operationFilter.optional(),
  tools,
  ...credentials,
  connections: openApiConnectionsSchema.optional(),
  ...common,
});

/** A field that is left out stays as it is, and null removes one. Headers go one by one. */
export const sourcePatchSchema = z.strictObject({
  url: httpUrl.optional(),
  transport: mcpSourceSchema.shape.transport.nullable(),
  elicitation: elicitation.nullable(),
  spec: openApiSourceSchema.shape.spec,
  specUrl: httpUrl.optional(),
  baseUrl: httpUrl.nullish(),
  serverVariables: openApiSourceSchema.shape.serverVariables.nullable(),
  include: operationFilter.nullish(),
  exclude: operationFilter.nullish(),
  tools: tools.nullable(),
  headers: z.record(headerName, headerValue.nullable()).nullish(),
  auth: upstreamAuthSchema.nullish(),
  connections: connectionsPatchSchema.nullish(),
  review: common.review.unwrap().optional(),
  timeoutMs: common.timeoutMs.unwrap().optional(),
  maxConcurrentCalls: common.maxConcurrentCalls.nullable(),
  capture: common.capture.nullable(),
});
export type SourcePatch = z.output<typeof sourcePatchSchema>;

// The three below touch this machine, so only the server's own config file may declare them.

export const openApiFileSourceSchema = openApiSourceSchema.extend({
  specFile: z.string().optional(),
});

export const stdioSourceSchema = z.strictObject({
  type: z.literal("mcp"),
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  cwd: z.string().optional(),
  elicitation,
  tools,
  ...common,
});

export const functionsSourceSchema = z.strictObject({
  type: z.literal("functions"),
  /** A folder of modules, whose tools are named `<module>.<export>`, or a single module. */
  path: z.string().min(1),
  env: z.record(z.string(), z.string()).optional(),
  tools,
  ...common,
});

export type McpSource = z.output<typeof mcpSourceSchema>;
export type OpenApiSource = z.output<typeof openApiFileSourceSchema>;
export type StdioSource = z.output<typeof stdioSourceSchema>;
export type FunctionsSource = z.output<typeof functionsSourceSchema>;
export type SourceConfig = McpSource | OpenApiSource | StdioSource | FunctionsSource;
