import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { revokeVersion } from "@/lib/catalog/change-version";
import { currentMirror } from "@/lib/catalog/mirror";
import { findVersion } from "@/lib/catalog/old-versions";
import { markUp } from "@/lib/catalog/source-health";
import { updateTool, updateTools } from "@/lib/catalog/update-tool";
import { putDirectoryRecord } from "@/lib/identity/directory";
import { asSystem, change, changeCatalog } from "@/lib/platform/change";
import { beginRequest } from "@/lib/platform/request";
import { EVENTUALLY, outcomeOf } from "../support/api";
import { sourceOf } from "../support/catalog-spec";
import { startHttpBackend } from "../support/http-backend";
import { startTestNode, type TestNode } from "../support/test-node";

/** Enough for a change of all of them to be a long one, of two batches. */
const TOOLS = 60;

let node: TestNode;
let backend;
let sources = 0;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  // A gate for transactions: one that inserts the revision of a tool stops while its name is locked.
  await node.ctx.pool.query(`
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN PERFORM pg_advisory_xact_lock_shared(1, hashtext(NEW.tool_id)); RETURN NEW; END $$;
    CREATE TRIGGER gate BEFORE INSERT ON tool_revisions FOR EACH ROW EXECUTE FUNCTION gate()`);
});
afterAll(() => node.stop().then(backend.close));

const epochs = async () => (await beginRequest(node.ctx)).epochs;

/** Holds the locks of `sql` until `open`. `reached` resolves once someone waits for them. */
async function gate(sql: string) {
  const client = new pg.Client(node.ctx.config.DATABASE_URL);
  await client.connect();
  await client.query(`BEGIN; ${sql}`);
  const open = () => client.end();
  onTestFinished(open);
  const { rows } = await client.query("SELECT pg_backend_pid() AS pid");
  const waiting = `SELECT FROM pg_locks WHERE NOT granted AND ${rows[0].pid} = ANY(pg_blocking_pids(pid))`;
  const waiters = async () => (await node.ctx.pool.query(waiting)).rowCount;
  return { open, reached: () => expect.poll(waiters, EVENTUALLY).toBeGreaterThan(0) };
}

/** Resolves once `work` has ended, or has met a row or a lock that a held change has. */
async function endedOrWaiting(work: Promise<unknown>) {
  let hasEnded = false;
  void work.then(() => {
    hasEnded = true;
  });
  const waiters = `SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  // One of them is the held change itself.
  const isOver = async () => hasEnded || (await node.ctx.pool.query(waiters)).rows.length > 1;
  await expect.poll(isOver, { ...EVENTUALLY, interval: 5 }).toBe(true);
}

/** Keeps a change open until `open`. */
async function heldChange(run: (work: () => Promise<void>) => Promise<void>) {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  onTestFinished(open);
  let done;
  await new Promise<void>((entered) => {
    done = run(async () => {
      entered();
      await opened;
    });
  });
  return { open, done };
}

/** A source of its own, which only its own scope can see. */
async function newSource() {
  const name = `s${++sources}`;
  const id = (at: number) => `${name}.t${at}`;
  const declare = (wording: string, { ofFirst = wording, review = "none" } = {}) => {
    const lines = Array.from({ length: TOOLS }, (_, at) => [
      `t${at}`,
      `GET ${at === 0 ? ofFirst : wording} ${at}`,
    ]);
    const more = { baseUrl: backend.url, access: { scopes: [name] }, review };
    return node.admin.ok("PUT", `sources/${name}`, sourceOf(Object.fromEntries(lines), more));
  };
  const gateAtLast = () => gate(`SELECT pg_advisory_xact_lock(1, hashtext('${id(TOOLS - 1)}'))`);
  return {
    name,
    id,
    declare,
    gateAtLast,
    sync: () => node.admin.sync(name),
    /** Starts a sync, and returns once it has written all but its last rows. */
    async holdSync(wording: string) {
      await declare(wording);
      const { reached, open } = await gateAtLast();
      const synced = node.admin.sync(name);
      await reached();
      return () => open().then(() => synced);
    },
    startRun: (principal = {}) => node.admin.startRun({ scopes: [name], ...principal }),
    revoke: (at: number, version: number) =>
      node.admin.ok("POST", `tools/${id(at)}/versions/${version}/revoke`, { reason: "Unsafe" }),
    async statuses(at: number) {
      const { items } = await node.admin.ok("GET", `tools/${id(at)}/versions`);
      return items.map((version) => version.status).reverse();
    },
  };
}

async function syncedSource() {
  const source = await newSource();
  await source.declare("Find");
  await source.sync();
  return source;
}

/** The same members, worked out from the stored revisions rather than from the mirror of the time. */
async function expectExact(...runs) {
  const seen = await Promise.all(runs.map((run) => run.eligible()));
  await node.admin.ok("PUT", `sources/s${++sources}`, {
    ...sourceOf({ other: "GET Another" }),
    access: { scopes: ["other"] },
  });
  node.ctx.rooms.runs?.memberships.clear();
  expect(await Promise.all(runs.map((run) => run.eligible()))).toEqual(seen);
}

describe("while a sync is writing its rows", () => {
  test("authority is taken away at once, from its own tools too, and stays away", async () => {
    const source = await syncedSource();
    const { id } = source;
    const { id: keyId, key } = await node.admin.ok("POST", "keys", { kind: "admin", name: "Old" });
    const [before, suspended] = [await source.startRun(), await source.startRun({ userId: "out" })];
    expect((await node.as(key).send("GET", "keys")).status).toBe(200);
    const finish = await source.holdSync("Locate");

    await node.admin.ok("PUT", "tenants/tenant-a/users/out", { suspended: true });
    await node.admin.ok("DELETE", `keys/${keyId}`);
    await source.revoke(0, 1);
    await node.admin.patchTool(id(1), { enabled: false });
    await node.admin.ok("POST", "config/apply", {
      tools: { [id(2)]: { access: { roles: ["boss"] } } },
    });
    const narrower = { scopes: [source.name], tenants: ["tenant-a"] };
    await node.admin.ok("PATCH", `sources/${source.name}`, { access: narrower });

    expect(outcomeOf(await suspended.call(id(3)))).toBe("403 not_authorized");
    expect((await node.as(key).send("GET", "keys")).status).toBe(401);
    const outcomes = () =>
      Promise.all([0, 1, 2, 3].map(async (at) => outcomeOf(await before.call(id(at)))));
    const taken = [
      "409 tool_version_revoked",
      "403 not_authorized",
      "403 not_authorized",
      "200 ok",
    ];
    expect(await outcomes()).toEqual(taken);
    expect((await source.startRun({ tenantId: "tenant-b" })).eligibleCount).toBe(0);
    const during = await source.startRun();
    expect(during.eligibleCount).toBe(TOOLS - 3);
    expect((await during.search("find 7")).body.tools[0]).toMatchObject({ version: 1 });

    expect(await finish()).toMatchObject({ changed: TOOLS });
    expect(await outcomes()).toEqual(taken);
    expect(await source.statuses(0)).toEqual(["revoked", "pending"]);
    expect(await source.statuses(3)).toEqual(["deprecated", "active"]);
    const after = await source.startRun();
    expect((await after.eligible()).map(({ version }) => version)).toEqual(
      Array(TOOLS - 3).fill(2),
    );
    await expectExact(before, during, after);
  });

  test("a digest that an owner revokes is not revived by the version already written", async () => {
    const source = await syncedSource();
    await source.declare("Locate");
    await source.sync();
    const finish = await source.holdSync("Find");

    await source.revoke(0, 1);

    expect(await finish()).toMatchObject({ changed: TOOLS - 1, skipped: [{ name: "t0" }] });
    expect(await source.statuses(0)).toEqual(["revoked", "deprecated"]);
    expect(await source.statuses(1)).toEqual(["deprecated", "deprecated", "active"]);
    expect((await source.startRun()).eligibleCount).toBe(TOOLS - 1);
  });

  test("an edit that needs one of its version numbers goes after it, and holds nobody up", async () => {
    const source = await syncedSource();
    const finish = await source.holdSync("Locate");

    const reclassified = updateTool(asSystem(node.ctx), source.id(0), {
      sideEffect: "destructive",
    });
    await node.admin.patchTool(source.id(1), { card: { job: "Find" } });
    await Promise.all([finish(), reclassified]);

    expect(await source.statuses(0)).toEqual(["revoked", "revoked", "active"]);
  });

  test("500 directory pushes succeed, and nothing of a first import shows", async () => {
    const source = await newSource();
    const finish = await source.holdSync("Find");

    const pushes = Array.from({ length: 500 }, (_, at) =>
      node.admin.send("PUT", `tenants/t${at % 5}/users/u${at}`, { roles: ["clerk"] }),
    );
    expect((await source.startRun()).eligibleCount).toBe(0);
    expect(new Set((await Promise.all(pushes)).map(({ status }) => status))).toEqual(
      new Set([200]),
    );

    await finish();
    expect((await source.startRun()).eligibleCount).toBe(TOOLS);
  });

  test("a new configuration has it list again", async () => {
    const source = await syncedSource();
    const finish = await source.holdSync("Locate");
    await source.declare("Fetch");

    await finish();
    expect(await source.statuses(0)).toEqual(["deprecated", "active"]);
    const { body } = await (await source.startRun()).search("fetch 7");
    expect(body.tools[0].description).toContain("Fetch");
  });

  test("it starts again if other changes have used up its epoch", async () => {
    const source = await syncedSource();
    const finish = await source.holdSync("Locate");
    await node.ctx.pool.query("UPDATE policy_state SET epoch = epoch + 5000");
    const during = await source.startRun();

    expect(await finish()).toMatchObject({ changed: TOOLS });
    const after = await source.startRun();
    expect((await after.eligible()).map(({ version }) => version)).toEqual(Array(TOOLS).fill(2));
    await expectExact(during, after);
  });
});

test("a published sync counts before its rows are in place, on a node that starts then too", async () => {
  const source = await syncedSource();
  await source.declare("Locate");
  const settling = await gate(`SELECT FROM tools WHERE id = '${source.id(0)}' FOR NO KEY UPDATE`);
  const synced = source.sync();
  await settling.reached();
  expect(await node.ctx.db.stagedTool.count()).toBe(TOOLS);

  const published = await epochs();
  const warm = await source.startRun();
  expect((await warm.eligible()).map(({ version }) => version)).toEqual(Array(TOOLS).fill(2));
  const cold = await currentMirror(await beginRequest({ ...node.ctx, rooms: {} }));
  const tool = cold.tools.get(source.id(0));
  expect(tool).toMatchObject({ activeVersion: 2, versions: [{ status: "active" }] });
  expect(await findVersion(node.ctx, tool, 1)).toMatchObject({
    status: "deprecated",
    replacement: source.id(0),
  });
  expect(await epochs()).toEqual(published);
  await source.revoke(TOOLS - 1, 1);

  await settling.open();
  await synced;
  expect(await node.ctx.db.stagedTool.count()).toBe(0);
  expect((await epochs()).catalog).toBe(published.catalog + 1);
  expect(await source.statuses(0)).toEqual(["deprecated", "active"]);
  expect(await source.statuses(TOOLS - 1)).toEqual(["revoked", "active"]);
});

test.each(["a bulk edit", "a config file"])("%s holds up only the tools it edits", async (kind) => {
  const [source, other] = [await syncedSource(), await syncedSource()];
  const ids = Array.from({ length: TOOLS }, (_, at) => source.id(at));
  const tools = Object.fromEntries(ids.map((id) => [id, { enabled: false }]));
  const { reached, open } = await source.gateAtLast();
  const edited =
    kind === "a bulk edit"
      ? updateTools(asSystem(node.ctx), ids, { enabled: false })
      : node.admin.ok("POST", "config/apply", { tools });
  await reached();

  const ofSameTool = revokeVersion(asSystem(node.ctx), {
    id: source.id(0),
    version: 1,
    reason: "Unsafe",
  });
  await other.revoke(0, 1);
  expect((await other.startRun()).eligibleCount).toBe(TOOLS - 1);
  expect((await source.startRun()).eligibleCount).toBe(TOOLS);

  await Promise.all([open(), edited, ofSameTool]);
  expect((await source.startRun()).eligibleCount).toBe(0);
  expect(await source.statuses(0)).toEqual(["revoked"]);
});

test("a sync of few tools does not hide a bulk edit of the same ones", async () => {
  const source = await syncedSource();
  await source.declare("Find", { ofFirst: "Locate" });
  const ids = Array.from({ length: TOOLS }, (_, at) => source.id(at));
  const { reached, open } = await source.gateAtLast();
  const edited = updateTools(asSystem(node.ctx), ids, { enabled: false });
  await reached();

  const synced = source.sync();
  await endedOrWaiting(synced);
  const during = await source.startRun();
  await Promise.all([open(), edited, synced]);

  const after = await source.startRun();
  expect(after.eligibleCount).toBe(0);
  expect(outcomeOf(await during.call(source.id(0)))).toBe("403 not_authorized");
  await expectExact(during, after);
});

test("a bulk review keeps no new rule of its source waiting", async () => {
  const source = await syncedSource();
  await source.declare("Locate", { review: "changes" });
  await source.sync();
  const versions = Array.from({ length: TOOLS }, (_, at) => ({ id: source.id(at), version: 2 }));
  const { reached, open } = await source.gateAtLast();
  const decided = node.admin.ok("POST", "reviews", { decision: "activate", versions });
  await reached();

  await node.admin.ok("PATCH", `sources/${source.name}`, { access: { roles: ["boss"] } });
  expect((await source.startRun()).eligibleCount).toBe(0);

  await Promise.all([open(), decided]);
  expect(await source.statuses(0)).toEqual(["deprecated", "active"]);
  expect((await source.startRun()).eligibleCount).toBe(0);
});

test("a source with a large spec is not created over one that has just taken its name", async () => {
  await node.ctx.pool.query(`
    CREATE FUNCTION gate_spec() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN PERFORM pg_advisory_xact_lock_shared(2, 0); RETURN NEW; END $$;
    CREATE TRIGGER gate BEFORE INSERT ON sources FOR EACH ROW WHEN (length(NEW.spec) > 100000)
      EXECUTE FUNCTION gate_spec()`);
  const create = (source: object) =>
    node.admin.send("PUT", "sources/twice", source, { "if-none-match": "*" });
  const large = sourceOf({ find: "GET Find" });
  large.spec.info.title = "Large ".repeat(50_000);
  const { reached, open } = await gate("SELECT pg_advisory_xact_lock(2, 0)");
  const first = create(large);
  await reached();

  const second = create(sourceOf({ find: "GET Find" }));
  await endedOrWaiting(second);
  await open();
  expect([(await first).status, (await second).status].sort()).toEqual([200, 412]);
});

describe("a queue of changes", () => {
  test("to the catalog keeps neither requests nor other changes waiting", async () => {
    const source = await syncedSource();
    const held = await heldChange((work) => changeCatalog(asSystem(node.ctx), "brief", work));
    const finished: string[] = [];
    const edits = Array.from({ length: 30 }, (_, at) =>
      node.admin
        .patchTool(source.id(at), { card: { job: "Find" } })
        .then(() => finished.push("edit")),
    );

    const run = await source.startRun({ userId: "queued" });
    await node.admin.ok("PUT", "tenants/tenant-a/users/queued", { suspended: true });
    expect(outcomeOf(await run.call(source.id(0)))).toBe("403 not_authorized");
    await node.admin.ok("POST", "keys", { kind: "service", name: "New" });
    await node.admin.ok("PUT", "datasets/queued", { thresholds: {} });
    const revoked = source.revoke(TOOLS - 1, 1).then(() => finished.push("revocation"));
    await expect
      .poll(() => node.ctx.rooms.platform?.lanes.urgentCatalog?.running, EVENTUALLY)
      .toBe(1);
    expect(finished).toEqual([]);

    held.open();
    await Promise.all([held.done, revoked, ...edits]);
    expect(finished.indexOf("revocation")).toBeLessThan(10);
  });

  test("to one tenant's directory lets a suspension pass, and takes turns with another's", async () => {
    const ctx = asSystem(node.ctx);
    const hold = (lock: string) => heldChange((work) => change(ctx, { lock }, work));
    const held = [await hold("one"), await hold("two")];
    const finished: string[] = [];
    const push = (tenant: string, user: string, facts: object) =>
      putDirectoryRecord(ctx, { tenant, user }, facts).then(() => finished.push(tenant));
    const pushes = Array.from({ length: 20 }, (_, at) => push("busy", `u${at}`, { roles: [] }));
    pushes.push(push("quiet", "u", { roles: [] }));

    await push("busy", "out", { suspended: true });
    expect(finished.splice(0)).toEqual(["busy"]);

    held[0].open();
    await Promise.all(pushes);
    expect(finished.indexOf("quiet")).toBe(1);
  });
});

test("each epoch rises only with a real change of its own kind", async () => {
  const source = await syncedSource();
  const { admin } = node;
  async function raised(work: () => Promise<unknown>) {
    const before = await epochs();
    await work();
    const after = await epochs();
    return Object.keys(after).filter((kind) => after[kind] !== before[kind]);
  }
  const { id: keyId } = await admin.ok("POST", "keys", { kind: "service", name: "Brief" });
  const sunset = { terminal: true, sunsetAt: "2999-01-01T00:00:00Z" };
  const access = { roles: ["boss"] };
  const changes: [string[], () => Promise<unknown>][] = [
    [["identity"], () => admin.ok("PUT", "tenants/a/users/b", { roles: ["clerk"] })],
    [["identity"], () => admin.ok("PUT", "tenants/a/users/b", { roles: [] })],
    [["identity"], () => admin.ok("DELETE", `keys/${keyId}`)],
    [["catalog"], () => admin.ok("PUT", "agents/clerk", { system_prompt: "Help" })],
    [["catalog"], () => admin.ok("PUT", "agents/clerk", { system_prompt: "Assist" })],
    [["catalog"], () => source.declare("Locate")],
    [["catalog"], () => source.sync()],
    [["catalog"], () => source.revoke(0, 1)],
    [["catalog"], () => admin.ok("POST", `tools/${source.id(1)}/versions/2/deprecate`, sunset)],
    [["catalog"], () => admin.patchTool(source.id(2), { card: { job: "Find" } })],
    [["catalog"], () => admin.ok("PATCH", `sources/${source.name}`, { access })],
    [[], () => markUp(node.ctx, source.name)],
    [[], () => admin.ok("PUT", "datasets/empty", { thresholds: {} })],
  ];
  for (const [kinds, work] of changes) {
    expect([await raised(work), await raised(work)], String(work)).toEqual([kinds, []]);
  }
});

test("a change that does not hold the catalog's lock cannot write to it", async () => {
  const written = change(asSystem(node.ctx), { lock: "stray" }, (tx) =>
    tx.db.agent.create({ data: { name: "stray", definition: {} } }),
  );
  await expect(written).rejects.toThrow();
  expect(await node.ctx.db.agent.count({ where: { name: "stray" } })).toBe(0);
});
