import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ANSWER_WITHIN_MS } from "@/lib/platform/questions";
import { beginStopping } from "@/lib/platform/stopping";
import { EVENTUALLY } from "@/test/support/api";
import { postRound } from "@/test/support/asked-client";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { connectMcp, MCP_CLIENTS, MCP_WAYS } from "@/test/support/mcp-clients";
import { registeredClient } from "@/test/support/oauth-client";
import { openRawSession } from "@/test/support/raw-session";
import { startTestNode } from "@/test/support/test-node";
import { startSecondNode } from "@/test/support/two-nodes";
import { PING_AFTER_MS, PONG_WITHIN_MS } from "./ask-on-stream";
import { hasRoomToWait, MOST_WAITING, whileWaiting } from "./waiting-calls";

const shop = await startHttpBackend();
const provider = await startIdentityProvider();
const node = await startTestNode(provider.env);
const second = await startSecondNode(node);
const url = second.roundRobinUrl;
afterAll(async () => {
  await second.stop();
  await Promise.all([node.stop(), shop.close(), provider.stop()]);
});

const { admin } = node;
await admin.addSource("shop", ordersSource(shop.url));
await admin.ok("PUT", "policies/confirm", { tools: ["shop.*"], approval: true, approver: "user" });

const ACCEPT = { action: "accept", content: {} };
const FORMS = { elicitation: {} };
let users = 0;

/** A user of their own, and a call that they must confirm. */
async function setUp() {
  const principal = { tenantId: "acme", userId: `user-${++users}` };
  const newKey = () => admin.ok("POST", "keys", { kind: "personal", name: "Desk", principal });
  const { id: keyId, key } = await newKey();
  const order = { tool: "shop.getOrder", arguments: { id: principal.userId } };
  const sent = () => shop.requests.filter((one) => one.url.endsWith(`=${principal.userId}`)).length;
  return { principal, keyId, key, newKey, order, sent };
}

/** A call of 2025 that has put its question. */
async function asked(at = url, _meta = undefined) {
  const user = await setUp();
  const session = await openRawSession(at, user.key, FORMS);
  const call = session.execute(1, user.order, _meta);
  const { id } = await call.next();
  const answer = (result = ACCEPT, ...as) => session.post({ id, result }, ...as);
  return { ...user, session, call, id, answer };
}

async function expectWithdrawn({ call, id, sent }) {
  const withdrawal = { method: "notifications/cancelled", params: { requestId: id } };
  expect(await call.next()).toMatchObject(withdrawal);
  expect(await call.json()).toMatchObject({ status: "approval_required" });
  expect(sent()).toBe(0);
}

/** Holds back a question's timers of these lengths, and gives what fires one. */
function holdTimers(...lengths) {
  const real = setTimeout;
  const held = new Map();
  const spy = vi.spyOn(globalThis, "setTimeout").mockImplementation((run, ms, ...args) => {
    const isOurs = lengths.includes(ms) && new Error().stack.includes("ask-on-stream");
    if (!isOurs) return real(run, ms, ...args);
    held.set(ms, run);
    return real(() => {}, 0);
  });
  onTestFinished(() => spy.mockRestore());
  return (ms) => held.get(ms)?.();
}

test.each(MCP_CLIENTS.flatMap((kind) => MCP_WAYS.map((over) => [kind, over])))(
  "the client %s, over %s, answers on another node than the one that asked",
  async (kind, over) => {
    const { key, order, sent } = await setUp();
    const answer = vi.fn(async () => ACCEPT);
    const { json } = await connectMcp(url, key, kind, { elicitation: {}, answer }, over);
    expect(await json("execute_tool", order)).toEqual({ ok: true });
    expect([answer.mock.calls.length, sent()]).toEqual([1, 1]);
  },
);

describe("a client of 2025", () => {
  test.each([
    ["2025-06-18", {}, ["message", "requestedSchema"]],
    ["2025-11-25", { form: {} }, ["mode", "message", "requestedSchema"]],
    ["2025-11-25", { url: {} }, ["mode", "message", "url", "elicitationId"]],
  ])("at %s with %j is asked in its own words", async (revision, elicitation, fields) => {
    const { key, order } = await setUp();
    const session = await openRawSession(url, key, { elicitation }, revision);
    expect(Object.keys((await session.execute(1, order).next()).params)).toEqual(fields);
  });

  test.each([
    ["altered", (id) => id.replace("..", ".f.")],
    ["another server's", () => "0a1b2c"],
    ["of a client that declared nothing", (id) => id],
  ])("is served and asked nothing, with a session id that is %s", async (_name, change) => {
    const { key, order } = await setUp();
    const { headers, execute } = await openRawSession(url, key, {});
    headers["mcp-session-id"] = change(headers["mcp-session-id"]);
    expect(await execute(1, order).json()).toMatchObject({ status: "approval_required" });
  });

  test("in a page may read its session id, which is no credential", async () => {
    const { post } = await openRawSession(url, (await setUp()).key, FORMS);
    const response = await post({ id: 1, method: "ping" }, "", { origin: node.url });
    expect(response.status).toBe(401);
    expect(response.headers.get("access-control-expose-headers")).toContain("mcp-session-id");
  });

  test("is also asked in a call that the SDK serves", async () => {
    const { call, answer } = await asked(url, { "io.modelcontextprotocol/other": 1 });
    await answer();
    expect(await call.json()).toEqual({ ok: true });
  });

  test("is not answered for by another caller or another session", async () => {
    const { call, answer, key, id, sent } = await asked(node.url);
    await answer(ACCEPT, (await setUp()).key);
    await (await openRawSession(node.url, key, FORMS)).post({ id, result: ACCEPT });
    await answer({ action: "decline" });
    expect((await call.json()).error.code).toBe("approval_denied");
    expect(sent()).toBe(0);
  });

  test("goes on under the credential that answers, though the first has ended", async () => {
    const { call, answer, keyId, newKey } = await asked();
    await admin.ok("DELETE", `keys/${keyId}`);
    expect((await answer()).status).toBe(401);
    await answer(ACCEPT, (await newKey()).key);
    expect(await call.json()).toEqual({ ok: true });
  });

  test("whose user is suspended meanwhile is refused", async () => {
    const { call, answer, principal, sent } = await asked();
    await admin.ok("PUT", `tenants/acme/users/${principal.userId}`, { suspended: true });
    await answer();
    expect((await call.json()).error.code).toBe("not_authorized");
    expect(sent()).toBe(0);
  });

  test.each([
    ["an error", { error: { code: -32603, message: "No dialog" } }, 202],
    ["nonsense", { result: { action: "perhaps" } }, 202],
    ["too much", { result: { ...ACCEPT, content: { a: "a".repeat(300_000) } } }, 413],
  ])("that answers with %s has decided nothing", async (_name, reply, status) => {
    const { call, session, id } = await asked();
    expect((await session.post({ id, ...reply })).status).toBe(status);
    expect(await call.json()).toMatchObject({ status: "approval_required" });
  });

  test("that takes too long has its question withdrawn", async () => {
    const fire = holdTimers(ANSWER_WITHIN_MS);
    const waiting = await asked();
    fire(ANSWER_WITHIN_MS);
    await expectWithdrawn(waiting);
  });

  test("on Node is waited for if it answers a ping, and not if it drops all answers", async () => {
    const fire = holdTimers(PING_AFTER_MS, PONG_WITHIN_MS);
    const awake = await asked(node.url);
    fire(PING_AFTER_MS);
    await awake.session.post({ id: (await awake.call.next()).id, result: {} });
    fire(PONG_WITHIN_MS);
    await awake.answer();
    expect(await awake.call.json()).toEqual({ ok: true });

    const deaf = await asked(node.url);
    fire(PING_AFTER_MS);
    expect((await deaf.call.next()).method).toBe("ping");
    fire(PONG_WITHIN_MS);
    await expectWithdrawn(deaf);
  });

  test("that has signed its user in is not pinged, so it may block while it asks", async () => {
    const fire = holdTimers(PING_AFTER_MS, PONG_WITHIN_MS);
    const { principal, order } = await setUp();
    const { access_token } = await (await registeredClient(node)).signIn(principal);
    const session = await openRawSession(node.url, access_token, FORMS);
    const call = session.execute(1, order);
    const { id } = await call.next();
    fire(PING_AFTER_MS);
    fire(PONG_WITHIN_MS);
    await session.post({ id, result: ACCEPT });
    expect(await call.json()).toEqual({ ok: true });
  });

  test("has its question withdrawn by a node that stops", async () => {
    const third = await startSecondNode(node);
    onTestFinished(third.stop);
    const waiting = await asked(third.roundRobinUrl);
    beginStopping(third.ctx);
    await expectWithdrawn(waiting);
  });

  test("that cancels the call has its question withdrawn, and a yes comes too late", async () => {
    const { call, session, id, answer, sent } = await asked();
    await session.cancel(1);
    expect((await call.next()).params.requestId).toBe(id);
    await answer();
    expect([await call.next(), sent()]).toEqual([undefined, 0]);
  });

  test("is asked nothing while its user has too many calls waiting, until one hangs up", async () => {
    const { call, session, principal, order } = await asked(node.url);
    const others = new Promise((resolve) => onTestFinished(resolve));
    for (let n = 1; n < MOST_WAITING.user; n++)
      void whileWaiting(node.ctx, principal, () => others);
    expect(await session.execute(2, order).json()).toMatchObject({ status: "approval_required" });
    expect(hasRoomToWait(node.ctx, { ...principal, userId: "another" })).toBe(true);
    call.hangUp();
    await expect.poll(() => hasRoomToWait(node.ctx, principal), EVENTUALLY).toBe(true);
  });
});

describe("a client of 2026-07-28", () => {
  const inputResponses = { approval: ACCEPT };
  const round = (key, args, more = {}) => postRound(url, key, {}, { arguments: args, ...more });

  test("is refused a state that is not for this caller, tool and arguments, or is old", async () => {
    const { key, order, sent } = await setUp();
    const { requestState } = (await round(key, order)).result;
    const answered = { requestState, inputResponses };
    const refusals = [
      await round((await setUp()).key, order, answered),
      await round(key, { ...order, arguments: { id: "other" } }, answered),
      await round(key, order, { ...answered, name: "search_tools" }),
      await round(key, order, { ...answered, requestState: requestState.slice(4) }),
      await round(key, order, { ...answered, requestState: `${requestState}!` }),
      await round(key, order, { ...answered, requestState: "" }),
    ];
    for (const { error } of refusals) {
      expect(error).toMatchObject({ code: -32602, message: expect.stringContaining("not issued") });
    }
    const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + ANSWER_WITHIN_MS + 1);
    const { error } = await round(key, order, answered).finally(() => later.mockRestore());
    expect(error.message).toContain("expired");
    expect(sent()).toBe(0);
    expect((await round(key, order, answered)).result.isError).toBe(false);
  });

  test("is asked again if it answers without our state", async () => {
    const { key, order, sent } = await setUp();
    await round(key, order);
    const { result } = await round(key, order, { inputResponses });
    expect([result.resultType, sent()]).toEqual(["input_required", 0]);
  });
});
