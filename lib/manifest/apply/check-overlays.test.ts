import { afterAll, beforeEach, expect, test } from "vitest";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

const [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
afterAll(() => node.stop().then(backend.close));

const ID = "orders.createOrder";
const PINNED = { pinned: { "/body/note": "principal.userId" } };
const stating = (overlay) => ({ tools: { [ID]: { overlay } } });
const orders = (config = ordersSource(backend.url)) => ({
  orders: { config, access: { everyone: true } },
});
const worded = (problems) => problems.map(({ path, message }) => `${path.join(" ")}: ${message}`);

async function apply(body) {
  const reply = await node.admin.ok("POST", "config/apply", body);
  for (const name of reply.applied ? reply.toSync : []) await node.admin.sync(name);
  return { changes: reply.changes, warnings: worded(reply.warnings) };
}

beforeEach(() => apply({ sources: orders(), prune: true }));

test("an overlay is applied, exported, spared by a file that omits it, and pruned", async () => {
  expect((await apply(stating(PINNED))).warnings).toEqual([expect.stringContaining("revokes")]);
  await (await node.admin.startRun()).call(ID, { body: { amount: 5 } });
  expect(JSON.parse(backend.requests.at(-1).body)).toEqual({ amount: 5, note: "user-1" });

  const { tools } = await node.admin.ok("GET", "config");
  expect(tools).toEqual(stating(PINNED).tools);
  expect(await apply({ tools })).toEqual({ changes: [], warnings: [] });
  expect((await apply(stating({ ...PINNED, select: "ok" }))).warnings).toEqual([]);
  expect((await apply({ tools: { [ID]: {} } })).warnings[0]).toContain("keeps its stored overlay");
  await apply({ sources: orders(), prune: true });
  expect((await node.admin.ok("GET", `tools/${ID}`)).overlay).toBeNull();
});

test.each([true, false])("one that does not fit is a mistake (dry run: %s)", async (dryRun) => {
  const overlay = { pinned: { "/note": "1" }, hidden: ["/body/note", "/body/amuont"] };
  const { body } = await node.admin.send("POST", "config/apply", { ...stating(overlay), dryRun });
  expect(worded(body.error.details.mistakes)).toEqual([
    expect.stringMatching(/overlay pinned \/note: .*Did you mean "\/body\/note"/),
    expect.stringMatching(/overlay hidden 1: .*Did you mean "\/body\/amount"/),
  ]);
  expect((await node.admin.ok("GET", "config")).tools).toEqual({});
});

test("a source that changes under one is a warning, then and until it is mended", async () => {
  await apply(stating(PINNED));
  const renamed = JSON.parse(JSON.stringify(ordersSource(backend.url)).replace('"note"', '"memo"'));
  expect((await apply({ sources: orders(renamed) })).warnings).toEqual([
    expect.stringMatching(/^sources orders: orders.createOrder will be out of service/),
  ]);
  expect((await apply(stating(PINNED))).warnings).toEqual([
    expect.stringContaining("is out of service"),
  ]);
  expect((await apply({ sources: orders(), ...stating(PINNED) })).warnings).toEqual([]);
  expect((await node.admin.ok("GET", `tools/${ID}`)).overlayMisfit).toBeNull();
});
