import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let webhook;
let backend;
let source;
let write;
let read;
let run;
let sources = 0;

beforeAll(async () => {
  webhook = await startHttpBackend();
  node = await startTestNode({ TOOLCRIB_WEBHOOK_URL: webhook.url });
});
afterAll(() => node.stop().then(webhook.close));

async function declare(config = {}) {
  await node.admin.addSource(
    source,
    ordersSource(backend.url, { access: { scopes: ["orders"] }, ...config }),
  );
}
const startRun = (principal = {}) =>
  node.admin.startRun({ userId: source, scopes: ["orders"], ...principal });
const order = (amount) => ({ body: { amount } });
const KEY = { idempotencyKey: "key-1" };

function withSettings(settings) {
  const before = Object.fromEntries(
    Object.keys(settings).map((name) => [name, node.ctx.config[name]]),
  );
  Object.assign(node.ctx.config, settings);
  onTestFinished(() => void Object.assign(node.ctx.config, before));
}

beforeEach(async () => {
  backend = await startHttpBackend();
  source = `orders${++sources}`;
  [write, read] = [`${source}.createOrder`, `${source}.getOrder`];
  await declare();
  run = await startRun();
  return () => backend.close();
});

describe("authorization at the moment of the call", () => {
  const user = () => `tenants/tenant-a/users/${source}`;

  test.each([
    ["the tool is disabled", () => node.admin.patchTool(write, { enabled: false })],
    ["the tool gets a rule", () => node.admin.patchTool(write, { access: { roles: ["lead"] } })],
    [
      "the source loses its rule",
      () => node.admin.ok("PATCH", `sources/${source}`, { access: null }),
    ],
    ["the directory drops the scope", () => node.admin.ok("PUT", user(), { scopes: [] })],
  ])("once %s, calls are refused and search omits it", async (_, takeAway) => {
    await run.call(write, order(1), KEY);
    await takeAway();
    const refused = await run.call(write, order(1), KEY);
    expect(refused.body).toEqual({
      error: expect.objectContaining({ code: "not_authorized", stage: "authorize" }),
    });
    expect((await run.search("create an order")).body.tools.map((tool) => tool.id)).not.toContain(
      write,
    );
    expect(backend.requests).toHaveLength(1);
  });

  test("a suspended user is refused at start, search and call", async () => {
    await node.admin.ok("PUT", user(), { suspended: true });
    const start = await node.admin.send("POST", "runs", {
      principal: { userId: source, tenantId: "tenant-a" },
    });
    const replies = [start, await run.search("orders"), await run.call(read)];
    expect(replies.map(outcomeOf)).toEqual(Array(3).fill("403 not_authorized"));
  });

  test("the checks come in order: revocation, validation, then authority", async () => {
    await node.admin.patchTool(write, { enabled: false });
    const invalid = await run.call(write, order("ten"));
    expect(invalid.body.error).toMatchObject({
      code: "invalid_arguments",
      details: { problems: [{ path: "/body/amount", reason: "must be number" }] },
    });
    await node.admin.ok("POST", `tools/${write}/versions/1/revoke`, { reason: "unsafe" });
    expect(outcomeOf(await run.call(write, order("ten")))).toBe("409 tool_version_revoked");
  });

  test("allowIf sees the arguments, and denies when it throws", async () => {
    await node.admin.patchTool(write, { allowIf: "arguments.body.amount <= 100" });
    const replies = [
      await run.call(write, order(100)),
      await run.call(write, order(100.5)),
      await run.call(write),
    ];
    expect(replies.map(outcomeOf)).toEqual(["200 ok", "403 not_authorized", "403 not_authorized"]);
    expect((await run.trace()).events.at(-1).detail.exclusions).toMatchObject([
      { reason: "allow_if" },
    ]);
  });

  test.each([
    ["permits", () => ({ decision: true }), "200 ok"],
    ["denies", () => ({ decision: false }), "403 not_authorized"],
    ["says something else", () => ({ decision: "true" }), "403 not_authorized"],
    [
      "fails",
      (_, response) => void response.writeHead(500).end('{"decision":true}'),
      "403 not_authorized",
    ],
    ["hangs up", (_, response) => void response.destroy(), "403 not_authorized"],
  ])("when the product's AuthZEN endpoint %s", async (_, answer, expected) => {
    const product = Object.assign(await startHttpBackend(), { answer });
    onTestFinished(product.close);
    withSettings({ TOOLCRIB_AUTHZEN_URL: product.url });
    expect(outcomeOf(await run.call(write, order(7)))).toBe(expected);
    expect(JSON.parse(product.requests[0].body)).toMatchObject({
      subject: { type: "user", id: source },
      action: { name: "call", properties: { arguments: order(7) } },
      resource: { type: "tool", id: write },
    });
  });

  test("a user past the rate limit is told when to come back, and others go on", async () => {
    withSettings({ TOOLCRIB_RATE_LIMIT_USER: 2 });
    const replies = [await run.call(read), await run.call(read), await run.call(read)];
    expect(replies.map(outcomeOf)).toEqual(["200 ok", "200 ok", "429 rate_limited"]);
    expect(Number(replies[2].headers.get("retry-after"))).toBeGreaterThan(0);
    expect(outcomeOf(await (await startRun({ userId: "another" })).call(read))).toBe("200 ok");
  });

  test.each(["USER", "TENANT"])("the %s limit covers searches, apart from calls", async (whose) => {
    withSettings({ [`TOOLCRIB_RATE_LIMIT_${whose}`]: 1 });
    const own = await startRun({ tenantId: source });
    const replies = [await own.search("order"), await own.search("order"), await own.call(read)];
    expect(replies.map(outcomeOf)).toEqual(["200 ok", "429 rate_limited", "200 ok"]);
    expect(replies[1].body.error.stage).toBe("search");
    expect(Number(replies[1].headers.get("retry-after"))).toBeGreaterThan(0);
    expect(outcomeOf(await run.search("order"))).toBe("200 ok");
  });

  test("an expired run is gone", async () => {
    withSettings({ TOOLCRIB_RUN_TTL_SECONDS: 0.001 });
    const brief = await startRun();
    await expect.poll(async () => outcomeOf(await brief.search("orders"))).toBe("410 run_expired");
    expect(outcomeOf(await brief.call(read))).toBe("410 run_expired");
  });
});

describe("a write happens at most once", () => {
  test("a key replays across runs, for its own tenant, user, tool and arguments", async () => {
    const first = await run.call(write, { body: { amount: 1, note: "n" } }, KEY);
    const again = await (await startRun()).call(write, { body: { note: "n", amount: 1 } }, KEY);
    expect(again.body).toEqual({ ...first.body, replayed: true });
    expect(outcomeOf(await run.call(write, order(2), KEY))).toBe("409 idempotency_conflict");

    await (await startRun({ tenantId: "tenant-b" })).call(write, order(2), KEY);
    await (await startRun({ userId: "another" })).call(write, order(2), KEY);
    await run.call(read, {}, KEY);
    expect(new Set(backend.requests.map((one) => one.headers["idempotency-key"])).size).toBe(4);
  });

  test("calls without a key, or with one a day old, are sent again", async () => {
    await run.call(write, order(1));
    await run.call(write, order(1));
    await run.call(write, order(1), KEY);
    await node.ctx.pool.query("UPDATE calls SET created_at = now() - interval '25 hours'");
    expect((await run.call(write, order(1), KEY)).body.replayed).toBeUndefined();
    expect(backend.requests).toHaveLength(4);
  });

  test("1,000 racing retries dispatch one write", async () => {
    const replies = await Promise.all(
      Array.from({ length: 1000 }, () => run.call(write, order(1), KEY)),
    );
    expect(backend.requests).toHaveLength(1);
    expect(replies.filter(({ body }) => body.status === "ok" && !body.replayed)).toHaveLength(1);
    expect(
      replies.map(outcomeOf).filter((one) => !["200 ok", "409 call_in_progress"].includes(one)),
    ).toEqual([]);
  });

  test.each([
    ["times out", () => undefined],
    ["loses its connection", (_, response) => void response.destroy()],
    ["gets 502", (_, response) => void response.writeHead(502).end()],
    ["gets 504", (_, response) => void response.writeHead(504).end()],
  ])("a write that %s is unknown for good, while such a read may be retried", async (_, answer) => {
    await declare({ timeoutMs: 500 });
    backend.answer = answer;
    const unknown = await run.call(write, order(1), KEY);
    expect([unknown.status, unknown.body.error]).toMatchObject([
      502,
      { code: "outcome_unknown", retryable: false },
    ]);
    expect((await run.call(read, {}, KEY)).body.error).toMatchObject({
      code: "backend_unavailable",
      retryable: true,
    });
    backend.answer = () => ({});
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("502 outcome_unknown");
    expect(outcomeOf(await run.call(read, {}, KEY))).toBe("200 ok");
    expect(backend.requests.filter((one) => one.method === "POST")).toHaveLength(1);
  });

  test("a backend's own error is an answer, and is replayed", async () => {
    backend.answer = (_, response) => void response.writeHead(500).end("out of stock");
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("200 tool_error");
    expect((await run.call(write, order(1), KEY)).body).toMatchObject({
      status: "tool_error",
      replayed: true,
    });
  });

  test("a write that was never sent frees its key", async () => {
    await backend.close();
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("503 backend_unavailable");
    expect((await run.trace()).executed).toEqual([]);
    backend = await startHttpBackend(backend.port);
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("200 ok");
  });

  test("a claim is in progress while its node lives, and unknown once it is gone", async () => {
    backend.answer = () => undefined;
    const first = run.call(write, order(1), KEY);
    await expect.poll(() => backend.requests, EVENTUALLY).toHaveLength(1);
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("409 call_in_progress");
    await node.ctx.db.call.updateMany({ where: { toolId: write }, data: { nodeLock: -1 } });
    expect(outcomeOf(await run.call(write, order(1), KEY))).toBe("502 outcome_unknown");
    await backend.close();
    await first;
    expect(backend.requests).toHaveLength(1);
  });
});

describe("approvals", () => {
  const decide = (reply, decision) =>
    node.admin.send("POST", `approvals/${reply.body.approvalId}`, { decision });
  beforeEach(() => node.admin.patchTool(write, { approval: "arguments.body.amount > 50" }));

  test("a condition that is false dispatches, and one that throws asks", async () => {
    expect(outcomeOf(await run.call(write, order(50)))).toBe("200 ok");
    expect(outcomeOf(await run.call(write))).toBe("202 approval_required");
  });

  test("an approval is announced, binds run and arguments, never dispatches, and is used once", async () => {
    const asked = await run.call(write, order(60));
    expect((await run.call(write, order(60))).body).toEqual(asked.body);
    const announced = () =>
      webhook.requests.filter((one) => one.body.includes(asked.body.approvalId));
    await expect.poll(announced, EVENTUALLY).toHaveLength(1);
    const { items } = await node.admin.ok("GET", "approvals?status=pending");
    expect(items[0]).toMatchObject({ id: asked.body.approvalId, arguments: order(60) });

    await decide(asked, "approve");
    expect(outcomeOf(await run.call(write, order(61)))).toBe("202 approval_required");
    expect(outcomeOf(await (await startRun()).call(write, order(60)))).toBe(
      "202 approval_required",
    );
    expect(backend.requests).toEqual([]);

    const racing = await Promise.all(Array.from({ length: 20 }, () => run.call(write, order(60))));
    expect(racing.filter(({ status }) => status === 200)).toMatchObject([
      { body: { callId: asked.body.callId } },
    ]);
    expect(backend.requests).toHaveLength(1);
  });

  test("retries of an approved call with a key replay, and ask nobody again", async () => {
    await decide(await run.call(write, order(60), KEY), "approve");
    const racing = await Promise.all(
      Array.from({ length: 50 }, () => run.call(write, order(60), KEY)),
    );
    expect(racing.map(outcomeOf)).not.toContain("202 approval_required");
    expect(await node.ctx.db.approval.count({ where: { toolId: write } })).toBe(1);
    expect(backend.requests).toHaveLength(1);
  });

  test("a denial stands", async () => {
    const asked = await run.call(write, order(60));
    await decide(asked, "deny");
    expect((await decide(asked, "approve")).status).toBe(409);
    expect(outcomeOf(await run.call(write, order(60)))).toBe("403 approval_denied");
  });

  test("an approved call is authorized afresh, and keeps its approval if it is never sent", async () => {
    await decide(await run.call(write, order(60)), "approve");
    await node.admin.patchTool(write, { enabled: false });
    expect(outcomeOf(await run.call(write, order(60)))).toBe("403 not_authorized");
    await node.admin.patchTool(write, { enabled: null });
    await backend.close();
    expect(outcomeOf(await run.call(write, order(60)))).toBe("503 backend_unavailable");
    backend = await startHttpBackend(backend.port);
    expect(outcomeOf(await run.call(write, order(60)))).toBe("200 ok");
  });
});
