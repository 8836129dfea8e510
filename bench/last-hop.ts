// The CPU time of one call through a backend, against a bare undici request for the same answer.
//   npx tsx bench/last-hop.ts
// The bare request uses a kept-alive connection, and writes and parses the same JSON. The two take
// turns by rounds, and the figure is the median of the later half.
import { fork } from "node:child_process";
import { once } from "node:events";
import { pino } from "pino";
import { Agent } from "undici";
import { openBackend } from "@/lib/sources/backends";
import { mcpSourceSchema, openApiSourceSchema } from "@/lib/sources/config";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { against, median, printHeading, printRow } from "./measure";

const KINDS = {
  "modern-json": "MCP 2026-07-28, JSON",
  "modern-events": "MCP 2026-07-28, event stream",
  "sessions-json": "MCP with sessions, JSON",
  "sessions-events": "MCP with sessions, event stream",
  openapi: "OpenAPI",
} as const;
type Kind = keyof typeof KINDS;

const ROUNDS = 20;
const CALLS_A_ROUND = 400;
const ARGUMENTS = { body: { amount: 12, note: "hello" } };
/** As long as a signed one. */
const CONTEXT = "x".repeat(600);

async function serve(kind: Kind): Promise<string> {
  if (kind === "openapi") return (await startHttpBackend()).url;
  const { source } = await startRawMcpBackend(kind);
  return "url" in source ? source.url : "";
}

async function microsecondsEach(call: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  for (let count = 0; count < CALLS_A_ROUND; count++) await call();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / CALLS_A_ROUND;
}

async function compare(kind: Kind): Promise<void> {
  // In a process of its own, so that its CPU time is not counted.
  const server = fork(process.argv[1] ?? "", [kind]);
  const [url] = (await once(server, "message")) as [string];
  const config =
    kind === "openapi"
      ? openApiSourceSchema.parse(ordersSource(url))
      : mcpSourceSchema.parse({ type: "mcp", url });
  const backend = openBackend(config, { log: pino({ enabled: false }), onListChanged() {} });
  const { tools } = await backend.list();
  const definition = tools.find(({ name }) => name === "echo" || name === "createOrder");
  if (!definition) throw new Error("The backend does not list its tool.");
  const dispatch = {
    definition,
    arguments: ARGUMENTS,
    principal: { userId: "user", tenantId: "tenant" },
    runId: "run",
    callId: "call",
    context: CONTEXT,
    signal: new AbortController().signal,
  };

  async function ours(): Promise<void> {
    const outcome = await backend.call(dispatch);
    if (outcome.kind !== "answered" || outcome.isError) throw new Error("A call failed.");
  }

  const agent = new Agent();
  const { origin, pathname: path } = new URL(url);
  const headers = { "content-type": "application/json", "toolcrib-context": CONTEXT };
  const params = { name: "echo", arguments: ARGUMENTS };
  async function bare(): Promise<unknown> {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const answer = await agent.request({ origin, path, method: "POST", headers, body });
    return JSON.parse((await answer.body.text()).replace(/^data: /, ""));
  }

  const rounds: [bare: number, ours: number][] = [];
  while (rounds.length < ROUNDS) {
    rounds.push([await microsecondsEach(bare), await microsecondsEach(ours)]);
  }
  const warm = rounds.slice(ROUNDS / 2);
  const baseline = median(warm.map(([one]) => one));
  const own = median(warm.map(([, one]) => one));
  printRow(KINDS[kind], baseline.toFixed(0), against(own, baseline, 0));
  await Promise.all([backend.close(), agent.close()]);
  server.disconnect();
}

if (process.send) {
  process.once("disconnect", () => process.exit());
  process.send(await serve(process.argv[2] as Kind));
} else {
  printHeading("Backend", "Bare request, µs of CPU", "Toolcrib, µs of CPU");
  for (const kind of Object.keys(KINDS) as Kind[]) await compare(kind);
}
