import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { discoveryKeyOf } from "@/lib/platform/keyring";
import { withClient } from "@/lib/platform/with-client";
import { apiAt, EVENTUALLY, outcomeOf } from "../support/api";
import { addConnectedSource, connect, seenAs } from "../support/connected-source";
import { draftingSource, manyTools } from "../support/drafting";
import { startDraftingModel } from "../support/drafting-model";
import { ordersSource, startHttpBackend } from "../support/http-backend";
import { startMcpBackend } from "../support/mcp-backend";
import { openRawSession } from "../support/raw-session";
import { BUILD_LIMIT_MS, type RealNode, sharedServers, startRealNode } from "../support/real-node";
import { holdingSource, startLoad } from "./load";

const KEYED = { idempotencyKey: "once" };
let servers: Awaited<ReturnType<typeof sharedServers>>;
let model: Awaited<ReturnType<typeof startDraftingModel>>;
let first: RealNode;
let second: RealNode;

beforeAll(async () => {
  [servers, model] = await Promise.all([sharedServers(), startDraftingModel()]);
  Object.assign(servers.env, model.env);
  // Together, on an empty database, so that they race to migrate it and to make its keys.
  [first, second] = await Promise.all([startRealNode(servers.env), startRealNode(servers.env)]);
}, BUILD_LIMIT_MS);
afterAll(async () => {
  await Promise.all([first.remove(), second.remove(), model.close()]);
  await servers.drop();
});

async function restartFirst() {
  first = await startRealNode({ ...servers.env, TOOLCRIB_DATA_DIR: first.dataDir });
}

async function addOrders(name) {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  await first.admin.addSource(name, ordersSource(backend.url, { headers: { "x-key": "hush" } }));
  return backend;
}

test("a built node hashes passwords at full cost, whatever vitest does in its own process", async () => {
  const { rows } = await withClient(servers.env.DATABASE_URL, (client) =>
    client.query("SELECT password_hash FROM operators"),
  );
  expect(rows).toEqual([{ password_hash: expect.stringMatching(/^scrypt\$32768\$8\$3\$/) }]);
});

test("a run started on one node works on the other, and a revocation holds on both at once", async () => {
  await addOrders("shop");
  const here = await first.admin.startRun();
  const there = second.admin.joinRun(here);
  const onBoth = async () =>
    (await Promise.all([here, there].map((run) => run.call("shop.getOrder")))).map(outcomeOf);

  expect((await there.search("get an order")).body.tools[0].id).toBe("shop.getOrder");
  expect(await onBoth()).toEqual(["200 ok", "200 ok"]);

  await first.admin.ok("POST", "tools/shop.getOrder/versions/1/revoke", { reason: "Wrong" });
  expect(await onBoth()).toEqual(["409 tool_version_revoked", "409 tool_version_revoked"]);
  expect(JSON.stringify((await there.search("get an order")).body)).not.toContain("shop.getOrder");
});

test("a result kept by one node is read on the other, and a new pin holds there at once", async () => {
  const backend = await addOrders("kept");
  backend.answer = () => Array.from({ length: 500 }, (_, id) => ({ id }));
  const here = await first.admin.startRun({}, { limits: { result_tokens: 100 } });
  const { resultId } = (await here.call("kept.getOrder")).body.shortened;
  const read = () =>
    second.admin.send("POST", `runs/${here.id}/results/${resultId}`, { select: "[-1].id" });
  expect((await read()).body.result.content).toEqual([{ type: "text", text: "499" }]);

  const overlay = { pinned: { "/id": "principal.userId" } };
  await first.admin.patchTool("kept.getOrder", { overlay });
  expect(outcomeOf(await read())).toBe("409 tool_version_revoked");
  await (await second.admin.startRun()).call("kept.getOrder");
  expect(backend.requests.map(({ url }) => url)).toEqual(["/orders", "/orders?id=user-1"]);
});

test("keys raced across both nodes dispatch once each", async () => {
  const backend = await addOrders("race");
  const here = await first.admin.startRun();
  const there = await second.admin.startRun();
  const notes = Array.from({ length: 20 }, (_, at) => `order-${at}`);

  const replies = await Promise.all(
    notes.flatMap((note) =>
      [here, there, here, there].map((run) =>
        run.call("race.createOrder", { body: { note } }, { idempotencyKey: note }),
      ),
    ),
  );

  const dispatched = backend.requests.map(({ body }) => JSON.parse(body).note);
  expect(dispatched.sort()).toEqual(notes.sort());
  expect(replies.filter(({ status, body }) => status === 200 && !body.replayed)).toHaveLength(20);
  for (const reply of replies)
    expect(["200 ok", "409 call_in_progress"]).toContain(outcomeOf(reply));
});

test("a drafting job that both nodes start and take turns at pays for each tool once", async () => {
  const shop = await draftingSource(first.admin, manyTools(24));
  // A limit ends the turn, and either node may take the next.
  const limited = new Set(["tool12"]);
  model.answer = ({ name }) => (limited.delete(name) ? { status: 429 } : undefined);
  const [here, there] = await Promise.all(
    [first, second].map(({ admin }) => admin.ok("POST", `sources/${shop.name}/drafting/start`, {})),
  );
  expect(await shop.ended()).toMatchObject({ id: here.id, status: "done", drafted: 24 });
  expect([there.id, model.asked.length]).toEqual([here.id, 25]);
});

test("a discovery node searches with a key that opens no backend's secret, and does nothing else", async () => {
  const backend = await addOrders("depot");
  const node = await startRealNode({
    DATABASE_URL: servers.env.DATABASE_URL,
    TOOLCRIB_ROLE: "discovery",
    TOOLCRIB_DISCOVERY_KEY: discoveryKeyOf(servers.env.TOOLCRIB_SECRET),
  });
  onTestFinished(node.remove);
  const run = await first.admin.startRun();
  const there = node.admin.joinRun(run);

  const found = (await there.search("create an order")).body;
  expect(found.tools.map((tool) => tool.id)).toContain("depot.createOrder");
  expect(found).toEqual((await run.search("create an order")).body);
  expect(outcomeOf(await there.call("depot.getOrder"))).toBe("403 forbidden");
  expect(outcomeOf(await node.admin.send("GET", "sources/depot"))).toBe("403 forbidden");
  for (const limit of [
    { kind: "admin", sources: ["depot"] },
    { kind: "service", tenants: ["tenant-a"] },
  ]) {
    const { key } = await first.admin.ok("POST", "keys", { name: "Limited", ...limit });
    const searched = await node.admin.joinRun({ ...run, token: key }).search("create an order");
    const scraped = await apiAt(node.url, key).send("GET", "/api/metrics");
    expect([searched, scraped].map(outcomeOf)).toEqual(["403 forbidden", "403 forbidden"]);
  }
  expect(backend.requests).toEqual([]);
  const queries = async () => (await run.trace()).events.filter((event) => event.query);
  await expect.poll(queries, EVENTUALLY).toHaveLength(2);
});

test("after kill -9 in mid-call, the write's outcome is unknown and it is never sent again", async () => {
  const load = await startLoad(() => [first, second]);
  const { backend, holding } = await holdingSource(first, "slow");
  const run = await first.admin.startRun();
  const repeat = async (node) =>
    outcomeOf(await node.admin.joinRun(run).call("slow.createOrder", {}, KEYED));
  const lost = repeat(first).catch(() => "lost");
  await holding(1);
  expect(await repeat(second)).toBe("409 call_in_progress");

  await first.stop("SIGKILL");
  expect(await lost).toBe("lost");
  await load.flowing();
  await restartFirst();

  expect(await repeat(first)).toBe("502 outcome_unknown");
  expect(await repeat(second)).toBe("502 outcome_unknown");
  expect(backend.requests).toHaveLength(1);
  // The killed node logged nothing of the write, and so not how long it took.
  const { items } = await second.admin.ok("GET", `calls?run=${run.id}`);
  expect(items.filter((row) => row.durationMs === undefined)).toMatchObject([
    { tool: "slow.createOrder", outcome: "outcome_unknown", callId: items[0].callId },
  ]);
  await load.finish();
});

test("two nodes refresh a grant once, and one that dies at it holds the other up no longer", async () => {
  const { name, path, read, provider } = await addConnectedSource(first.admin);
  await connect(first.admin, name);
  const here = await first.admin.startRun();
  const there = second.admin.joinRun(here);
  const me = async (run) => seenAs(await run.call(read));
  provider.dropAccessTokens();
  const many = await Promise.all(Array.from({ length: 20 }, (_, at) => me(at % 2 ? here : there)));
  expect([new Set(many), provider.refreshes]).toEqual([new Set(["user-1"]), 1]);

  provider.dropAccessTokens();
  const asked = new Promise((resolve) => {
    provider.onToken = () => void resolve(undefined);
  });
  const lost = me(here).catch(() => "lost");
  await asked;
  provider.onToken = undefined;
  const waiting = me(there);
  await first.stop("SIGKILL");
  expect([await lost, await waiting]).toEqual(["lost", "user-1"]);

  await restartFirst();
  expect([await me(first.admin.joinRun(here)), provider.refreshes]).toEqual(["user-1", 2]);
  await first.admin.ok("DELETE", `${path}/tenant-a/user-1`);
  expect(await me(there)).toBe("409 connection_required");
});

test("SIGTERM finishes a call in flight, stores its trace, and waits for no user's answer", async () => {
  const load = await startLoad(() => [first, second]);
  const { held, holding } = await holdingSource(second, "closing");
  const run = await second.admin.startRun();
  const call = run.call("closing.createOrder", {}, KEYED);
  await holding(1);
  const policy = { tools: ["closing.getOrder"], approval: true, approver: "user" };
  await second.admin.ok("PUT", "policies/closing", policy);
  const session = await openRawSession(second.url, run.token, { elicitation: {} });
  const asking = session.execute(1, { tool: "closing.getOrder", arguments: {} });
  expect((await asking.next()).method).toBe("elicitation/create");

  const exited = second.stop();
  expect((await asking.next()).method).toBe("notifications/cancelled");
  expect((await asking.json()).status).toBe("approval_required");
  await expect.poll(second.stderr, EVENTUALLY).toContain("Stopping");
  held[0].end("done");

  expect(outcomeOf(await call)).toBe("200 ok");
  expect(await exited).toBe(0);
  const there = first.admin.joinRun(run);
  expect((await there.trace()).executed).toEqual([{ id: "closing.createOrder", version: 1 }]);
  expect((await there.call("closing.createOrder", {}, KEYED)).body.replayed).toBe(true);
  await load.finish();
});

test("after kill -9 in mid-sync, none of the listing is applied until the next start does it all", async () => {
  const load = await startLoad(() => [first]);
  const named = (...names) => names.map((name) => ({ name, description: `Does ${name}` }));
  const backend = await startMcpBackend(named("kept", "old"));
  onTestFinished(backend.close);
  await first.admin.addSource("moving", { type: "mcp", url: backend.url });
  backend.setTools(named("kept", "new"), { notify: false });

  await withClient(servers.env.DATABASE_URL, async (client) => {
    const active = async () =>
      (
        await client.query("SELECT id FROM tools WHERE id LIKE 'moving.%' AND active_version > 0")
      ).rows
        .map((row) => row.id)
        .sort();
    const blocked =
      "SELECT FROM pg_locks WHERE relation = 'tool_revisions'::regclass AND NOT granted";
    // The sync then stops inside its transaction, with part of its rows written.
    await client.query("BEGIN; LOCK tool_revisions IN SHARE MODE");
    expect((await first.admin.send("POST", "sources/moving/sync")).status).toBe(202);
    await expect.poll(async () => (await client.query(blocked)).rowCount, EVENTUALLY).toBe(1);
    await first.stop("SIGKILL");
    await client.query("ROLLBACK");
    expect(await active()).toEqual(["moving.kept", "moving.old"]);

    await restartFirst();
    await expect.poll(active, EVENTUALLY).toEqual(["moving.kept", "moving.new"]);
  });
  await load.finish();
});
