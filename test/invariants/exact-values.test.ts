import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createClient, parseJson, stringifyJson } from "@/lib/client";
import { exactJsonText, integerText } from "../support/exact-json";
import { ordersSource, startHttpBackend } from "../support/http-backend";
import { MODERN_META, postMcp } from "../support/mcp-clients";
import { startRawMcpBackend } from "../support/raw-mcp-backend";
import { startTestNode } from "../support/test-node";

// Every backend answers with what it was sent. All that is compared here is text.

const MCP_TRANSPORTS = ["sessions-events", "modern-json", "sse", "stdio"] as const;

let node;
let run;
let api;
let servers;
let folder;
let keys = 0;

beforeAll(async () => {
  api = await startHttpBackend();
  api.answer = ({ body }, response) =>
    void response.setHeader("content-type", "application/json").end(`{"body":${body}}`);
  servers = await Promise.all(MCP_TRANSPORTS.map(startRawMcpBackend));
  folder = mkdtempSync(path.join(tmpdir(), "toolcrib-exact-"));
  writeFileSync(
    path.join(folder, "echo.ts"),
    "/** Echoes. */\nexport function echo(args: { body: { amount: number; value: unknown } }) { return args; }",
  );
  const inputSchema = { properties: { body: { properties: { amount: { type: "number" } } } } };
  const sources = {
    openapi: ordersSource(api.url),
    functions: { type: "functions", path: "echo.ts" },
  };
  for (const [at, server] of servers.entries()) {
    server.tools = JSON.stringify([{ name: "echo", inputSchema }]);
    sources[MCP_TRANSPORTS[at]] = { type: "mcp", ...server.source };
  }
  for (const source of Object.values(sources)) source.access = { everyone: true };
  writeFileSync(path.join(folder, "toolcrib.json"), JSON.stringify({ sources }));
  node = await startTestNode({ TOOLCRIB_CONFIG: path.join(folder, "toolcrib.json") });
  for (const name of Object.keys(sources)) await node.admin.sync(name);
  run = await node.admin.startRun();
});

afterAll(async () => {
  await node.stop();
  for (const server of [api, ...servers]) server.close();
  rmSync(folder, { recursive: true });
});

const requestOf = (tool, args, key) =>
  `{"tool":"${tool}","arguments":${args},"idempotencyKey":"${key}"}`;

async function overMcp(request, meta = "{}") {
  const params = `{"name":"execute_tool","arguments":${request},"_meta":${meta}}`;
  const message = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
  return (await postMcp(node.url, run.token, message)).text();
}

const ENTRANCES = {
  async http(...call) {
    const headers = { authorization: `Bearer ${run.token}` };
    const init = { method: "POST", headers, body: requestOf(...call) };
    return (await fetch(`${node.url}/api/v1/runs/${run.id}/calls`, init)).text();
  },
  mcp: (...call) => overMcp(requestOf(...call)),
  modernMcp: (...call) => overMcp(requestOf(...call), MODERN_META),
  client: (tool, args, idempotencyKey) =>
    createClient({ url: node.url })
      .resumeRun(run)
      .call(tool, parseJson(args), { idempotencyKey })
      .then(stringifyJson, (error) => error.code),
};
const entrance = fc.constantFrom(...Object.keys(ENTRANCES));

test.each(["openapi", "functions", ...MCP_TRANSPORTS])(
  "what is sent to a source of kind %s arrives, comes back and is replayed with every digit",
  async (source) => {
    const [{ id: tool }] = (await run.eligible()).filter(
      ({ id }) => id.startsWith(`${source}.`) && !id.endsWith("getOrder"),
    );
    const property = fc.asyncProperty(
      integerText,
      exactJsonText,
      fc.tuple(entrance, entrance, entrance),
      async (id, value, [first, second, third]) => {
        const key = `key-${++keys}`;
        const argsWith = (amount) => `{"body":{"amount":${amount},"value":${value}}}`;
        const echoed = `"structuredContent":${argsWith(id)}`;

        expect(await ENTRANCES[first](tool, argsWith(id), key)).toContain(echoed);
        const replay = await ENTRANCES[second](tool, argsWith(`"${id}"`), key);
        expect(replay).toContain(echoed);
        expect(replay).toContain('replayed":true');
        const neighbour = argsWith(BigInt(id) + 1n);
        expect(await ENTRANCES[third](tool, neighbour, key)).toContain("idempotency_conflict");
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 15 });
  },
);
