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

const review = z.enum(["none", "changes", "all"]);
const timeoutMs = z.int().min(1).max(MAX_TIMEOUT_MS);

const common = {
  review: review
    .default("none")
    .describe(
      "Which new versions wait for an operator: those of known tools with `changes`, and new tools too with `all`. One that lowers a tool's class, or follows an owner's revocation or deprecation, always waits",
    ),
  timeoutMs: timeoutMs
    .default(30_000)
    .describe(
      "For one call, page of a listing or fetch of a spec, with connecting and redirects. Progress from an MCP server or a function starts it afresh, for up to ten minutes in all. It stands still while a user answers a question",
    ),
  maxConcurrentCalls: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe(
      `Calls in flight from each node, ${DEFAULT_CONCURRENT_CALLS} by default. One tenant can have half, and two a third each, so with a single tenant set twice what the backend should get. A call past its share gets \`rate_limited\` and is not sent`,
    ),
  capture: captureModeSchema.optional(),
};

const credentials = {
  headers: z
    .record(headerName, headerValue)
    .optional()
    .describe(
      "Sent with the source's own requests. No route returns their values and no argument can set them. They may replace `User-Agent`, and an API's `Accept`",
    ),
  auth: upstreamAuthSchema
    .optional()
    .describe("The source's own credential: HTTP Basic, an API key, or OAuth client credentials"),
};

const ABOUT_CONNECTIONS =
  "Makes each call with its own user's or tenant's credential. The source's `headers`, `auth` and URL query then serve only to list its tools";

const tools = z
  .array(z.string().min(1))
  .optional()
  .describe(
    "Only these tools come in: names without the source's prefix, in which `*` matches anything",
  );

const elicitation = z
  .boolean()
  .optional()
  .describe(
    "Whether the server may ask users questions. Without it, that depends on the caller, so a server of 2025 gets further sessions or processes for users who can be asked. Set `false` if it can run only once or keeps state that all callers must see: no question is then relayed. Set `true` if it lists some tools only to clients that it can ask, or asks often",
  );

const env = z
  .record(z.string(), z.string())
  .optional()
  .describe(
    "The process's environment. Of the server's own it gets only HOME, LOGNAME, PATH, SHELL, TERM and USER",
  );

function patterns(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(z.string()).optional().describe(`${description}. \`*\` matches anything`);
}

const operationFilter = z.strictObject({
  tags: patterns("Tags of operations"),
  paths: patterns("Paths as the spec writes them, such as `/users/{id}`"),
  names: patterns("Tools' names, without the source's prefix"),
});

export const mcpSourceSchema = z.strictObject({
  type: z
    .literal("mcp")
    .describe("An MCP server over HTTP. Revisions from 2024-11-05 to 2026-07-28 are negotiated"),
  url: httpUrl.describe(
    "The server's endpoint. Its query may hold a secret, but the rest is shown and is part of each version, so changing that revokes them all",
  ),
  transport: z
    .enum(["http", "sse"])
    .optional()
    .describe("Without it, Streamable HTTP is tried first and legacy SSE second"),
  elicitation,
  tools,
  ...credentials,
  connections: connectionsSchema.optional().describe(ABOUT_CONNECTIONS),
  ...common,
});

export const openApiSourceSchema = z.strictObject({
  type: z
    .literal("openapi")
    .describe(
      "An HTTP API with a Swagger 2.0 or OpenAPI 3.0 to 3.2 spec. Each operation is a tool, named by its `operationId` or else its method and path, whose arguments are its parameters and `body`. GET, HEAD, OPTIONS and QUERY are `read`, DELETE is `destructive` and the rest are `write`, unless the operation has `x-toolcrib-side-effect`",
    ),
  spec: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe(
      "The spec itself, as an object or as JSON or YAML text, in place of `specUrl`. It can refer to no other file, so bundle it first",
    ),
  specUrl: httpUrl
    .optional()
    .describe(
      "Where each sync fetches the spec. It is sent `headers` and `auth`, unless `baseUrl` has another origin. A `$ref` may name other files of the origin that serves it",
    ),
  baseUrl: httpUrl
    .optional()
    .describe(
      "Where calls go. It replaces the spec's server URL whole, base path included. Without it each operation uses its first usable server, so the spec decides where credentials go. Changing more than its query revokes every version",
    ),
  serverVariables: z
    .record(z.string(), z.string())
    .optional()
    .describe("Values for the variables of the spec's server URLs, in place of their defaults"),
  include: operationFilter.optional().describe("Only operations that match some entry come in"),
  exclude: operationFilter
    .optional()
    .describe("Operations that match some entry stay out, whatever `include` and `tools` say"),
  tools,
  ...credentials,
  connections: openApiConnectionsSchema.optional().describe(ABOUT_CONNECTIONS),
  ...common,
});

/** The field as a patch takes it. A description that stood under the null would not be shown. */
function removable<Value extends z.ZodType>(
  field: z.ZodOptional<Value>,
): z.ZodOptional<z.ZodNullable<Value>> {
  const value = field.unwrap();
  return value
    .nullable()
    .optional()
    .meta({ description: field.description ?? value.description });
}

const mcp = mcpSourceSchema.shape;
const openApi = openApiSourceSchema.shape;

/** A field that is left out stays as it is, and null removes one. */
export const sourcePatchSchema = z.strictObject({
  url: mcp.url.optional(),
  transport: removable(mcp.transport),
  elicitation: removable(elicitation),
  spec: openApi.spec,
  specUrl: openApi.specUrl,
  baseUrl: removable(openApi.baseUrl),
  serverVariables: removable(openApi.serverVariables),
  include: removable(openApi.include),
  exclude: removable(openApi.exclude),
  tools: removable(tools),
  headers: z
    .record(headerName, headerValue.nullable())
    .nullish()
    .describe("They change one by one: a header that is left out stays, and null removes one"),
  auth: removable(credentials.auth),
  connections: connectionsPatchSchema
    .nullish()
    .describe(
      `${ABOUT_CONNECTIONS}. It is replaced whole, but a \`clientSecret\` that is left out stays with its client`,
    ),
  review: review.optional().meta({ description: common.review.description }),
  timeoutMs: timeoutMs.optional().meta({ description: common.timeoutMs.description }),
  maxConcurrentCalls: removable(common.maxConcurrentCalls),
  capture: removable(common.capture),
});
export type SourcePatch = z.output<typeof sourcePatchSchema>;

// The three below touch this machine, so only the server's own config file may declare them.

export const openApiFileSourceSchema = openApiSourceSchema.extend({
  specFile: z
    .string()
    .optional()
    .describe(
      "The spec's path from this file, in place of `specUrl`. A `$ref` may name files in its folder and below. `toolcrib apply` joins them and sends the result as `spec`",
    ),
});

export const stdioSourceSchema = z.strictObject({
  type: z
    .literal("mcp")
    .describe("An MCP server that Toolcrib starts, over stdio. Only in the server's own file"),
  command: z
    .string()
    .min(1)
    .describe(
      "The program, run without a shell when it is first needed and stopped when idle. A descendant that leaves its process group, as a daemon does, is not stopped. The command is part of each version, so changing it revokes them all",
    ),
  args: z
    .array(z.string())
    .optional()
    .describe("Its arguments. They are in no version, and no route returns them"),
  env,
  cwd: z.string().optional().describe("The folder that it runs in. By default, that of this file"),
  elicitation,
  tools,
  ...common,
});

export const functionsSourceSchema = z.strictObject({
  type: z
    .literal("functions")
    .describe(
      "Exported TypeScript functions, run in a child process. Only in the server's own file. JSDoc gives a tool's description, without which it is skipped, and `@sideEffect`, without which it counts as a `write`. The first parameter's type is its input schema, with keywords such as `@minimum`, `@pattern`, `@format` and `@asType integer`. The second gets `userId`, `tenantId`, `scopes`, `runId`, `callId`, `idempotencyKey`, `token` (the signed context), `signal` (fires on a timeout or a cancellation), `progress()` and, if an operator or the release gate only named the user, `runKind` and `ownerId`",
    ),
  path: z
    .string()
    .min(1)
    .describe(
      "From this file: a module, or a folder of .ts and .mts modules whose tools are named `<module>.<export>`. Subfolders, tests and names that start with `_` give no tools. A module may import files, packages installed beside it and the `paths` of the nearest tsconfig.json. Top-level await needs an ES module. A sync runs none of the code and checks no types, but a syntax error fails it",
    ),
  env,
  tools,
  ...common,
});

export type McpSource = z.output<typeof mcpSourceSchema>;
export type OpenApiSource = z.output<typeof openApiFileSourceSchema>;
export type StdioSource = z.output<typeof stdioSourceSchema>;
export type FunctionsSource = z.output<typeof functionsSourceSchema>;
export type SourceConfig = McpSource | OpenApiSource | StdioSource | FunctionsSource;
