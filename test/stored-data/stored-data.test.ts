import { createReadStream, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { attemptPassword } from "@/lib/identity/sign-in";
import { readBackup } from "@/lib/platform/backup/read-backup";
import { restoreBackup } from "@/lib/platform/backup/restore-backup";
import { STAGES } from "@/lib/platform/errors";
import { knownMigrations } from "@/lib/platform/migrate";
import { loadSourceConfig } from "@/lib/sources/stored-config";
import { traceEventSchema } from "@/lib/traces/event";
import { createDatabase } from "../support/database";
import { oauthClient, SIGN_IN_ENV, statusAtMcp } from "../support/oauth-client";
import { ADMIN } from "../support/real-node";
import { startTestNode, type TestNode } from "../support/test-node";
import { FIXTURE_SETTINGS, readBack } from "./read-back";

const folder = path.join(import.meta.dirname, "fixtures");
const names = readdirSync(folder).flatMap((file) => /^(.*)\.backup$/.exec(file)?.[1] ?? []);

describe.each(names)("a database last migrated to %s", (name) => {
  const file = path.join(folder, name);
  const { handed, read } = JSON.parse(gunzipSync(readFileSync(`${file}.json.gz`)).toString());
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let node: TestNode;

  beforeAll(async () => {
    database = await createDatabase();
    await restoreBackup(database.url, await readBackup(createReadStream(`${file}.backup`)));
    const signIn = handed.signedIn && { ...SIGN_IN_ENV, TOOLCRIB_PUBLIC_URL: handed.signedIn.url };
    node = await startTestNode({ ...FIXTURE_SETTINGS, ...signIn, DATABASE_URL: database.url });
  });
  afterAll(() => node.stop().finally(database.drop));

  test("is migrated, and the API tells everything that it told then", async () => {
    const { rowCount } = await node.ctx.pool.query("SELECT FROM _prisma_migrations");
    expect(rowCount).toBe((await knownMigrations()).length);
    expect(await readBack(node.as, handed)).toMatchObject(read);
  });

  test("has trace events that today's declaration reads in full", async () => {
    const runs = await node.ctx.db.run.findMany({ select: { id: true } });
    const admin = node.as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
    const traces = await Promise.all(runs.map(({ id }) => admin.ok("GET", `runs/${id}/trace`)));
    const events = traces.flatMap((trace) => trace.events);
    expect(new Set(events.map(({ stage }) => stage))).toEqual(new Set(STAGES));
    expect(events.map((event) => traceEventSchema.parse(event))).toEqual(events);
  });

  test("opens what the API never shows: credentials, stored answers and passwords", async () => {
    const { ctx } = node;
    expect((await loadSourceConfig(ctx, "orders")).headers).toEqual({
      "x-key": "a backend's credential",
    });
    const call = await ctx.db.call.findFirstOrThrow({ where: { runId: handed.run.id } });
    expect(call.keyHash).toBe(ctx.keyring.hash(["tenant-a", "user-1", call.toolId, "first"]));
    expect(ctx.keyring.privileged().credentials.unseal(call.sealedAnswer).status).toBe("ok");
    expect(await attemptPassword(ctx, ADMIN)).toMatchObject({ email: ADMIN.email });
  });

  test.runIf(handed.connections)("opens a pushed credential and an OAuth grant", async () => {
    const { db, keyring } = node.ctx;
    const { credentials } = keyring.privileged();
    const of = (userId) =>
      db.connection.findFirstOrThrow({ where: { sourceName: "wiki", userId } });
    const { pushed, grant } = handed.connections;
    expect(credentials.unseal((await of("user-2")).sealedPushed)).toEqual(pushed);
    expect(credentials.unseal((await of("user-1")).sealedGrant)).toMatchObject(grant);
  });

  test.runIf(handed.limited)("holds an old run to its limits and its pin", async () => {
    const admin = node.as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
    const { run, resultId } = handed.limited;
    const read = (body) =>
      node.as(run.token).ok("POST", `runs/${run.id}/results/${resultId}`, body);
    expect((await read({})).nextOffset).toBeGreaterThan(0);
    const { result } = await read({ maxTokens: 10_000 });
    expect(JSON.parse(result.content[0].text)).toEqual(
      Array.from({ length: 100 }, (_, id) => ({ id, note: "naïve 🧾" })),
    );

    const { body } = await admin.joinRun(run).call("stock.createOrder", { body: { amount: 5 } });
    const { items } = await admin.ok("GET", "approvals");
    expect(items.find(({ id }) => id === body.approvalId).arguments).toEqual({
      body: { amount: 5, note: "by user-1" },
    });
  });

  test.skipIf(handed.people)("leaves keys unlimited and approvals to operators", async () => {
    const admin = node.as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
    const { items: keys } = await admin.ok("GET", "keys");
    expect(keys).toMatchObject(read.keys.map(() => ({ sources: [], tenants: [] })));
    const { id } = read.approvals.find(({ runId }) => runId === handed.run.id);
    const decision = { decision: "approve", user: { tenantId: "tenant-a", userId: "user-1" } };
    const refused = await node.as(handed.serviceKey).send("POST", `approvals/${id}`, decision);
    expect(refused.status).toBe(403);
    expect(await admin.ok("GET", `approvals/${id}`)).toMatchObject({
      status: "pending",
      approver: "operator",
    });
  });

  test("has its earlier calls in the log of calls", async () => {
    const admin = node.as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
    expect((await admin.ok("GET", `calls?run=${handed.run.id}`)).items).toMatchObject([
      { userId: "user-1", tool: "orders.createOrder", outcome: "ok" },
      { userId: "user-1", tool: "orders.getOrder", outcome: "approval_required" },
    ]);
  });

  test.runIf(handed.people)("holds keys to their limits, and opens a capture", async () => {
    const { deskKey, tenantKey, run } = handed.people;
    const trace = await node.as(deskKey).ok("GET", `runs/${run.id}/trace`);
    expect(JSON.stringify(trace)).toContain("naïve 🧾 is no amount");
    expect((await node.as(deskKey).send("GET", "sources/orders")).status).toBe(403);
    const principal = { tenantId: "tenant-b", userId: "user-1" };
    expect((await node.as(tenantKey).send("POST", "runs", { principal })).status).toBe(403);
  });

  test.runIf(handed.signedIn)("takes a signed-in client's tokens, and refreshes them", async () => {
    const { at, clientId, secret, tokens } = handed.signedIn;
    vi.setSystemTime(at);
    onTestFinished(() => void vi.useRealTimers());
    expect(await statusAtMcp(node, tokens.access_token)).toBe(200);
    const client = oauthClient(node, clientId, { client_secret: secret });
    const { body } = await client.refresh(tokens.refresh_token);
    expect(await statusAtMcp(node, body.access_token)).toBe(200);
  });

  test("serves an old run from its snapshot, and takes new changes", async () => {
    const admin = node.as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
    const first = async (run) => (await run.search("get an order")).body.tools[0];
    expect(await first(admin.joinRun(handed.run))).toMatchObject({
      id: "orders.getOrder",
      version: 1,
    });

    await admin.patchTool("orders.getOrder", { card: { job: "Get an order" } });
    expect(await first(await admin.startRun())).toMatchObject({
      id: "orders.getOrder",
      version: 2,
    });
  });
});
