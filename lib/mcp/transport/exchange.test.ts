import { once } from "node:events";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { serve } from "@hono/node-server";
import { ProtocolError, Server } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { toResponse } from "@/lib/api/outgoing";
import { parseJson } from "@/lib/platform/json";
import { exactJsonText } from "@/test/support/exact-json";
import { MODERN_META, postMcp } from "@/test/support/mcp-clients";
import { SERVER_INFO } from "../server";
import { toMcpResult } from "../to-mcp-result";
import { bridge } from "./bridge";
import { exchange } from "./exchange";
import { mapLines } from "./map-lines";

const ID = "1234567890123456789";

/** Answers a call with the argument `value` as its structured content, and a listing with an error. */
const echo = {
  servers: 0,
  parse: parseJson,
  async hear() {},
  async answerCall({ params }) {
    const result = { content: [], structuredContent: params.arguments.value };
    return toMcpResult({ status: "ok", callId: "call", result }, false, "2025-11-25");
  },
  createServer(mask) {
    echo.servers++;
    const server = new Server(SERVER_INFO, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => {
      throw new ProtocolError(-32600, "No", mask(parseJson(`{"value":${ID}}`)));
    });
    server.setRequestHandler("tools/call", async (call) =>
      server.projectCallToolResult(mask(await echo.answerCall(call)), undefined),
    );
    return server;
  },
};

/** A reserved key leaves a call to the SDK. */
const FOR_SDK = '{"io.modelcontextprotocol/other":1}';

const http = serve({
  fetch: (request) => exchange(request, echo).then(toResponse),
  hostname: "127.0.0.1",
  port: 0,
  overrideGlobalObjects: false,
});
await once(http, "listening");
const url = `http://127.0.0.1:${http.address().port}`;
afterAll(() => void http.close().closeAllConnections());

function openBridge() {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const done = bridge({ stdin, stdout, url: new URL(url), key: "any", say: () => {} });
  onTestFinished(() => stdin.end() && done);
  const lines = createInterface(stdout)[Symbol.asyncIterator]();
  return async (message) => {
    stdin.write(message);
    stdin.write("\n");
    return (await lines.next()).value;
  };
}

const overHttp = () => async (message) => (await postMcp(url, "any", message)).text();

describe.each([
  ["HTTP in 2025", overHttp, "{}"],
  ["HTTP in 2025, by the SDK", overHttp, FOR_SDK],
  ["HTTP in 2026", overHttp, MODERN_META],
  ["stdio in 2025", openBridge, "{}"],
  ["stdio in 2026", openBridge, MODERN_META],
])("over %s", (_name, open, meta) => {
  const call = (value, { id = 1, name = '"echo"' } = {}) =>
    `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":${name},"_meta":${meta},"arguments":{"value":${value}}}}`;

  test("any value comes back with every digit, as structure and as text", async () => {
    const send = open();
    await fc.assert(
      fc.asyncProperty(exactJsonText, async (written) => {
        const value = `{"held":${written}}`;
        const reply = await send(call(value));
        expect(reply).toContain(`"structuredContent":${value}`);
        expect(reply).toContain(`"text":${JSON.stringify(value)}`);
      }),
      { seed: 12, numRuns: 40 },
    );
  });

  test("so does a result that is only a number, an error's data, and the request's id", async () => {
    const send = open();
    const bare = await send(call(ID));
    expect(bare).toContain(`"text":"${ID}"`);
    expect(bare).toMatch(new RegExp(`"structuredContent":(\\{"result":)?${ID}`));
    const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":${meta}}}`;
    expect(await send(list)).toContain(`"data":{"value":${ID}}`);
    expect(await send(call(1, { id: ID }))).toContain(`"id":${ID}`);
  });

  test("a long number where MCP wants text is refused, and no mask shows", async () => {
    const reply = await open()(call(1, { name: ID }));
    expect(reply).toContain('"error"');
    expect(reply).not.toMatch(/exact\d/);
  });
});

test.each([
  ["2025-11-25", {}],
  ["2026-07-28", JSON.parse(MODERN_META)],
])("a plain call of %s is answered as the SDK answers it", async (revision, envelope) => {
  const any = fc.jsonValue({ maxDepth: 1, stringUnit: "grapheme-ascii" });
  const mostly = (value, other = any) => fc.oneof({ arbitrary: value, weight: 20 }, other);
  const mostlyAs = (usual, other) =>
    Object.fromEntries(
      Object.entries(usual).map(([key, value]) => [key, mostly(fc.constant(value), other)]),
    );
  const usualHeaders = {
    "mcp-protocol-version": revision,
    "mcp-method": "tools/call",
    "mcp-name": "echo",
  };
  const message = fc.record({
    ...mostlyAs({ jsonrpc: "2.0", method: "tools/call" }),
    id: mostly(fc.oneof(fc.integer(), fc.string())),
    params: fc.record({
      name: mostly(fc.constant("echo")),
      arguments: mostly(fc.record({ value: any })),
      _meta: fc.record({ ...mostlyAs(envelope), progressToken: mostly(fc.integer()) }),
    }),
  });
  const headers = fc.record(
    mostlyAs(usualHeaders, fc.constantFrom("other", "2025-06-18", "2026-07-28")),
  );
  async function answerTo({ params, ...sent }, sentHeaders, meta) {
    const body = { ...sent, params: { ...params, _meta: { ...params._meta, ...meta } } };
    const reply = await postMcp(url, "any", JSON.stringify(body), sentHeaders);
    const text = (await reply.text()).replace("event: message\ndata: ", "");
    return [reply.status, reply.headers.get("content-type"), text && JSON.parse(text)];
  }
  await fc.assert(
    fc.asyncProperty(message, headers, async (sent, sentHeaders) => {
      const bySdk = await answerTo(sent, sentHeaders, JSON.parse(FOR_SDK));
      const servers = echo.servers;
      expect(await answerTo(sent, sentHeaders, {})).toEqual(bySdk);
      if (bySdk[2].result) expect(echo.servers).toBe(servers);
    }),
    { seed: 13, numRuns: 200 },
  );
});

test("the bridge refuses a message that is not UTF-8, and takes the next", async () => {
  const send = openBridge();
  const message = '{"jsonrpc":"2.0","id":"ü","method":"ping"}';
  const latin1 = Buffer.from(message.replace('"ü"', '7,"params":{"name":"Müller"}'), "latin1");
  expect(JSON.parse(await send(latin1))).toMatchObject({ id: 7, error: { code: -32700 } });
  expect(JSON.parse(await send(message))).toMatchObject({ id: "ü", result: {} });
});

test.each([
  ["{", {}, 400, -32700],
  ["", {}, 400, -32700],
  ["{}", { "content-type": "text/plain" }, 415, -32000],
  ['{"jsonrpc":"2.0","id":1,"method":"ping"}', { accept: "text/html" }, 406, -32000],
])("the body %j with %j gets the protocol's own error", async (body, headers, status, code) => {
  const response = await postMcp(url, "any", body, headers);
  expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
});

test("lines are whole, wherever the chunks end", async () => {
  const bytes = [...Buffer.from(`é${ID}\n\n😀`)].map((byte) => Uint8Array.of(byte));
  const marked = ReadableStream.from(bytes).pipeThrough(mapLines((line) => `<${line}>`));
  expect(await new Response(marked).text()).toBe(`<é${ID}\n><\n><😀>`);
});
