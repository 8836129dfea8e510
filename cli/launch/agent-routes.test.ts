import { afterAll, beforeAll, expect, test } from "vitest";
import { PRINCIPAL } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { BUILD_LIMIT_MS, sharedServers, startRealNode } from "@/test/support/real-node";

let servers;
let backend;
let node;

beforeAll(async () => {
  [servers, backend] = await Promise.all([sharedServers(), startHttpBackend()]);
  node = await startRealNode(servers.env);
  await node.admin.addSource("orders", ordersSource(backend.url));
}, BUILD_LIMIT_MS);
afterAll(async () => {
  await node.remove();
  await Promise.all([servers.drop(), backend.close()]);
});

/** How a reply is framed and cached on the way, which Next says in its own manner. */
const FRAMING = /^(date|vary|connection|keep-alive|content-length|transfer-encoding)$/;

async function post(path, token, body) {
  const response = await fetch(`${node.url}/api/${path}`, {
    method: "POST",
    body,
    duplex: "half",
    headers: {
      accept: "application/json, text/event-stream",
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
    },
  });
  const headers = [...response.headers].filter(([name]) => !FRAMING.test(name));
  const text = JSON.stringify([response.status, headers, await response.text()]);
  return {
    status: response.status,
    byNext: response.headers.get("vary")?.includes("next-router") ?? false,
    text: text.replace(/\b(req|run|call|tc)_[\w-]+|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "$1"),
  };
}

test("the agents' routes answer alike, whether or not Next serves them", async () => {
  const run = await node.admin.startRun();
  const json = (value) => () => JSON.stringify(value);
  const call = { tool: "orders.getOrder", arguments: { id: "7" } };
  const rpc = (method, params) => json({ jsonrpc: "2.0", id: 1, method, params });
  const calls = `v1/runs/${run.id}/calls`;
  for (const [path, token, body, status] of [
    ["v1/runs", node.adminKey, json({ principal: PRINCIPAL }), 201],
    ["v1/runs", "unknown", json({}), 401],
    [`v1/runs/${run.id}/search`, run.token, json({ query: "get an order" }), 200],
    ["v1/runs/run_other/search", run.token, json({ query: "get an order" }), 403],
    [calls, run.token, json(call), 200],
    [calls, run.token, () => new Blob([JSON.stringify(call)]).stream(), 200],
    [calls, run.token, () => "{", 400],
    [calls, run.token, () => " ".repeat(5_000_000), 413],
    ["mcp", run.token, rpc("tools/list"), 200],
    ["mcp", run.token, rpc("tools/call", { name: "execute_tool", arguments: call }), 200],
    ["mcp", "unknown", rpc("tools/list"), 401],
  ]) {
    const direct = await post(path, token, body());
    expect(direct, path).toMatchObject({ status, byNext: false });
    expect(await post(`${path}?any=query`, token, body())).toEqual({ ...direct, byNext: true });
  }
});
