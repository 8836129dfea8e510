import { createHmac } from "node:crypto";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf, PRINCIPAL } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";

const TOOL = "orders.createOrder";
const CONDITION = "arguments.body.amount > 50";
const SECRET = "the webhook's secret";

let node;
let backend;
let receiver;

beforeAll(async () => {
  [backend, receiver] = await Promise.all([startHttpBackend(), startHttpBackend()]);
  node = await startTestNode({
    TOOLCRIB_WEBHOOK_URL: `${receiver.url}/hooks?token=in-the-query`,
    TOOLCRIB_WEBHOOK_SECRET: SECRET,
  });
  await node.admin.addSource("orders", ordersSource(backend.url));
  await node.admin.ok("PUT", "agents/clerk", { discoverable_tools: ["orders.*"] });
});
afterAll(() => Promise.all([node.stop(), backend.close(), receiver.close()]));
beforeEach(async () => {
  await node.admin.patchTool(TOOL, { approval: CONDITION });
});

async function ask(body: object = { amount: 60 }, request = {}) {
  const run = await node.admin.startRun({}, request);
  const { approvalId: id } = (await run.call(TOOL, { body })).body;
  return { id, run };
}
const approval = (id) => node.admin.ok("GET", `approvals/${id}`);

describe("one approval", () => {
  test("tells its agent, its origin and the condition as it was, also once decided", async () => {
    const { id } = await ask({ amount: 60 }, { agent: "clerk", workflow: "returns" });
    await node.admin.patchTool(TOOL, { approval: true });
    const decided = await node.admin.ok("POST", `approvals/${id}`, { decision: "deny" });
    expect(await approval(id)).toEqual(decided);
    expect(decided).toMatchObject({
      status: "denied",
      agent: "clerk",
      workflow: "returns",
      origin: "agent",
      sideEffect: "write",
      condition: CONDITION,
      conditionFailed: false,
      arguments: { body: { amount: 60 } },
    });
  });

  test("tells a condition that threw from one that held", async () => {
    const { id } = await ask({ note: "no amount" });
    expect(await approval(id)).toMatchObject({ condition: CONDITION, conditionFailed: true });
  });

  test("from a personal key has the origin mcp", async () => {
    const personal = { kind: "personal", name: "Laptop", principal: PRINCIPAL };
    const mcp = await connectMcp(node.url, (await node.admin.ok("POST", "keys", personal)).key);
    const { approvalId } = await mcp.execute(TOOL, { body: { amount: 60 } });
    expect(await approval(approvalId)).toMatchObject({ origin: "mcp", agent: null });
  });

  test("is listed by its id, and one that is absent is not found", async () => {
    const [first, , third] = [await ask(), await ask(), await ask()];
    const listed = async (query) =>
      (await node.admin.ok("GET", `approvals?${query}`)).items.map(({ id }) => id);
    expect(await listed(`id=${first.id}&id=${third.id}`)).toEqual([third.id, first.id]);
    expect(await listed(`id=${first.id}`)).toEqual([first.id]);
    expect(await listed("id=apr_none")).toEqual([]);
    expect(outcomeOf(await node.admin.send("GET", "approvals/apr_none"))).toBe("404 not_found");
  });
});

describe("the webhook", () => {
  const heardOf = (id) => receiver.requests.filter(({ body }) => body.includes(id));
  const jobs = async () =>
    (
      await node.ctx.pool.query(
        "SELECT * FROM graphile_worker.jobs WHERE task_identifier = 'webhook'",
      )
    ).rows;
  const failures = async () => (await jobs()).filter((job) => job.last_error && !job.locked_at);

  /** Spares the test the queue's wait between attempts. */
  async function retryNow() {
    await node.ctx.pool.query("SELECT graphile_worker.reschedule_jobs($1, run_at := now())", [
      (await failures()).map(({ id }) => id),
    ]);
  }

  function postTo(url) {
    const before = node.ctx.config.TOOLCRIB_WEBHOOK_URL;
    node.ctx.config.TOOLCRIB_WEBHOOK_URL = url;
    onTestFinished(() => {
      node.ctx.config.TOOLCRIB_WEBHOOK_URL = before;
    });
  }

  beforeEach(async () => {
    receiver.answer = () => ({});
    await expect.poll(jobs, EVENTUALLY).toEqual([]);
  });

  test("is told once of a waiting call, signed, and without its arguments", async () => {
    const body = { amount: 60, note: "for nobody else" };
    const { id, run } = await ask(body);
    await run.call(TOOL, { body });
    await expect.poll(jobs, EVENTUALLY).toEqual([]);

    const [heard, ...again] = heardOf(id);
    expect(again).toEqual([]);
    expect(JSON.parse(heard.body)).toEqual({
      id: expect.any(String),
      event: "approval.requested",
      at: expect.stringMatching(/^\d{4}-.*Z$/),
      data: { id, runId: run.id, ...PRINCIPAL, toolId: TOOL, version: 1, approver: "operator" },
    });
    const signature = createHmac("sha256", SECRET).update(heard.body).digest("hex");
    expect(heard).toMatchObject({
      method: "POST",
      url: "/hooks?token=in-the-query",
      headers: { "content-type": "application/json", "toolcrib-signature": `sha256=${signature}` },
    });
  });

  test.each([
    ["an error", (response) => response.writeHead(500).end(), "it answered 500"],
    [
      "a redirect",
      (response) => response.writeHead(307, { location: backend.url }).end(),
      "it answered 307",
    ],
    ["a dropped connection", (response) => response.destroy(), "the connection was lost"],
  ])("after %s, gets the same event again, and the log says why", async (_, fail, reason) => {
    receiver.answer = (_request, response) => void fail(response);
    const { id } = await ask();
    await expect.poll(failures, EVENTUALLY).toMatchObject([{ max_attempts: 8 }]);
    expect((await approval(id)).status).toBe("pending");
    expect(node.logs.join()).toContain(`The webhook did not take approval.requested: ${reason}`);
    expect(node.logs.join()).not.toContain("in-the-query");

    receiver.answer = () => ({});
    await retryNow();
    await expect.poll(jobs, EVENTUALLY).toEqual([]);
    const [first, last] = [heardOf(id)[0], heardOf(id).slice(1).at(-1)];
    expect(last).toEqual(first);
    expect(backend.requests).toEqual([]);
  });

  test("gets a user and password in its URL as basic authentication", async () => {
    postTo(receiver.url.replace("//", "//toolcrib:p%40ss@"));
    const { id } = await ask();
    await expect
      .poll(() => heardOf(id), EVENTUALLY)
      .toMatchObject([{ headers: { authorization: `Basic ${btoa("toolcrib:p@ss")}` } }]);
  });
});
