import { z } from "zod";

export const sourceNameSchema = z
  .string()
  .max(64)
  .regex(
    /^[a-z0-9][a-z0-9_-]*$/,
    "use lower-case letters, digits, _ and -, a letter or digit first",
  )
  .refine((name) => !name.includes("__") && !name.endsWith("_"), "must not hold __ or end in _");

const httpUrl = z
  .url({
    protocol: /^https?$/,
    error: ({ input }) => (input === undefined ? undefined : "must be an http or https URL"),
    abort: true,
  })
  .max(4000)
  .refine((url) => {
    const { username, password } = new URL(url);
    return !username && !password;
  }, 'must not hold a user name or password; use auth: {"type": "basic", …}');

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a valid header name");
const headerValue = z
  .string()
  .max(16_000)
  .regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of Latin-1 text")
  .refine((text) => !text.includes("\u00a0"), "must not hold a no-break space; type it again");

export const upstreamAuthSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("basic"), username: z.string(), password: z.string() }),
  z.strictObject({
    type: z.literal("apiKey"),
    in: z.enum(["header", "query", "cookie"]),
    name: headerName,
    value: headerValue,
  }),
  z.strictObject({
    type: z.literal("oauth2"),
    tokenUrl: httpUrl,
    clientId: z.string(),
    clientSecret: z.string(),
    scopes: z.array(z.string()).optional(),
    audience: z.string().optional(),
    /** RFC 8707. An MCP source offers its own URL, unless this is given; `false` sends none. */
    resource: z.union([z.string().min(1), z.literal(false)]).optional(),
  }),
]);
export type UpstreamAuth = z.output<typeof upstreamAuthSchema>;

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
};
const credentials = {
  headers: z.record(headerName, headerValue).optional(),
  auth: upstreamAuthSchema.optional(),
};
/** Names or globs; only these come in. */
const tools = z.array(z.string().min(1)).optional();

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
  tools,
  ...credentials,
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
  ...common,
});

/** A field that is left out stays as it is, and null removes one. Headers go one by one. */
export const sourcePatchSchema = z.strictObject({
  url: httpUrl.optional(),
  transport: mcpSourceSchema.shape.transport.nullable(),
  spec: openApiSourceSchema.shape.spec,
  specUrl: httpUrl.optional(),
  baseUrl: httpUrl.nullish(),
  serverVariables: openApiSourceSchema.shape.serverVariables.nullable(),
  include: operationFilter.nullish(),
  exclude: operationFilter.nullish(),
  tools: tools.nullable(),
  headers: z.record(headerName, headerValue.nullable()).nullish(),
  auth: upstreamAuthSchema.nullish(),
  review: common.review.unwrap().optional(),
  timeoutMs: common.timeoutMs.unwrap().optional(),
  maxConcurrentCalls: common.maxConcurrentCalls.nullable(),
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
