import { afterAll, expect, test } from "vitest";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp, MCP_CLIENTS } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";

const WRITES = { readOnlyHint: false, destructiveHint: false };
const TOOLS = [
  { name: "get", annotations: { readOnlyHint: true } },
  { name: "add", annotations: WRITES },
  { name: "put", annotations: WRITES },
  { name: "drop", annotations: { readOnlyHint: false, destructiveHint: true } },
  { name: "run" },
].map((tool) => ({ ...tool, description: `${tool.name} a record` }));
const backend = await startMcpBackend(TOOLS);
const node = await startTestNode();
afterAll(() => node.stop().then(backend.close));

await node.admin.addSource("db", { type: "mcp", url: backend.url });
for (const { name } of TOOLS)
  await node.admin.patchTool(`db.${name}`, { access: { roles: [name] } });
await node.admin.patchTool("db.add", { sideEffect: "write" });

async function hintsOf(client) {
  const { tools } = await client.listTools(undefined, { cacheMode: "bypass" });
  return Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
}

const READ_ONLY = { readOnlyHint: true, destructiveHint: false };
const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true };
const NO_PROMISE = { readOnlyHint: false };

test.each([
  ["only reads", ["get"], READ_ONLY],
  ["a write that an owner classed", ["get", "add"], WRITES],
  ["a write that only its server classed", ["get", "add", "put"], NO_PROMISE],
  ["a tool of unknown class", ["get", "add", "run"], NO_PROMISE],
  ["a destructive tool", ["get", "run", "drop"], DESTRUCTIVE],
  ["no tool", [], NO_PROMISE],
])("execute_tool is annotated for a run with %s", async (_, roles, hints) => {
  const { client } = await connectMcp(node.url, (await node.admin.startRun({ roles })).token);
  expect((await hintsOf(client)).execute_tool).toEqual(hints);
});

test.each(MCP_CLIENTS)("searching and reading a result are read-only (%s)", async (kind) => {
  const run = await node.admin.startRun({ roles: ["drop"] }, { limits: { result_tokens: 500 } });
  expect(await hintsOf((await connectMcp(node.url, run.token, kind)).client)).toMatchObject({
    search_tools: READ_ONLY,
    execute_tool: DESTRUCTIVE,
    read_result: READ_ONLY,
  });
});

test("the list shows a worse class by itself, so no search ever changes it", async () => {
  const principal = { tenantId: "acme", userId: "promoted" };
  const grant = (roles) => node.admin.ok("PUT", "tenants/acme/users/promoted", { roles });
  await grant(["get"]);
  const { key } = await node.admin.ok("POST", "keys", {
    kind: "personal",
    name: "desk",
    principal,
  });
  const { client, search } = await connectMcp(node.url, key);
  expect((await hintsOf(client)).execute_tool).toEqual(READ_ONLY);

  for (const [roles, hints] of [
    [["get", "drop"], DESTRUCTIVE],
    [["get"], READ_ONLY],
  ]) {
    await grant(roles);
    const before = await hintsOf(client);
    expect(before.execute_tool).toEqual(hints);
    await search("drop a record");
    expect(await hintsOf(client)).toEqual(before);
  }
});
