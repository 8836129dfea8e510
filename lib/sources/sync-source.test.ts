import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let webhook;
let sources = 0;

beforeAll(async () => {
  webhook = await startHttpBackend();
  node = await startTestNode({ TOOLCRIB_WEBHOOK_URL: webhook.url });
});
afterAll(() => node.stop().then(webhook.close));

const schema = (properties, required = []) => ({ type: "object", properties, required });
const A = {
  name: "find",
  description: "Find a parcel",
  inputSchema: schema({ id: { type: "string" } }),
};
const REWORDED = { ...A, description: "Locate a parcel" };
const BROKEN = { ...A, inputSchema: schema({ id: { type: "integer" } }, ["id"]) };
const OTHER = { name: "other", description: "Weigh a crate" };

/** A source of its own, which only its own scope can see. */
async function sourceWith(tools, config = {}) {
  const name = `s${++sources}`;
  const backend = await startMcpBackend(tools);
  onTestFinished(backend.close);
  const declaration = { type: "mcp", url: backend.url, access: { scopes: [name] }, ...config };
  const id = `${name}.find`;
  return {
    name,
    id,
    backend,
    first: await node.admin.addSource(name, declaration),
    startRun: () => node.admin.startRun({ scopes: [name] }),
    change(next, query) {
      backend.setTools(next, { notify: false });
      return node.admin.sync(name, query);
    },
    act: (version, verb, body) =>
      node.admin.send("POST", `tools/${id}/versions/${version}/${verb}`, body),
    versions: () =>
      node.ctx.db.toolVersion.findMany({ where: { toolId: id }, orderBy: { number: "asc" } }),
    async statuses() {
      return (await this.versions()).map((version) => version.status);
    },
    /** As the console lists them, oldest first. */
    listed: async () => (await node.admin.ok("GET", `tools/${id}/versions`)).items.toReversed(),
    alerts: async () =>
      (await node.ctx.db.alert.findMany({ where: { subject: name, resolvedAt: null } })).map(
        (one) => one.kind,
      ),
  };
}

describe("when a source changes", () => {
  test("new wording makes a new version, and the old keeps running with its old text", async () => {
    const source = await sourceWith([A]);
    const before = await source.startRun();
    expect(await source.change([REWORDED])).toMatchObject({ added: 0, changed: 1, removed: 0 });
    expect(await source.statuses()).toEqual(["deprecated", "active"]);
    expect((await before.search("parcel")).body.tools).toMatchObject([
      { version: 1, description: A.description },
    ]);
    expect(outcomeOf(await before.call(source.id))).toBe("200 ok");
    expect(outcomeOf(await before.call(source.id, {}, { version: 2 }))).toBe("404 tool_not_found");
    expect((await (await source.startRun()).search("parcel")).body.tools).toMatchObject([
      { version: 2 },
    ]);
  });

  test("another schema revokes every older version, and names what to move to", async () => {
    const source = await sourceWith([A]);
    const before = await source.startRun();
    await source.change([REWORDED]);
    await source.change([BROKEN]);
    expect((await source.versions()).map((one) => one.reason)).toEqual([
      "source_changed",
      "source_changed",
      null,
    ]);
    const { body } = await before.call(source.id, { id: 1 });
    expect(body.error).toMatchObject({
      code: "tool_version_revoked",
      details: { replacement: source.id },
    });
    expect((await before.search("parcel")).body.tools).toEqual([]);
    expect(source.backend.calls).toEqual([]);
  });

  test("old content returns under a new number, and a card outlives its tool's absence", async () => {
    const source = await sourceWith([A, OTHER]);
    await node.admin.patchTool(source.id, { card: { job: "Track shipments" } });
    expect(await source.change([OTHER])).toMatchObject({ removed: 1 });
    expect(await source.change([A, OTHER])).toMatchObject({ added: 1 });
    const [first, second] = await source.versions();
    expect(second).toMatchObject({ number: 2, status: "active", digest: first.digest });
    const { items } = await node.admin.ok("GET", `tools?source=${source.name}`);
    expect(items[0].card).toEqual({ job: "Track shipments" });
  });

  test("no sync revives what an owner revoked, but the owner can", async () => {
    const source = await sourceWith([A]);
    await source.act(1, "revoke", { reason: "leaks" });
    expect(await source.change([A])).toMatchObject({ added: 0, changed: 0 });
    await source.change([REWORDED]);
    expect((await source.change([A])).skipped).toMatchObject([{ name: "find" }]);
    expect((await source.startRun()).eligibleCount).toBe(0);
    expect((await source.act(1, "activate")).body).toMatchObject({ version: 3, status: "active" });
    expect((await source.act(1, "activate")).body.version).toBe(3);
    expect(await source.statuses()).toEqual(["revoked", "revoked", "active"]);
    await source.change([REWORDED]);
    expect((await source.statuses()).at(-1)).toBe("active");
  });

  test.each([
    ["revoke", { reason: "leaks" }, "An owner revoked version 1 (“leaks”)"],
    ["deprecate", { terminal: true }, "An owner deprecated version 1"],
  ])("no change or absence undoes an owner's %s", async (verb, body, why) => {
    const source = await sourceWith([A, OTHER]);
    await source.act(1, verb, body);
    const dotted = { ...A, description: `${A.description}.` };
    for (const tools of [[], [dotted], [BROKEN], [], [REWORDED]]) {
      await source.change([...tools, OTHER]);
      expect(await source.statuses()).not.toContain("active");
    }
    expect(outcomeOf(await (await source.startRun()).call(source.id))).toBe("404 tool_not_found");
    const waiting = (await source.listed()).filter(({ canActivate }) => canActivate);
    expect(waiting).toMatchObject([{ version: 4, explanation: expect.stringContaining(why) }]);
    await source.act(4, "activate");
    await source.change([dotted, OTHER]);
    expect((await source.statuses()).slice(3)).toEqual(["deprecated", "active"]);
  });

  test("a change does not undo going back to an earlier version", async () => {
    const source = await sourceWith([A]);
    await source.change([REWORDED]);
    await source.act(1, "activate");
    await source.change([{ ...A, description: "Locate a parcel." }]);
    expect(await source.listed()).toMatchObject([
      { status: "active" },
      { status: "deprecated", explanation: "An owner went back to an earlier version." },
      { status: "pending", comparedWith: 1 },
    ]);
  });

  test.each([
    ["revoked", { reason: "leaks" }, "An owner revoked version 4 (“leaks”)"],
    ["went back from", undefined, "An owner deprecated version 4"],
  ])("a new class does not free a change that an owner %s", async (_, revocation, why) => {
    const source = await sourceWith([A]);
    await source.change([REWORDED]);
    if (revocation) await source.act(2, "revoke", revocation);
    await source.act(1, "activate");
    await node.admin.patchTool(source.id, { sideEffect: "destructive" });
    await source.change([{ ...REWORDED, description: `${REWORDED.description}.` }]);
    expect(await (await source.startRun()).eligible()).toMatchObject([{ version: 3 }]);
    expect((await source.listed()).at(-1).explanation).toContain(why);
  });

  test("revoked content that waits for review again comes back as that version, once", async () => {
    const source = await sourceWith([A, OTHER]);
    await source.act(1, "deprecate", { terminal: true });
    await source.change([OTHER]);
    await source.change([A, OTHER]);
    expect((await source.act(1, "activate")).body.version).toBe(2);
    const { epoch } = await node.ctx.db.policyState.findFirst();
    expect((await source.act(1, "activate")).body.version).toBe(2);
    expect(await node.ctx.db.policyState.findFirst()).toMatchObject({ epoch });
    expect(await source.statuses()).toEqual(["revoked", "active"]);
  });

  test.each([
    ["changes", ["active", "pending"], 1],
    ["all", ["revoked", "pending"], 0],
  ])("with review %s, versions wait until activated", async (review, statuses, eligible) => {
    const source = await sourceWith([A], { review });
    expect((await source.startRun()).eligibleCount).toBe(eligible);
    await source.change([REWORDED]);
    expect(await source.statuses()).toEqual(statuses);
    expect((await source.startRun()).eligibleCount).toBe(eligible);
    await source.act(2, "activate");
    expect(await (await source.startRun()).eligible()).toMatchObject([{ version: 2 }]);
    expect((await source.listed())[0].explanation).toMatch(/^Version 2 took its place/);
  });

  test("under review, the version in use lasts until its calls would no longer fit", async () => {
    const source = await sourceWith([A], { review: "changes" });
    await source.change([REWORDED]);
    expect(await source.change([A])).toMatchObject({ changed: 1, pending: 0 });
    await source.change([REWORDED]);
    await source.act(3, "revoke", { reason: "misleading" });
    await source.change([A]);
    await source.change([REWORDED]);
    expect(await source.listed()).toMatchObject([
      { status: "active", explanation: null },
      { status: "revoked", explanation: "Its source went back to an earlier definition." },
      { status: "revoked", explanation: "misleading", canActivate: true },
    ]);
    expect(outcomeOf(await (await source.startRun()).call(source.id))).toBe("200 ok");
    await source.change([BROKEN]);
    expect(await source.statuses()).toEqual(["revoked", "revoked", "revoked", "pending"]);
    expect((await source.listed())[2].canActivate).toBe(false);
  });

  test("a lowered class waits for review, and a second change does not carry it past", async () => {
    const source = await sourceWith([A]);
    await source.change([{ ...A, annotations: { readOnlyHint: true } }]);
    await source.change([{ ...REWORDED, annotations: { readOnlyHint: true } }]);
    expect(await source.statuses()).toEqual(["revoked", "revoked", "pending"]);
  });

  test("an owner's class makes a version and holds through syncs", async () => {
    const source = await sourceWith([A]);
    await node.admin.patchTool(source.id, { sideEffect: "read" });
    expect(await source.change([A])).toMatchObject({ changed: 0 });
    await source.change([REWORDED]);
    await node.admin.patchTool(source.id, { sideEffect: null });
    expect((await source.versions()).map((one) => one.sideEffect)).toEqual([
      "unknown",
      "read",
      "read",
      "unknown",
    ]);
    expect(await source.statuses()).toEqual(["revoked", "revoked", "revoked", "active"]);
  });

  test("a listing that fails part-way changes nothing", async () => {
    const source = await sourceWith([A, OTHER]);
    source.backend.list = (cursor) => {
      if (cursor) throw new Error("page two is broken");
      return { tools: [BROKEN], nextCursor: "2" };
    };
    const reply = await node.admin.send("POST", `sources/${source.name}/sync?wait=true`);
    expect(reply.status).toBeGreaterThan(400);
    expect(await source.statuses()).toEqual(["active"]);
    expect(await source.alerts()).toEqual(["sync_failed"]);
    source.backend.list = undefined;
    await source.change([A, OTHER]);
    expect(await source.alerts()).toEqual([]);
  });

  test.each([
    [2, 0, true],
    [10, 4, true],
    [10, 5, undefined],
    [9, 1, undefined],
  ])("going from %i tools to %i is held: %s", async (from, to, held) => {
    const tools = Array.from({ length: from }, (_, n) => ({ name: `t${n}` }));
    const source = await sourceWith(tools);
    expect((await source.change(tools.slice(0, to))).held).toBe(held);
    expect((await source.startRun()).eligibleCount).toBe(held ? from : to);
    expect(await source.alerts()).toEqual(held ? ["listing_held"] : []);
    await source.change(tools.slice(0, to), "&force=true");
    expect((await source.change(tools.slice(0, to))).held).toBeUndefined();
    expect((await source.startRun()).eligibleCount).toBe(to);
    expect(await source.alerts()).toEqual([]);
  });

  test("a burst of notifications leads to one sync, and so does an unknown-tool error", async () => {
    const [told, silent] = [await sourceWith([A]), await sourceWith([A, OTHER])];
    const run = await silent.startRun();
    for (let n = 0; n < 20; n++) told.backend.setTools([{ ...A, description: `Take ${n}` }]);
    silent.backend.setTools([OTHER], { notify: false });
    expect(outcomeOf(await run.call(silent.id))).toBe("200 tool_error");
    await expect.poll(() => told.statuses(), EVENTUALLY).toEqual(["deprecated", "active"]);
    await expect.poll(() => silent.statuses(), EVENTUALLY).toEqual(["revoked"]);
    expect(silent.backend.calls).toHaveLength(1);
  });

  test("a sync is due again after the interval", async () => {
    node.ctx.config.TOOLCRIB_SYNC_INTERVAL_SECONDS = 0.5;
    onTestFinished(
      () => void Object.assign(node.ctx.config, { TOOLCRIB_SYNC_INTERVAL_SECONDS: 300 }),
    );
    const source = await sourceWith([A]);
    source.backend.setTools([REWORDED], { notify: false });
    await expect.poll(() => source.statuses(), EVENTUALLY).toEqual(["deprecated", "active"]);
  });
});

describe("deprecation", () => {
  test("needs a replacement that can run, or a terminal mark", async () => {
    const source = await sourceWith([A]);
    for (const body of [{}, { replacement: "nowhere.x" }, { replacement: source.id }]) {
      expect(outcomeOf(await source.act(1, "deprecate", body))).toBe("400 invalid_request");
    }
    expect((await source.act(1, "deprecate", { terminal: true })).body.status).toBe("deprecated");
  });

  test("ends at the sunset, naming the replacement only to those who may see it", async () => {
    const source = await sourceWith([A, OTHER]);
    const replacement = `${source.name}.other`;
    await node.admin.patchTool(replacement, { access: { roles: ["lead"] } });
    const plain = await source.startRun();
    const lead = await node.admin.startRun({ scopes: [source.name], roles: ["lead"] });
    await source.act(1, "deprecate", { replacement, sunsetAt: "2999-01-01T00:00:00Z" });
    expect(outcomeOf(await plain.call(source.id))).toBe("200 ok");
    expect((await source.startRun()).eligibleCount).toBe(0);

    await source.act(1, "deprecate", {
      replacement,
      sunsetAt: new Date(Date.now() + 700).toISOString(),
    });
    await expect
      .poll(async () => (await plain.search("parcel")).body.tools, EVENTUALLY)
      .toEqual([]);
    expect(await source.listed()).toMatchObject([{ hasEnded: true, liveRuns: 0 }]);
    const refused = await plain.call(source.id);
    expect(outcomeOf(refused)).toBe("409 tool_version_revoked");
    expect(JSON.stringify(refused.body)).not.toContain("other");
    expect((await lead.call(source.id)).body.error.details).toEqual({ replacement });
  });
});

test("a tool whose schema cannot be compiled is skipped with the cause", async () => {
  const dangling = { name: "dangling", inputSchema: schema({ id: { $ref: "#/$defs/gone" } }) };
  const { first } = await sourceWith([A, dangling]);
  const reason = expect.stringContaining("#/$defs/gone");
  expect(first).toMatchObject({ added: 1, skipped: [{ name: "dangling", reason }] });
});

test("three failures take a source down, and only an answered request brings it back", async () => {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  await node.admin.addSource("flaky", ordersSource(backend.url, { access: { scopes: ["flaky"] } }));
  const run = await node.admin.startRun({ scopes: ["flaky"] });
  backend.answer = (_, response) => void response.destroy();
  for (let n = 0; n < 3; n++)
    expect(outcomeOf(await run.call("flaky.getOrder"))).toBe("503 backend_unavailable");
  await expect
    .poll(() => node.admin.ok("GET", "sources/flaky"), EVENTUALLY)
    .toMatchObject({ health: "down" });
  expect(outcomeOf(await run.call("flaky.getOrder"))).toBe("503 backend_unavailable");
  expect(backend.requests.filter((one) => one.method === "GET")).toHaveLength(3);
  expect(outcomeOf(await run.call("flaky.createOrder"))).toBe("503 backend_unavailable");
  expect((await run.search("get an order")).body.tools).toEqual([]);
  expect((await node.admin.startRun({ scopes: ["flaky"] })).snapshotId).toBe(run.snapshotId);

  const announced = () => webhook.requests.map((one) => JSON.parse(one.body).data);
  await expect
    .poll(announced, EVENTUALLY)
    .toContainEqual(expect.objectContaining({ kind: "source_down", subject: "flaky" }));
  await expect
    .poll(() => backend.requests.filter((one) => one.method === "HEAD").length, EVENTUALLY)
    .toBeGreaterThan(1);
  expect((await node.admin.ok("GET", "sources/flaky")).health).toBe("down");
  backend.answer = () => ({});
  await expect
    .poll(async () => outcomeOf(await run.call("flaky.getOrder")), EVENTUALLY)
    .toBe("200 ok");
});

test("a source that moves never gets a call meant for its old address", async () => {
  const source = await sourceWith([A]);
  const elsewhere = await startMcpBackend([A]);
  onTestFinished(elsewhere.close);
  const run = await source.startRun();
  const access = { scopes: [source.name] };
  await node.admin.ok("PUT", `sources/${source.name}`, { type: "mcp", url: elsewhere.url, access });
  expect(outcomeOf(await run.call(source.id))).toBe("503 backend_unavailable");
  await node.admin.sync(source.name);
  expect(outcomeOf(await run.call(source.id))).toBe("409 tool_version_revoked");
  expect([...elsewhere.calls, ...source.backend.calls]).toEqual([]);
});

test("a deleted source's tools end, and it can be declared again", async () => {
  const source = await sourceWith([A]);
  const run = await source.startRun();
  expect(await node.admin.ok("DELETE", `sources/${source.name}`)).toMatchObject({ removed: 1 });
  expect(outcomeOf(await run.call(source.id))).toBe("409 tool_version_revoked");
  expect((await node.admin.send("POST", `sources/${source.name}/sync`)).status).toBe(404);
  const again = await node.admin.addSource(source.name, { type: "mcp", url: source.backend.url });
  expect(again.added).toBe(1);
});
