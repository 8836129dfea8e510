// A stdio MCP server that runs the functions at a path. It only takes calls: listing is static.
import { Console } from "node:console";
import { pathToFileURL } from "node:url";
import {
  type CallToolResult,
  INVALID_PARAMS,
  type JSONRPCMessage,
  ProtocolError,
  Server,
  type ServerContext,
  type Transport,
} from "@modelcontextprotocol/server";
import split from "split2";
import { register as registerCommonJs } from "tsx/cjs/api";
import { register as registerEsm } from "tsx/esm/api";
import { messageOf } from "@/lib/platform/errors";
import {
  decimalOf,
  type ExactNumber,
  isJsonObject,
  type JsonObject,
  parseJson,
  stringifyJson,
} from "@/lib/platform/json";
import { findModules } from "./modules";

/** What the host is sent in place of a tool's arguments. */
export type HostArguments = { values: JsonObject; bigints: string[][]; caller: JsonObject };

type ToolFunction = (args: unknown, caller: object) => unknown;

const modules = findModules(process.argv[2] ?? "");
const loaded = new Map<string, ToolFunction>();

// Standard output carries MCP.
globalThis.console = new Console(process.stderr);
// One function's forgotten promise must not end the calls of the others.
process.on("unhandledRejection", () => {});
registerEsm();
registerCommonJs();

async function load(name: string): Promise<ToolFunction | undefined> {
  const exportAt = name.lastIndexOf(".") + 1;
  const module = modules.find(({ prefix }) => prefix === name.slice(0, exportAt));
  if (!module) return undefined;
  const exports = await import(pathToFileURL(module.file).href);
  // Outside a package of ES modules a file loads as CommonJS, whose exports arrive under `default`.
  const found = exports[name.slice(exportAt)] ?? exports.default?.[name.slice(exportAt)];
  if (typeof found !== "function") return undefined;
  loaded.set(name, found);
  return found;
}

function callerOf(
  who: JsonObject,
  meta: Record<string, unknown>,
  request: ServerContext["mcpReq"],
): object {
  let reports = 0;
  return {
    ...who,
    idempotencyKey: meta["toolcrib/idempotency-key"],
    token: meta["toolcrib/context"],
    signal: request.signal,
    progress(): void {
      const params = { progressToken: Number(meta.progressToken), progress: ++reports };
      void request.notify({ method: "notifications/progress", params });
    },
  };
}

function withBigints(values: JsonObject, paths: string[][]): object {
  for (const path of paths) {
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as JsonObject, values);
    const key = path.at(-1) as string;
    Reflect.set(holder, key, BigInt(decimalOf(holder[key] as number | ExactNumber).toFixed()));
  }
  return values;
}

function textOf(value: unknown): string | undefined {
  try {
    return typeof value === "string" ? value : stringifyJson(value);
  } catch (cause) {
    const why = cause instanceof RangeError ? "is too deep or holds itself" : "has no JSON form";
    throw new Error(`The function ran, but its result ${why}.`, { cause });
  }
}

function toResult(value: unknown): CallToolResult {
  const text = textOf(value);
  if (text === undefined) return { content: [] };
  const json: unknown = typeof value === "object" ? parseJson(text) : undefined;
  return {
    content: [{ type: "text", text }],
    ...(isJsonObject(json) && { structuredContent: json }),
  };
}

function toErrorResult(error: unknown): CallToolResult {
  return { content: [{ type: "text", text: messageOf(error) }], isError: true };
}

const server = new Server(
  { name: "toolcrib-functions", version: "1" },
  { capabilities: { tools: {} } },
);

server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
  const run = loaded.get(params.name) ?? (await load(params.name));
  if (!run) throw new ProtocolError(INVALID_PARAMS, `Unknown tool: ${params.name}`);
  try {
    const { values, bigints, caller } = params.arguments as HostArguments;
    return toResult(
      await run(withBigints(values, bigints), callerOf(caller, params._meta ?? {}, mcpReq)),
    );
  } catch (error) {
    return toErrorResult(error);
  }
});

function lineOf(message: JSONRPCMessage): string {
  try {
    return stringifyJson(message);
  } catch (error) {
    // A result that could just be written may be too deep inside its message. Its text is not.
    if (!("result" in message)) throw error;
    return stringifyJson({ ...message, result: { content: message.result.content } });
  }
}

// The SDK's own stdio transport rounds long numbers.
const transport: Transport = {
  async start() {
    process.stdin
      .pipe(split(parseJson))
      .on("data", (message: JSONRPCMessage) => transport.onmessage?.(message));
  },
  send: async (message) => void process.stdout.write(`${lineOf(message)}\n`),
  close: async () => process.exit(),
};

// A module's open sockets or timers would otherwise keep the process alive.
process.stdin.once("end", () => process.exit());
await server.connect(transport);
