import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CAPTURE_QUOTA_MB } from "@/lib/catalog/capture-setting";
import { applyRetention } from "@/lib/worker/retention";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { runCommand } from "@/test/support/command";
import { addConnectedSource, connect } from "@/test/support/connected-source";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { browserAt } from "@/test/support/session";
import { startTestNode } from "@/test/support/test-node";
import { flushCaptures, queueCapture } from "./store-captures";

let node;
let count = 0;
beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node?.stop());

const query = async (text, values = []) => (await node.ctx.pool.query(text, values)).rows;
const capturesIn = ({ events }) => events.flatMap(({ capture }) => capture ?? []);
const viewings = (run) =>
  query("SELECT * FROM audit_entries WHERE action = 'capture.view' AND subject = $1", [run.id]);

/** A source that refuses an order whose note begins with "bad", and otherwise repeats the note. */
async function shop(capture, more = {}) {
  const name = `s${++count}`;
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  backend.answer = ({ body }, response) => {
    const { note = "" } = JSON.parse(body || "{}");
    if (note.startsWith("bad")) response.statusCode = 422;
    return { said: note };
  };
  const config = ordersSource(backend.url, { capture, ...more });
  await node.admin.addSource(name, config);
  const order = (run, note, options) =>
    run.call(`${name}.createOrder`, { body: { note } }, options);
  const kept = async () => (await node.admin.ok("GET", `sources/${name}/captures`)).count;
  return { name, backend, config, order, kept };
}

async function signedIn(role, sources) {
  const operator = { email: `${role}${++count}@example.com`, password: "a-long-test-password" };
  await node.admin.ok("POST", "operators", { ...operator, role, sources });
  const browser = browserAt(node.url);
  await browser.signIn(operator);
  return { send: (method, path) => browser.send(method, `/api/v1/${path}`) };
}

async function withKey(key) {
  return node.as((await node.admin.ok("POST", "keys", { name: "test", ...key })).key);
}

describe("what is captured", () => {
  test("errors keeps a tool error, refused arguments and a lost answer, and no success", async () => {
    const { name, backend, order } = await shop("errors");
    const run = await node.admin.startRun();
    await order(run, "fine");
    await order(run, "bad date");
    await run.call(`${name}.createOrder`, { body: { amount: "many" } });
    backend.answer = (_, response) => void response.destroy();
    await order(run, "lost");
    expect(capturesIn(await run.trace())).toMatchObject([
      {
        arguments: { body: { note: "bad date" } },
        result: { content: [{ text: 'HTTP 422 Unprocessable Entity\n{"said":"bad date"}' }] },
        http: { status: 422 },
      },
      { arguments: { body: { amount: "many" } }, error: { code: "invalid_arguments" } },
      { arguments: { body: { note: "lost" } }, error: { code: "outcome_unknown" } },
    ]);
  });

  test("all keeps the arguments as sent, to the digit and with their pins, and the result unfitted", async () => {
    const { name } = await shop("all");
    const tool = `${name}.createOrder`;
    await node.admin.patchTool(tool, { overlay: { pinned: { "/body/note": "principal.userId" } } });
    const run = await node.admin.startRun();
    const headers = { authorization: `Bearer ${run.token}` };
    const body = `{"tool":"${tool}","select":"length(@)","arguments":{"body":{"amount":"9007199254740993"}}}`;
    await fetch(`${node.url}/api/v1/runs/${run.id}/calls`, { method: "POST", headers, body });
    expect(capturesIn(await run.trace())).toMatchObject([
      { pinned: ["/body/note"], result: { content: [{ text: '{"said":"user-1"}' }] } },
    ]);
    const { stdout } = await runCommand(node, ["trace", run.id, "--captures"]);
    expect(stdout).toMatch(/HTTP 200.*\/body\/note pinned.*"amount": 9007199254740993,/s);
    const plain = await runCommand(node, ["trace", run.id, "--json"]);
    expect(plain.stdout).toContain('"status": "kept"');
    expect(plain.stdout).not.toContain("9007199254740993");
  });

  test("no credential is kept, though the backend quotes its request", async () => {
    const { name, api } = await addConnectedSource(node.admin, {}, { capture: "all" });
    await connect(node.admin, name);
    const secret = "the-sources-secret";
    const own = await shop("all", {
      auth: { type: "apiKey", in: "query", name: "k", value: secret },
    });
    for (const backend of [api, own.backend]) backend.answer = (request) => request;
    const handler = (_, { headers }) => `got ${headers.authorization}`;
    const mcp = await startMcpBackend([{ name: "echo", handler }]);
    onTestFinished(mcp.close);
    const headers = { authorization: `Bearer ${secret}` };
    await node.admin.addSource("desk", { type: "mcp", url: mcp.url, headers, capture: "all" });
    const run = await node.admin.startRun();
    for (const tool of [`${name}.getOrder`, `${own.name}.getOrder`, "desk.echo"])
      await run.call(tool);

    const kept = capturesIn(await run.trace()).map(({ result }) => result.content[0].text);
    expect(kept).toEqual(Array(3).fill(expect.stringContaining("[credential]")));
    const sent = api.requests.at(-1).headers;
    for (const one of [secret, sent.authorization.slice(7), sent["toolcrib-context"]]) {
      expect(kept.join()).not.toContain(one);
    }
  });

  test("a capture reaches the database, where other nodes read it, without being asked for", async () => {
    const { name, order } = await shop("all");
    await order(await node.admin.startRun(), "fine");
    const stored = () => query("SELECT id FROM captures WHERE source_name = $1", [name]);
    await expect.poll(stored, EVENTUALLY).toHaveLength(1);
  });

  test("a call goes through while captures cannot be stored, and its capture follows", async () => {
    const { order, kept } = await shop("all");
    await query("ALTER TABLE captures ADD CONSTRAINT away CHECK (false) NOT VALID");
    expect(outcomeOf(await order(await node.admin.startRun(), "fine"))).toBe("200 ok");
    expect(await kept()).toBe(0);
    await query("ALTER TABLE captures DROP CONSTRAINT away");
    expect(await kept()).toBe(1);
  });
});

describe("who sees it", () => {
  test("admins see all, owners and limited keys their source's, and each viewing is audited", async () => {
    const [mine, theirs] = [await shop("errors"), await shop("errors")];
    const run = await node.admin.startRun();
    await mine.order(run, "bad mine");
    await theirs.order(run, "bad theirs");
    const { events } = await node.admin.ok("GET", `runs/${run.id}/trace?captures=false`);
    expect(JSON.stringify(events)).not.toContain("bad ");
    const [myId, theirId] = events.flatMap(({ detail }) => detail.captureId ?? []);

    async function seenBy(caller) {
      const trace = await caller.send("GET", `runs/${run.id}/trace`);
      const statuses = [];
      for (const [{ name }, id] of [
        [mine, myId],
        [theirs, theirId],
        [mine, theirId],
      ]) {
        statuses.push((await caller.send("GET", `sources/${name}/captures/${id}`)).status);
      }
      return [
        [...new Set(JSON.stringify(trace.body).match(/bad \w+/g))],
        trace.status,
        ...statuses,
      ];
    }
    for (const caller of [await signedIn("viewer"), await withKey({ kind: "service" })]) {
      expect(await seenBy(caller)).toEqual([[], 200, 403, 403, 403]);
    }
    expect(await viewings(run)).toEqual([]);
    const sources = [mine.name];
    for (const caller of [
      await signedIn("owner", sources),
      await withKey({ kind: "admin", sources }),
    ]) {
      expect(await seenBy(caller)).toEqual([["bad mine"], 200, 200, 403, 404]);
      expect((await caller.send("DELETE", `sources/${theirs.name}/captures`)).status).toBe(403);
    }
    expect(await seenBy(node.admin)).toEqual([["bad mine", "bad theirs"], 200, 200, 200, 404]);
    const rows = await viewings(run);
    expect(rows).toHaveLength(7);
    expect(rows[0]).toMatchObject({
      actor: expect.stringMatching(/^owner/),
      after: { captures: [myId] },
    });
  });

  test("nothing is shown if the viewing cannot be recorded", async () => {
    const { order } = await shop("errors");
    const run = await node.admin.startRun();
    await order(run, "bad date");
    await query("ALTER TABLE audit_entries ADD CONSTRAINT away CHECK (false) NOT VALID");
    onTestFinished(() => query("ALTER TABLE audit_entries DROP CONSTRAINT away"));
    const { status, body } = await node.admin.send("GET", `runs/${run.id}/trace`);
    expect([status, JSON.stringify(body).includes("bad date")]).toEqual([500, false]);
  });

  test("a trace holds 4 MB of values, those of failures first", async () => {
    const { order } = await shop("all");
    const run = await node.admin.startRun();
    await order(run, "bad date");
    await Promise.all(Array.from({ length: 20 }, () => order(run, "x".repeat(120_000))));
    const trace = await run.trace();
    const statuses = capturesIn(trace).map(({ status }) => status);
    expect([statuses[0], statuses.filter((one) => one === "kept").length]).toEqual(["shown", 3]);
    expect(JSON.stringify(trace).length).toBeLessThan(4.1 * 2 ** 20);
  });
});

describe("when it goes", () => {
  test("an expired one is refused before the sweep removes it", async () => {
    const { name, order } = await shop("errors");
    const run = await node.admin.startRun();
    await order(run, "bad date");
    const { events } = await node.admin.ok("GET", `runs/${run.id}/trace?captures=false`);
    await query("UPDATE captures SET created_at = now() - interval '169 hours' WHERE run_id = $1", [
      run.id,
    ]);
    await query("UPDATE trace_events SET at = at - interval '169 hours' WHERE run_id = $1", [
      run.id,
    ]);
    expect(capturesIn(await run.trace())).toEqual([{ status: "expired" }]);
    const path = `sources/${name}/captures/${events.at(-1).detail.captureId}`;
    expect(outcomeOf(await node.admin.send("GET", path))).toBe("404 not_found");
    expect(await viewings(run)).toEqual([]);
    await applyRetention(node.ctx);
    expect(await query("SELECT id FROM captures WHERE run_id = $1", [run.id])).toEqual([]);
  });

  test("a source's quota pushes out its oldest, and a success never pushes out a failure", async () => {
    const { name, order } = await shop("all");
    const run = await node.admin.startRun();
    for (const note of ["bad first", "second"]) await order(run, note);
    await flushCaptures(node.ctx);
    await query("UPDATE capture_quotas SET written = $2 WHERE source_name = $1 AND NOT failed", [
      name,
      CAPTURE_QUOTA_MB * 2 ** 20,
    ]);
    await order(run, "third");
    const statuses = capturesIn(await run.trace()).map(({ status }) => status);
    expect(statuses).toEqual(["shown", "removed", "shown"]);
  });

  test("erasing also covers what another node has yet to store, and later calls are kept", async () => {
    const { name, order, kept } = await shop("errors");
    const run = await node.admin.startRun();
    await order(run, "bad date");
    const late = {
      id: "cap_late",
      runId: run.id,
      source: name,
      toolId: "",
      version: 1,
      at: new Date(),
    };
    const owner = await signedIn("owner", [name]);
    expect((await owner.send("DELETE", `sources/${name}/captures`)).body).toEqual({ erased: 1 });
    queueCapture(node.ctx, { ...late, failed: true, sealed: Buffer.alloc(40) });
    expect(await kept()).toBe(0);
    await order(run, "bad again");
    expect(capturesIn(await run.trace()).map(({ status }) => status)).toEqual(["removed", "shown"]);
  });

  test("deleting a source erases its captures, and one of its name starts with none", async () => {
    const { name, config, order, kept } = await shop("errors");
    await order(await node.admin.startRun(), "bad date");
    expect(await kept()).toBe(1);
    await node.admin.ok("DELETE", `sources/${name}`);
    expect(await query("SELECT id FROM captures WHERE source_name = $1", [name])).toEqual([]);
    await node.admin.addSource(name, config);
    await order(await node.admin.startRun(), "bad again");
    expect(await kept()).toBe(1);
  });
});

test("the setting holds for a live run at once, and changes nothing else of the source", async () => {
  const { name, config, order, kept } = await shop(undefined, { headers: { "x-key": "secret" } });
  const path = `sources/${name}`;
  const row = () =>
    query("SELECT config_epoch, listed_at, sync_due_at, health FROM sources WHERE name = $1", [
      name,
    ]);
  const run = await node.admin.startRun();
  await order(run, "bad before");
  const [before, { headers }] = [await row(), await node.admin.send("GET", path)];

  const { settings } = await node.admin.ok("PATCH", path, { capture: "errors" });
  expect(settings.capture).toBe("errors");
  await order(run, "bad during");
  const stale = { "if-match": headers.get("etag") };
  expect(outcomeOf(await node.admin.send("PATCH", path, { capture: "all" }, stale))).toBe(
    "412 stale",
  );
  const { body } = await node.admin.send("PATCH", path, { capture: "some" });
  expect(body.error.message).toContain("capture");
  const sources = { [name]: { config: { ...config, capture: "all" } } };
  const applied = await node.admin.ok("POST", "config/apply", { sources, tools: {}, agents: {} });
  expect(applied).toMatchObject({
    changes: [{ fields: [{ field: "capture", before: "errors", after: "all" }] }],
    toSync: [],
  });
  expect((await runCommand(node, ["export"])).stdout).toContain("capture: all");
  await node.admin.ok("PATCH", path, { capture: null });
  await order(run, "bad after");
  expect([await kept(), await row()]).toEqual([1, before]);
});
