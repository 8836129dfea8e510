import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { createDatabase } from "@/test/support/database";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { cipherFor } from "./cipher";
import { discoveryKeyOf } from "./keyring";

let database: Awaited<ReturnType<typeof createDatabase>>;

beforeAll(async () => {
  database = await createDatabase();
});
afterAll(() => database.drop());

async function withNode(env, use = async (_node) => {}) {
  const node = await startTestNode({ DATABASE_URL: database.url, ...env });
  return use(node).finally(node.stop);
}

test("a changed secret keeps credentials, runs, keys and traces, and the old one opens nothing", async () => {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  const write = (run) => run.call("shop.createOrder", {}, { idempotencyKey: "once" });
  const publicKeys = (node) => node.as().ok("GET", "/.well-known/jwks.json");
  const before = await withNode({ TOOLCRIB_SECRET: "old" }, async (node) => {
    await node.admin.addSource("shop", ordersSource(backend.url, { headers: { "x-key": "hush" } }));
    const run = await node.admin.startRun();
    await run.search("create an order");
    await write(run);
    return { run, keys: await publicKeys(node) };
  });

  await expect(withNode({ TOOLCRIB_SECRET: "new" })).rejects.toThrow(
    /TOOLCRIB_SECRET is not this database's.*TOOLCRIB_PREVIOUS_SECRET/,
  );
  await withNode({ TOOLCRIB_SECRET: "new", TOOLCRIB_PREVIOUS_SECRET: "old" });

  await withNode({ TOOLCRIB_SECRET: "new" }, async (node) => {
    const run = node.admin.joinRun(before.run);
    expect((await write(run)).body.replayed).toBe(true);
    expect(outcomeOf(await run.call("shop.getOrder"))).toBe("200 ok");
    expect(backend.requests.at(-1).headers["x-key"]).toBe("hush");
    expect((await run.trace()).events.map((event) => event.query)).toContain("create an order");
    expect(await publicKeys(node)).toEqual(before.keys);
  });
  await expect(withNode({ TOOLCRIB_SECRET: "old" })).rejects.toThrow("is not this database's");
});

function discoveryNode(key) {
  return { TOOLCRIB_ROLE: "discovery", TOOLCRIB_SECRET: undefined, TOOLCRIB_DISCOVERY_KEY: key };
}

test.each([
  ["of the old secret", discoveryKeyOf("old")],
  ["cut short", discoveryKeyOf("new").slice(0, -4)],
])("a discovery key %s is named as the cause", async (_what, key) => {
  await expect(withNode(discoveryNode(key))).rejects.toThrow("TOOLCRIB_DISCOVERY_KEY is not");
});

test("a discovery node's keys do not open a source's configuration", async () => {
  await withNode(discoveryNode(discoveryKeyOf("new")), async ({ ctx }) => {
    const { sealedConfig } = await ctx.db.source.findFirstOrThrow();
    expect(() => ctx.keyring.data.unseal(sealedConfig)).toThrow("unable to authenticate");
    expect(() => ctx.keyring.privileged()).toThrow("serves only search");
  });
});

test("the discovery key unwraps the keys to query text and hashes, and no other", async () => {
  const key = discoveryKeyOf("new");
  const wrapper = cipherFor(Buffer.from(key, "base64url"));
  const rows = await withNode(discoveryNode(key), ({ ctx }) => ctx.db.wrappedKey.findMany());
  const opens = ({ sealedKey }) => {
    try {
      return Boolean(wrapper.unseal(sealedKey));
    } catch {
      return false;
    }
  };
  expect(Object.fromEntries(rows.map((row) => [row.name, opens(row)]))).toEqual({
    data: true,
    hash: true,
    credentials: false,
    signing: false,
    session: false,
  });
});
