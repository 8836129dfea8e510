import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { idsOf, searchEvent } from "@/test/support/shop-tools";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;
let source;
let read;
let write;
let sources = 0;

beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node.stop());
beforeEach(async () => {
  backend = await startHttpBackend();
  source = `orders${++sources}`;
  [read, write] = [`${source}.getOrder`, `${source}.createOrder`];
  return backend.close;
});

const declare = (more = {}) =>
  node.admin.addSource(source, ordersSource(backend.url, { access: { roles: [source] }, ...more }));
const runOf = (tenantId) => node.admin.startRun({ tenantId, roles: [source] });
const health = async () => (await node.admin.ok("GET", `sources/${source}`)).health;
const probes = ({ requests } = backend) => requests.filter(({ method }) => method === "HEAD");
const hangUp = (_request, response) => void response.destroy();

async function failThrice(run, tool = read) {
  for (const _ of [1, 2, 3])
    expect(outcomeOf(await run.call(tool))).toBe("503 backend_unavailable");
}

/** One probe is out at a time, so the start of a second shows that the first has been judged. */
function failUntilProbedTwice(run, tool, count) {
  return expect.poll(() => failThrice(run, tool).then(count), EVENTUALLY).toBeGreaterThan(1);
}

describe("three failures in a row", () => {
  test("of one tenant's calls leave a backend that answers a probe up for all", async () => {
    await declare();
    backend.answer = (request, response) =>
      request.method === "GET" ? hangUp(request, response) : {};
    await failUntilProbedTwice(await runOf("noisy"), read, () => probes().length);
    const quiet = await runOf("quiet");
    expect(outcomeOf(await quiet.call(write))).toBe("200 ok");
    expect((await quiet.search("get an order")).body).not.toHaveProperty("unavailable");
    expect(await node.ctx.db.alert.count({ where: { subject: source } })).toBe(0);
  });

  test("on a slow MCP tool leave the server's other tools up", async () => {
    const annotations = { readOnlyHint: true };
    const slow = { name: "slow", annotations, handler: () => new Promise(() => {}) };
    const server = await startMcpBackend([slow, { name: "quick", annotations }]);
    onTestFinished(server.close);
    await node.admin.addSource(source, { type: "mcp", url: server.url });
    await node.admin.ok("PATCH", `sources/${source}`, { timeoutMs: 1000 });
    const [noisy, quiet] = [await runOf("noisy"), await runOf("quiet")];
    const timeouts = await Promise.all([1, 2, 3].map(() => noisy.call(`${source}.slow`)));
    expect(timeouts.map(outcomeOf)).toEqual(Array(3).fill("503 backend_unavailable"));
    expect(outcomeOf(await quiet.call(`${source}.quick`))).toBe("200 ok");
    await node.admin.ok("DELETE", `sources/${source}`);
  });

  test("take a source down only once the probe has failed too, though its port is open", async () => {
    await declare();
    const run = await runOf("noisy");
    const probe = new Promise((resolve) => {
      backend.answer = (request, response) =>
        request.method === "HEAD" ? resolve(response) : hangUp(request, response);
    });
    await failThrice(run);
    const unanswered = await probe;
    expect(await health()).not.toBe("down");
    unanswered.destroy();
    await expect.poll(health, EVENTUALLY).toBe("down");
    await failThrice(run);
    expect(backend.requests.filter(({ method }) => method === "GET")).toHaveLength(3);
  });

  test("at one address of a spec leave its other address up", async () => {
    const dead = Object.assign(await startHttpBackend(), { answer: hangUp });
    onTestFinished(dead.close);
    const { spec } = ordersSource(backend.url);
    spec.servers = [{ url: backend.url }];
    spec.paths["/orders"].get.servers = [{ url: dead.url }];
    await declare({ spec, baseUrl: undefined });
    const run = await runOf("noisy");
    expect(outcomeOf(await run.call(write))).toBe("200 ok");
    await failUntilProbedTwice(run, read, () => probes(dead).length);
    expect(await health()).toBe("up");
  });
});

test("search lists as unavailable the matching tools that are down, if the run may use them", async () => {
  await declare();
  const server = await startMcpBackend([{ name: "track_parcel" }]);
  onTestFinished(server.close);
  await node.admin.addSource("post", { type: "mcp", url: server.url, access: { roles: [source] } });
  const [run, outsider] = [await runOf("a"), await node.admin.startRun()];
  backend.answer = hangUp;
  await failThrice(run);
  await expect.poll(health, EVENTUALLY).toBe("down");

  const unavailable = (id) => ({ id, reason: expect.stringContaining("backend is down") });
  expect((await run.search("get an order")).body).toMatchObject({
    status: "no_relevant_tool",
    unavailable: [unavailable(read), unavailable(write)],
  });
  expect((await searchEvent(run)).detail.unavailable).toMatchObject([{ id: read }, { id: write }]);
  expect((await run.search("track a parcel")).body).not.toHaveProperty("unavailable");
  expect((await outsider.search("get an order")).body).not.toHaveProperty("unavailable");

  await node.admin.patchTool(write, { enabled: false });
  const mixed = await run.search("get an order and track its parcel");
  expect(idsOf(mixed)).toEqual(["post.track_parcel"]);
  expect(mixed.body.unavailable).toEqual([unavailable(read)]);

  backend.answer = () => ({});
  await expect
    .poll(async () => idsOf(await run.search("get an order")), EVENTUALLY)
    .toEqual([read]);
});

describe("calls in flight", () => {
  let held;
  beforeEach(async () => {
    held = [];
    backend.answer = (_request, response) => void held.push(response);
    await declare({ maxConcurrentCalls: 8 });
  });

  /** Calls until one is refused, and gives the calls that are being held. */
  async function fill(run) {
    const calls = [];
    for (;;) {
      const arrived = new Promise((resolve) => {
        backend.answer = (_request, response) => void resolve(void held.push(response));
      });
      const call = run.call(read);
      const refusal = await Promise.race([call, arrived]);
      if (refusal) return { calls, refusal };
      calls.push(call);
    }
  }

  async function letThrough(calls) {
    backend.answer = () => ({});
    for (const response of held) response.end();
    return (await Promise.all(calls)).map(outcomeOf);
  }

  test("are shared so that each tenant leaves room for the next, and never pass the limit", async () => {
    const shares = [];
    for (const tenant of ["a", "b", "c", "d", "e"]) shares.push(await fill(await runOf(tenant)));
    expect(shares.map(({ calls }) => calls.length)).toEqual([4, 2, 1, 1, 0]);
    for (const { refusal } of shares) {
      expect(refusal.body.error).toMatchObject({ code: "rate_limited", retryable: true });
      expect(refusal.body.error.message).toContain("8 calls at once");
      expect(refusal.headers.get("retry-after")).toBe("1");
    }
    expect(await letThrough(shares.flatMap(({ calls }) => calls))).toEqual(Array(8).fill("200 ok"));
    expect(probes()).toEqual([]);
    expect((await fill(await runOf("e"))).calls.map((call) => call.catch(() => {}))).toHaveLength(
      4,
    );
  });

  test("refuse a write past the limit unsent, and leave it its key and its approval", async () => {
    await node.admin.patchTool(write, { approval: true });
    const run = await runOf("a");
    const send = () => run.call(write, {}, { idempotencyKey: "once" });
    const { approvalId } = (await send()).body;
    await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    const { calls } = await fill(run);
    expect(outcomeOf(await send())).toBe("429 rate_limited");
    await letThrough(calls);
    expect((await run.trace()).executed.map(({ id }) => id)).toEqual([read]);
    expect(outcomeOf(await send())).toBe("200 ok");
    expect(backend.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
  });

  test("have a limit that is edited like any setting, and is in no digest", async () => {
    const run = await runOf("a");
    const edit = (maxConcurrentCalls) =>
      node.admin.ok("PATCH", `sources/${source}`, { maxConcurrentCalls });
    expect((await edit(null)).settings).not.toHaveProperty("maxConcurrentCalls");
    expect((await edit(2)).settings).toMatchObject({ maxConcurrentCalls: 2 });
    expect(await node.admin.sync(source)).toMatchObject({ added: 0, changed: 0 });
    const { calls } = await fill(run);
    expect(await letThrough(calls)).toEqual(["200 ok"]);
  });
});
