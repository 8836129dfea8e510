import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { entryPath } from "@/lib/platform/package-root";
import { PRINCIPAL } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp, MCP_CLIENTS, MODERN_META, postMcp } from "@/test/support/mcp-clients";
import { startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { ADMIN_KEY, startTestNode, type TestNode } from "@/test/support/test-node";

const ISSUER = "https://issuer.example";
const UPFRONT = ["search_tools", "execute_tool", "shop__chart", "shop__total"];
const IMAGE = { type: "image", data: "AAAA", mimeType: "image/png" };

const TOOLS = [
  {
    name: "total",
    description: "Total of an order",
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: { id: { type: "string" }, any: true },
      required: ["id"],
    },
    outputSchema: {
      type: "object",
      properties: { cents: { type: "number" } },
      required: ["cents"],
    },
    handler: ({ id }) =>
      id === "lost"
        ? {
            isError: true,
            content: [{ type: "text", text: "No order" }],
            structuredContent: { lost: true },
          }
        : { content: [], structuredContent: { cents: 5 } },
  },
  { name: "chart", description: "Draw a chart", handler: () => ({ content: [IMAGE] }) },
  { name: "refund", description: "Refund a payment to a customer" },
  { name: "secret", description: "Refund a payment in secret" },
  ...Array.from({ length: 196 }, (_, n) => ({ name: `other_${n}`, description: `Widget ${n}` })),
];

const keys = await generateKeyPair("ES256");
const jwks = JSON.stringify({ keys: [await exportJWK(keys.publicKey)] });
const issuer = createServer((_, response) => response.end(jwks)).listen(0, "127.0.0.1");
await once(issuer, "listening");
const backend = await startMcpBackend(TOOLS);
let node: TestNode;
let key: string;

beforeAll(async () => {
  node = await startTestNode({
    TOOLCRIB_JWT_ISSUER: ISSUER,
    TOOLCRIB_JWT_JWKS_URL: `http://127.0.0.1:${issuer.address().port}/`,
    TOOLCRIB_JWT_AGENT: "clerk",
  });
  await node.admin.addSource("shop", { type: "mcp", url: backend.url });
  await node.admin.patchTool("shop.secret", { access: { roles: ["owner"] } });
  await node.admin.ok("PUT", "agents/clerk", {
    tools: ["shop.total", "shop.chart"],
    discoverable_tools: ["shop.*"],
  });
  const request = { kind: "personal", name: "desk", principal: PRINCIPAL, agent: "clerk" };
  ({ key } = await node.admin.ok("POST", "keys", request));
});

afterAll(async () => {
  await node?.stop();
  await backend.close();
  issuer.close();
});

const jwtFor = (audience) =>
  new SignJWT({ sub: "user-2", tenant: "tenant-a" })
    .setProtectedHeader({ alg: "ES256" })
    .setIssuer(ISSUER)
    .setAudience(audience)
    .setExpirationTime("5m")
    .sign(keys.privateKey);

function post(token, body = '{"jsonrpc":"2.0","id":1,"method":"ping"}', headers = {}) {
  return postMcp(node.url, token, body, headers);
}

describe.each(MCP_CLIENTS)("the %s client", (kind) => {
  test("gets exactly four definitions upfront from an agent with 200 tools, two of them direct", async () => {
    const { client } = await connectMcp(node.url, key, kind);
    const { tools } = await client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(UPFRONT);
    expect(tools[3]).toMatchObject({
      outputSchema: TOOLS[0].outputSchema,
      annotations: { readOnlyHint: true },
    });
  });

  test("finds a tool and runs it once per idempotency key", async () => {
    const { search, call } = await connectMcp(node.url, key, kind);
    expect(await search("refund a payment")).toEqual(["shop.refund"]);
    const asked = { tool: "shop__refund", arguments: { kind }, idempotencyKey: kind };
    const first = await call("execute_tool", asked);
    const second = await call("execute_tool", asked);
    expect(first.content).toEqual([{ type: "text", text: JSON.stringify({ kind }) }]);
    expect(second).toMatchObject({ content: first.content, _meta: { "toolcrib/replayed": true } });
    const received = backend.calls.filter((one) => one.arguments.kind === kind);
    expect(received).toHaveLength(1);
    expect(JSON.stringify(received[0].headers)).not.toContain(key);
  });

  test("gets images and structured results as the backend sent them", async () => {
    const { names, call } = await connectMcp(node.url, key, kind);
    await names();
    expect((await call("shop__chart")).content).toEqual([IMAGE]);
    expect(await call("shop__total", { id: "1" })).toMatchObject({
      content: [{ text: '{"cents":5}' }],
      structuredContent: { cents: 5 },
    });
  });

  test("gets errors as results, structured only where no output schema would reject them", async () => {
    const { names, call } = await connectMcp(node.url, key, kind);
    await names();
    const invalid = await call("shop__total", {});
    expect(JSON.parse(invalid.content[0].text).error.code).toBe("invalid_arguments");
    for (const result of [invalid, await call("shop__total", { id: "lost" })]) {
      expect(result.isError).toBe(true);
      expect(result.structuredContent).toBeUndefined();
    }
    expect(await call("execute_tool", { tool: "shop.total", arguments: {} })).toMatchObject({
      isError: true,
      structuredContent: { error: { code: "invalid_arguments" } },
    });
  });
});

test("a field that a model sets to null counts as left out", async () => {
  const { call } = await connectMcp(node.url, key);
  const found = await call("search_tools", { query: "refund a payment", limit: null });
  expect(JSON.parse(found.content[0].text).tools).toMatchObject([{ id: "shop.refund" }]);
  const asked = { tool: "shop.refund", arguments: null, idempotencyKey: null };
  expect((await call("execute_tool", asked)).content).toEqual([{ type: "text", text: "{}" }]);
});

test("a hidden tool and an absent one are refused alike, by either way of calling", async () => {
  const { call } = await connectMcp(node.url, key);
  const through = (tool) => call("execute_tool", { tool, arguments: {} });
  expect(await through("shop.secret")).toEqual(await through("shop.absent"));
  expect(await call("shop__secret")).toEqual(await call("shop__absent"));
  expect((await through("shop.secret")).structuredContent.error.code).toBe("tool_not_found");
});

test.each([
  ["search_tools", { query: "refund", limit: 21 }, "limit"],
  ["search_tools", {}, "query"],
  ["search_tools", { query: "a\0b" }, "query"],
  ["execute_tool", { tool: "shop.refund", arguments: "[]" }, "arguments"],
])("%s with %j names the field at fault", async (name, args, field) => {
  const { json } = await connectMcp(node.url, key);
  expect((await json(name, args)).error).toMatchObject({
    code: "invalid_request",
    details: { field },
  });
});

test.each(["2024-11-05", "2025-03-26", "2025-06-18"])(
  "revision %s is spoken when asked for",
  async (protocolVersion) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "old", version: "1" } };
    const response = await post(
      key,
      JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
    );
    expect(await response.text()).toContain(`"protocolVersion":"${protocolVersion}"`);
  },
);

test("at 2026-07-28 the list may be cached only privately", async () => {
  const { client } = await connectMcp(node.url, key, "2.x at 2026-07-28");
  expect(await client.listTools()).toMatchObject({ cacheScope: "private", ttlMs: 60_000 });
});

describe("what a client is handed", () => {
  const ID = "1234567890123456789";
  const LINK = { type: "resource_link", uri: "file:///a.txt", name: "a" };
  const AUDIO = { type: "audio", data: "AAAA", mimeType: "audio/wav" };
  let raw;
  let media;
  let orders;
  let token;

  beforeAll(async () => {
    raw = await startRawMcpBackend("modern-json");
    raw.tools = `[{"name":"find","description":"Find rows","annotations":{"readOnlyHint":false},"inputSchema":{
      "$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","additionalProperties":false,
      "properties":{"$filter":{"type":"object","properties":{"ids[]":{"type":"array",
        "items":{"type":"integer","maximum":9223372036854775807}}}}}}}]`;
    const handler = () => ({ content: [LINK, AUDIO], structuredContent: { rows: 2 } });
    media = await startMcpBackend([{ name: "get", description: "Get media", handler }]);
    orders = await startHttpBackend();
    const access = { roles: ["analyst"] };
    await node.admin.addSource("rows", { type: "mcp", ...raw.source, access });
    await node.admin.addSource("media", { type: "mcp", url: media.url, access });
    await node.admin.addSource("orders", ordersSource(orders.url, { access }));
    await node.admin.ok("PUT", "agents/analyst", { tools: ["rows.*", "media.*", "orders.*"] });
    ({ token } = await node.admin.startRun(access, { agent: "analyst" }));
  });
  afterAll(() => Promise.all([raw.close(), media.close(), orders.close()]));

  async function ask(method, params, headers, as = token) {
    const body = `{"jsonrpc":"2.0","id":1,"method":"${method}","params":{${params}}}`;
    return /\{.*\}/.exec(await (await post(as, body, headers)).text())[0];
  }

  test.each(["{}", MODERN_META])(
    "schemas, calls and results keep every digit (%#)",
    async (meta) => {
      const bound = 'maximum":9223372036854775807';
      const call = (name, args, as) =>
        ask("tools/call", `"_meta":${meta},"name":"${name}","arguments":${args}`, {}, as);
      expect(await ask("tools/list", `"_meta":${meta}`)).toContain(bound);
      const searcher = await node.admin.startRun({ roles: ["analyst"] });
      const found = await call("search_tools", '{"query":"find rows"}', searcher.token);
      expect(JSON.parse(found).result.content[0].text).toContain(bound);
      const args = `{"$filter":{"ids[]":[${ID}]}}`;
      expect(await call("rows__find", args)).toContain(`"structuredContent":${args}`);
    },
  );

  test("names that providers refuse are listed under aliases, and both spellings work", async () => {
    const { client, call, json, execute } = await connectMcp(node.url, token);
    const { inputSchema } = (await client.listTools()).tools.at(-1);
    expect(inputSchema).toMatchObject({
      $schema: expect.stringContaining("2020-12"),
      additionalProperties: false,
      properties: { _filter: { properties: { ids__: { type: "array" } } } },
    });
    const real = { $filter: { "ids[]": [1] } };
    for (const args of [real, { _filter: { ids__: [1] } }, { _filter: '{"ids__":["1"]}' }]) {
      expect((await call("rows__find", args)).structuredContent).toEqual(real);
    }
    expect(await execute("rows.find", { _filter: { ids__: [1] } })).toEqual(real);
    expect((await json("rows__find", { ...real, _filter: {} })).error).toMatchObject({
      code: "invalid_arguments",
      details: { problems: [{ path: "/$filter" }] },
    });
  });

  test("a write is called harmless only once an owner has said so", async () => {
    const hints = async () => {
      const run = await node.admin.startRun({ roles: ["analyst"] }, { agent: "analyst" });
      const { tools } = await (await connectMcp(node.url, run.token)).client.listTools();
      return tools.slice(2).map(({ name, annotations }) => [name, annotations.destructiveHint]);
    };
    expect(await hints()).toEqual([
      ["media__get", undefined],
      ["orders__createOrder", undefined],
      ["orders__getOrder", false],
      ["rows__find", undefined],
    ]);
    await node.admin.patchTool("orders.createOrder", { sideEffect: "write" });
    expect(await hints()).toContainEqual(["orders__createOrder", false]);
  });

  test.each([
    ["2024-11-05", ["text", "text", "text"]],
    ["2025-03-26", ["text", "audio", "text"]],
    [undefined, ["text", "audio", "text"]],
    ["2025-06-18", ["resource_link", "audio"]],
  ])("at revision %s, what it does not know is text", async (revision, types) => {
    const headers = revision && { "mcp-protocol-version": revision };
    const { content } = JSON.parse(await ask("tools/call", '"name":"media__get"', headers)).result;
    expect(content.map(({ type }) => type)).toEqual(types);
    expect(JSON.stringify(content[0])).toContain(LINK.uri);
    expect(content[2]?.text).toBe(types[2] && '{"rows":2}');
  });
});

describe("credentials", () => {
  test("a run token works in its own run, whose trace shows it", async () => {
    const run = await node.admin.startRun({}, { agent: "clerk" });
    const { names, call } = await connectMcp(node.url, run.token);
    expect(await names()).toEqual(UPFRONT);
    await call("shop__chart");
    await expect
      .poll(async () => (await run.trace()).executed, { timeout: 5000 })
      .toMatchObject([{ id: "shop.chart" }]);
  });

  test("a JWT works only if it is made out to this endpoint", async () => {
    const { names } = await connectMcp(node.url, await jwtFor(`${node.url}/api/mcp`));
    expect(await names()).toEqual(UPFRONT);
    const refused = await post(await jwtFor("https://other.example"));
    expect(refused.status).toBe(401);
    expect(refused.headers.get("www-authenticate")).toContain('error="invalid_token"');
  });

  test("an admin key stands for no user", async () => {
    expect((await post(ADMIN_KEY)).status).toBe(403);
  });

  test("a suspended user can neither list nor call", async () => {
    const principal = { userId: "leaver", tenantId: "tenant-a" };
    const made = await node.admin.ok("POST", "keys", {
      kind: "personal",
      name: "leaver",
      principal,
    });
    const { names, execute } = await connectMcp(node.url, made.key);
    await names();
    await node.admin.ok("PUT", "tenants/tenant-a/users/leaver", { suspended: true });
    await expect(names()).rejects.toMatchObject({ data: { error: { code: "not_authorized" } } });
    expect((await execute("shop.refund")).error.code).toBe("not_authorized");
  });
});

describe("over HTTP", () => {
  test("another site's Origin or Host is refused, and a page of ours may read the answer", async () => {
    expect((await post(key, undefined, { origin: "https://other.example" })).status).toBe(403);
    const rebound = httpRequest(`${node.url}/api/mcp`, {
      method: "POST",
      headers: { host: "other.example" },
    }).end();
    expect((await once(rebound, "response"))[0].resume().statusCode).toBe(403);
    const ours = await post(key, undefined, { origin: "http://localhost:6274" });
    expect(ours.headers.get("access-control-allow-origin")).toBe("http://localhost:6274");
  });

  test("a body in Latin-1 is refused", async () => {
    const params = { name: "shop__refund", arguments: { name: "Müller" } };
    const message = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    expect((await post(key, Buffer.from(message, "latin1"))).status).toBe(400);
  });

  test("a body that is too large or is not JSON is refused", async () => {
    const large = await post(key, JSON.stringify("x".repeat(4 * 1024 * 1024)));
    expect([large.status, (await large.json()).error.code]).toEqual([413, "payload_too_large"]);
    const broken = await post(key, "{");
    expect([broken.status, (await broken.json()).error.code]).toEqual([400, -32700]);
  });
});

describe("toolcrib mcp", () => {
  async function connectOverStdio(env, mode = "legacy") {
    const client = new Client({ name: "desktop", version: "1" }, { versionNegotiation: { mode } });
    onTestFinished(() => client.close());
    const args = [entryPath("toolcrib"), "mcp"];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }),
    );
    return client;
  }

  test.each([
    ["legacy", "legacy"],
    ["auto", "modern"],
  ])("serves the endpoint over stdio (%s)", async (mode, era) => {
    const client = await connectOverStdio({ TOOLCRIB_URL: node.url, TOOLCRIB_KEY: key }, mode);
    expect(client.getProtocolEra()).toBe(era);
    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(UPFRONT);
    expect((await client.callTool({ name: "shop__chart" })).content).toEqual([IMAGE]);
  });

  test("tells the client why a key was refused", async () => {
    await expect(
      connectOverStdio({ TOOLCRIB_URL: node.url, TOOLCRIB_KEY: "wrong" }),
    ).rejects.toThrow("unknown, expired or revoked");
  });
});
