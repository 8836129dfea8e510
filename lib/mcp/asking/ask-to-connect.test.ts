import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { EVENTUALLY, PRINCIPAL } from "@/test/support/api";
import { BOTH, beginCall, connectAsked, FORMS, LINKS } from "@/test/support/asked-client";
import { addConnectedSource, OWN_HEADERS, startUserMcp } from "@/test/support/connected-source";
import { MCP_CLIENTS } from "@/test/support/mcp-clients";
import { codeFor } from "@/test/support/oauth-provider";
import { startTestNode } from "@/test/support/test-node";
import { BROWSER_WAIT_MS, deadlineOf } from "./wait-for-browser";

const node = await startTestNode();
afterAll(() => node.stop());
const { admin } = node;

let users = 0;

async function setUp(connections = {}) {
  const source = await addConnectedSource(admin, connections);
  const user = { ...PRINCIPAL, userId: `user-${++users}` };
  const run = await admin.startRun(user);
  const call = { tool: source.read, arguments: { id: "1" } };
  return {
    ...{ source, user, run, call },
    begin: (modes = LINKS) => beginCall(node.url, run.token, modes, call),
    signIn: async (url) =>
      admin.ok("POST", "connections/confirm", { code: await codeFor(user.userId, url), ...user }),
  };
}

test.each(MCP_CLIENTS)("one call connects, confirms and is sent (%s)", async (kind) => {
  const { source, user, run, call, signIn } = await setUp();
  const policy = { tools: [source.read], approval: true, approver: "user" };
  await admin.ok("PUT", `policies/${source.name}`, policy);
  const { json, questions } = await connectAsked(node.url, run.token, kind, BOTH, ({ url }) => {
    if (url) setTimeout(() => signIn(url), 50);
    return "accept";
  });
  expect(await json("execute_tool", call)).toEqual({ user: user.userId });
  expect(questions).toMatchObject([
    { mode: "url", message: expect.stringContaining(source.name) },
    { requestedSchema: { type: "object" } },
  ]);
  expect(source.api.requests).toHaveLength(1);
});

const LACKING = { code: "connection_required", details: { connectUrl: expect.any(String) } };

test("a user who does not open the link, or has only forms, gets it in the result", async () => {
  const { begin } = await setUp();
  const { answer } = await begin();
  for (const reply of [await answer("decline"), await answer("cancel"), await begin(FORMS)]) {
    expect(reply.json.error).toMatchObject(LACKING);
  }
});

test("nobody is asked for a connection that only the product can make", async () => {
  const { begin } = await setUp({ oauth: undefined, confirmUrl: undefined });
  expect((await begin(BOTH)).json.error.code).toBe("connection_required");
});

test("the wait for a connection ends, and the user is not asked twice", async () => {
  const { answer } = await (await setUp()).begin();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  const clock = setInterval(() => vi.setSystemTime(Date.now() + BROWSER_WAIT_MS / 2), 100);
  onTestFinished(() => {
    clearInterval(clock);
    vi.useRealTimers();
  });
  expect((await answer("accept")).json.error).toMatchObject(LACKING);
});

test.each([
  [1, 41],
  [30, 55],
  [120, 160],
])("a yes after %i seconds is waited on until second %i", (answered, until) => {
  expect(deadlineOf(0, answered * 1000)).toBe(until * 1000);
});

test("a connection that the backend refused is not taken for the new one", async () => {
  const { source, user } = await setUp();
  const server = await startUserMcp(source.provider);
  onTestFinished(server.close);
  const { connections } = source.config;
  await admin.addSource("desk", {
    type: "mcp",
    url: server.url,
    headers: OWN_HEADERS,
    connections,
  });
  const push = (authorization) =>
    admin.ok("PUT", `sources/desk/connections/${user.tenantId}/${user.userId}`, {
      headers: { authorization },
    });
  await push("Bearer withdrawn");
  const { token } = await admin.startRun(user);
  const { answer } = await beginCall(node.url, token, LINKS, { tool: "desk.whoami" });
  setTimeout(() => push("Bearer pushed:again"), 300);
  expect((await answer("accept")).json).toEqual({ user: "again" });
});

test("a suspension during the wait stops the call", async () => {
  const { begin, source, user } = await setUp();
  const reply = (await begin()).answer("accept");
  await source.list();
  await admin.ok("PUT", `tenants/${user.tenantId}/users/${user.userId}`, { suspended: true });
  await source.push(`${user.tenantId}/${user.userId}`, user.userId);
  expect([(await reply).json.error.code, source.api.requests]).toEqual(["not_authorized", []]);
});

test.each(["1.x", "2.x at 2026-07-28"])("a caller who leaves ends the wait (%s)", async (kind) => {
  const { user, run, call } = await setUp();
  const leaving = new AbortController();
  const { client } = await connectAsked(node.url, run.token, kind, LINKS, () => {
    setTimeout(() => leaving.abort(), 300);
    return "accept";
  });
  const params = { name: "execute_tool", arguments: call };
  const options = { signal: leaving.signal };
  await expect(
    kind === "1.x" ? client.callTool(params, undefined, options) : client.callTool(params, options),
  ).rejects.toThrow();
  const outcomes = async () =>
    (await admin.ok("GET", `calls?user=${user.userId}`)).items.map(({ outcome }) => outcome);
  await expect.poll(outcomes, EVENTUALLY).toEqual(["connection_required", "cancelled"]);
});
