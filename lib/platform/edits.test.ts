import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { startTestNode } from "@/test/support/test-node";

let node;
beforeAll(async () => {
  node = await startTestNode();
  await node.admin.addSource("shop", sourceOf(SHOP));
});
afterAll(() => node.stop());

const tagOf = async (path) => (await node.admin.send("GET", path)).headers.get("etag");
const TOOL = "tools/shop.createRefund";

describe.each([
  ["PUT", "tenants/acme", (n) => ({ region: `r${n}`, roles: ["b", "a"] })],
  ["PUT", "tenants/acme/users/u%2F1", (n) => ({ plan: `p${n}`, suspended: false })],
  ["PUT", "agents/helper", (n) => ({ tools: [{ "shop.*": "true" }], description: `d${n}` })],
  ["PUT", "sources/whole", (n) => sourceOf(SHOP, { timeoutMs: 1000 + n })],
  ["PATCH", "sources/shop", (n) => ({ access: { roles: [`r${n}`] } })],
  ["PATCH", "sources/shop", (n) => ({ headers: { "X-Secret": `s${n}` } })],
  ["PATCH", TOOL, (n) => ({ card: { job: ` j${n} `, phrases: "one" } })],
  ["PATCH", TOOL, (n) => ({ access: { roles: [`r${n}`] }, approval: "true" })],
])("%s %s", (method, path, bodyOf) => {
  const save = (n, headers?) => node.admin.send(method, path, bodyOf(n), headers);

  test("answers with the tag that a read gives, which only a real change moves", async () => {
    const first = await save(1);
    expect(first.body).not.toHaveProperty("etag");
    expect(first.headers.get("etag")).toMatch(/^"\w+"$/);
    expect(await tagOf(path)).toBe(first.headers.get("etag"));
    expect((await save(1)).headers.get("etag")).toBe(first.headers.get("etag"));
    expect((await save(2)).headers.get("etag")).not.toBe(first.headers.get("etag"));
  });

  test("lets one of several saves from the same read through", async () => {
    const seen = { "if-match": await tagOf(path) };
    const replies = await Promise.all([3, 4, 5, 6].map((n) => save(n, seen)));
    const [won, ...lost] = replies.sort((a, b) => a.status - b.status);
    expect(won.status).toBe(200);
    expect(lost.map(outcomeOf)).toEqual(Array(3).fill("412 stale"));
    expect(await tagOf(path)).toBe(won.headers.get("etag"));
  });

  test("reads both headers as HTTP writes them", async () => {
    const statusWith = async (headers) => (await save(7, headers)).status;
    expect(await statusWith({ "if-none-match": "*" })).toBe(412);
    expect(await statusWith({ "if-match": "nonsense" })).toBe(412);
    expect(await statusWith({ "if-match": `"other", W/${await tagOf(path)}` })).toBe(200);
    expect(await statusWith({ "if-match": "*" })).toBe(200);
  });
});

test.each([
  ["tenants/new", {}, { suspended: true }],
  ["tenants/new/users/new", {}, { suspended: true }],
  ["agents/new", {}, { description: "Changed" }],
  ["sources/new", sourceOf(SHOP), sourceOf(SHOP, { review: "all" })],
])(
  "%s is created once, and neither deleted nor revived from an old read",
  async (path, body, changed) => {
    const create = () => node.admin.send("PUT", path, body, { "if-none-match": "*" });
    expect(outcomeOf(await node.admin.send("GET", path))).toBe("404 not_found");
    const replies = await Promise.all([create(), create()]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412]);

    const old = { "if-match": await tagOf(path) };
    await node.admin.ok("PUT", path, changed);
    expect(outcomeOf(await node.admin.send("DELETE", path, undefined, old))).toBe("412 stale");
    const last = { "if-match": await tagOf(path) };
    expect((await node.admin.send("DELETE", path, undefined, last)).status).toBe(200);
    expect(outcomeOf(await node.admin.send("PUT", path, body, last))).toBe("412 stale");
    expect((await create()).status).toBe(200);
  },
);

test("a sync, a revocation and a change to its neighbour move no tag", async () => {
  await node.admin.addSource("quiet", sourceOf(SHOP));
  const tool = "tools/quiet.createRefund";
  const before = [await tagOf("sources/quiet"), await tagOf(tool)];
  await node.admin.sync("quiet");
  await node.admin.ok("POST", `${tool}/versions/1/revoke`, { reason: "Unsafe" });
  await node.admin.patchTool("quiet.invoices/list", { enabled: false });
  expect(await tagOf("sources/quiet")).toBe(before[0]);
  await node.admin.addSource("quiet", sourceOf({ ...SHOP, createRefund: "POST Reworded" }));
  expect(await tagOf(tool)).toBe(before[1]);
});
