import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { startTestNode } from "@/test/support/test-node";

let node;
let sources = 0;
beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node.stop());

const at = (id, rest = "") => `tools/${encodeURIComponent(id)}${rest}`;
const get = (id, rest) => node.admin.ok("GET", at(id, rest));

async function addShop(more) {
  const name = `shop${++sources}`;
  await node.admin.addSource(name, sourceOf(SHOP, more));
  const [list, cancel, refund, track] = Object.keys(SHOP).map((tool) => `${name}.${tool}`);
  return { name, list, cancel, refund, track };
}

describe("a bulk change", () => {
  it("takes tools from runs that are under way, and audits each one", async () => {
    const { list, cancel, track } = await addShop();
    const run = await node.admin.startRun();
    const access = { roles: ["finance"] };
    await node.admin.patchTool(list, { access });
    const reply = await node.admin.ok("PATCH", "tools", { ids: [list, cancel, cancel], access });
    expect(reply).toEqual({ selected: 2, changed: 1 });
    expect(outcomeOf(await run.call(cancel))).toBe("403 not_authorized");
    const eligible = (await (await node.admin.startRun()).eligible()).map(({ id }) => id);
    expect([eligible.includes(track), eligible.includes(cancel)]).toEqual([true, false]);
    const audit = await node.admin.ok("GET", `audit?subject=${encodeURIComponent(cancel)}`);
    expect(audit.items).toMatchObject([{ before: { access: null }, after: { access } }]);
  });

  it("sets a domain as a new card revision, and keeps the wording", async () => {
    const { list, cancel } = await addShop();
    await node.admin.patchTool(list, { card: { job: "Shows bills" } });
    await node.admin.ok("PATCH", "tools", { ids: [list, cancel], domain: "billing" });
    expect((await get(list, "/card-revisions?limit=1")).items).toMatchObject([
      {
        revision: 2,
        card: { job: "Shows bills", domain: "billing" },
        previous: { job: "Shows bills" },
      },
    ]);
    const stale = await node.admin.send("PATCH", at(list), { card: {}, cardRevision: 1 });
    expect(outcomeOf(stale)).toBe("409 conflict");
    await node.admin.ok("PATCH", "tools", { ids: [list, cancel], domain: null });
    expect([(await get(list)).card, (await get(cancel)).card]).toEqual([
      { job: "Shows bills" },
      null,
    ]);
  });

  it("changes nothing if one tool does not exist", async () => {
    const { list } = await addShop();
    const reply = await node.admin.send("PATCH", "tools", {
      ids: [list, "no.such"],
      enabled: false,
    });
    expect(outcomeOf(reply)).toBe("404 not_found");
    expect((await get(list)).enabled).toBe(true);
  });

  it.each([
    ["no tools", { enabled: false }],
    ["two selections", { ids: ["a.b"], matching: { count: 1 }, enabled: false }],
    ["no change", { ids: ["a.b"] }],
    [
      "a misspelt filter, which would match all",
      { matching: { sourc: "a", count: 1 }, domain: "" },
    ],
  ])("is refused with %s", async (_, body) => {
    expect(outcomeOf(await node.admin.send("PATCH", "tools", body))).toBe("400 invalid_request");
  });
});

describe("versions", () => {
  it("count the live runs that hold each, by the rules of their start", async () => {
    const { name, track } = await addShop({ access: { tenants: ["acme"] } });
    const acme = { tenantId: "acme" };
    await node.admin.ok("PUT", "agents/narrow", { discoverable_tools: [`${name}.invoices/*`] });
    await node.admin.startRun(acme);
    await node.admin.startRun(acme);
    await node.admin.startRun(acme, { agent: "narrow" });
    await node.admin.startRun({ tenantId: "other" });
    const expired = await node.admin.startRun(acme);
    await node.ctx.db.run.update({ where: { id: expired.id }, data: { expiresAt: new Date(0) } });
    await node.admin.addSource(name, sourceOf({ ...SHOP, "get shipment v1.2": "GET Find a box" }));
    await node.admin.startRun({ tenantId: "other" });

    const first = await get(track, "/versions?limit=1");
    const second = await get(track, `/versions?limit=1&cursor=${first.nextCursor}`);
    expect([...first.items, ...second.items]).toMatchObject([
      { version: 2, status: "active", liveRuns: 1 },
      { version: 1, status: "deprecated", liveRuns: 2 },
    ]);
    expect((await get(track, "/versions/1")).definition.description).toContain("Track a parcel");
  });

  it("show which one waits for review", async () => {
    const { list } = await addShop({ review: "all" });
    expect(await get(list)).toMatchObject({ activeVersion: null, pendingVersion: 1, listed: true });
    const preview = await node.admin.send("POST", at(list, "/rank-previews"), { query: "bills" });
    expect(outcomeOf(preview)).toBe("409 conflict");
  });
});

it("gives a disabled tool no rank, and does not count it as a rival", async () => {
  const operations = { north: "GET Count the penguins", south: "GET Count the penguins at sea" };
  await node.admin.addSource("pole", sourceOf(operations));
  await node.admin.patchTool("pole.north", { enabled: false });
  const rank = (id) => node.admin.ok("POST", at(id, "/rank-previews"), { query: "count penguins" });
  expect(await rank("pole.north")).toMatchObject({ enabled: false, saved: { rank: null } });
  expect((await rank("pole.south")).saved.rank).toBe(1);
});

it("ranks a draft card without saving it", async () => {
  const { refund } = await addShop();
  const query = "give the buyer their money back";
  const body = { query, card: { phrases: [query] } };
  const { saved, draft } = await node.admin.ok("POST", at(refund, "/rank-previews"), body);
  expect(saved.isRelevant).toBe(false);
  expect(draft).toMatchObject({ rank: 1, isRelevant: true });
  expect((await (await node.admin.startRun()).search(query)).body.status).toBe("no_relevant_tool");
});

it("lists a tool's twin in another source as its closest look-alike", async () => {
  await node.admin.addSource("east", sourceOf({ forecast: "GET Forecast the weather" }));
  await node.admin.addSource("west", sourceOf({ forecast: "GET Forecast the weather" }));
  expect((await get("east.forecast", "/look-alikes")).items[0].id).toBe("west.forecast");
});

it.each(["", "/versions", "/versions/1", "/card-revisions", "/look-alikes"])(
  "answers 404 for an unknown tool's %s",
  async (rest) => {
    expect(outcomeOf(await node.admin.send("GET", at("no.such", rest)))).toBe("404 not_found");
  },
);

it("refuses, when asked to, a new `useInstead` id that no other tool has", async () => {
  const { name, list, refund } = await addShop();
  const save = (useInstead, query = "?checkIds=true") =>
    node.admin.send("PATCH", at(list, query), { card: { useInstead } });
  expect((await save([`${name}.createRefnud`])).body.error.message).toBe(
    `card.useInstead: There is no tool ${name}.createRefnud. Did you mean "${refund}"?`,
  );
  expect(outcomeOf(await save([list]))).toBe("400 invalid_request");
  expect((await save(["later.tool"], "")).status).toBe(200);
  expect((await save(["later.tool", refund])).status).toBe(200);
});
