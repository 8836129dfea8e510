import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { EVENTUALLY } from "@/test/support/api";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { startTestNode } from "@/test/support/test-node";
import { connect } from "./connection";

const ODD_DOMAINS = ['a "b" OR source EXISTS', "back\\", "Café", "cafe"];

describe.each([
  { index: "ready", url: () => process.env.TEST_MEILISEARCH_URL },
  { index: "absent", url: () => undefined },
])("with the index $index", ({ index, url }) => {
  let node;
  const search = (query) => node.admin.ok("GET", `tool-search?${new URLSearchParams(query)}`);
  const found = async (query) => (await search(query)).items.map(({ id }) => id);
  const settled = () => expect.poll(async () => (await search({})).index, EVENTUALLY).toBe(index);

  beforeAll(async () => {
    node = await startTestNode({ MEILISEARCH_URL: url() });
    await node.admin.addSource("shop", sourceOf(SHOP));
    const books = { getInvoice: "GET Get an invoice", old: "GET An old invoice ledger" };
    await node.admin.addSource("books", sourceOf(books));
    await node.admin.addSource("books", sourceOf({ getInvoice: books.getInvoice }));
    // The opening that is indexed ends in the middle of the last character.
    const smile = `GET ${"x ".repeat(149)}x😀`;
    await node.admin.addSource("held", sourceOf({ smile }, { review: "all" }));
  });
  afterAll(async () => {
    await connect(node.ctx, "work")?.index.delete();
    await node.stop();
  });

  it("finds a tool as soon as its sync has answered", async () => {
    const reply = await search({ q: "smile" });
    expect(reply).toMatchObject({ index, items: [{ id: "held.smile", status: ["pending"] }] });
  });

  it.each([
    ["parcel", "shop.get shipment v1.2"],
    ["shipmnet", "shop.get shipment v1.2"],
    ["refu", "shop.createRefund"],
    ["void an invoice", "shop.invoices/void"],
    ["shop.invoices/list", "shop.invoices/list"],
    ['"void -invoice', "shop.invoices/void"],
  ])("puts first, for %s, %s", async (q, id) => {
    expect((await found({ q }))[0]).toBe(id);
  });

  it("finds nothing for words that no tool has", async () => {
    expect(await search({ q: "zeppelin" })).toMatchObject({ items: [], total: 0 });
  });

  it("counts each facet without its own filter", async () => {
    const { facets, total } = await search({ q: "invoice", source: "shop", class: "read" });
    expect(total).toBe(1);
    expect(facets.source).toEqual([
      { value: "books", count: 1 },
      { value: "shop", count: 1 },
    ]);
    expect(facets.class).toEqual([
      { value: "destructive", count: 1 },
      { value: "read", count: 1 },
    ]);
    expect(facets.card).toEqual([{ value: "missing", count: 1 }]);
  });

  it("shows removed tools only when asked", async () => {
    expect(await found({ q: "old" })).toEqual([]);
    expect(await found({ q: "old", status: "removed" })).toEqual(["books.old"]);
    expect(await found({ status: "pending" })).toEqual(["held.smile"]);
  });

  it("pages without a gap or a repeat", async () => {
    const first = await search({ q: "shop", limit: 3 });
    const second = await search({ q: "shop", limit: 3, cursor: first.nextCursor });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(
      await found({ q: "shop" }),
    );
    expect([second.total, second.nextCursor]).toEqual([4, undefined]);
    expect((await node.admin.send("GET", "tool-search?cursor=x")).status).toBe(400);
  });

  it("keeps a domain as it was typed, whatever it holds", async () => {
    const ids = Object.keys(SHOP).map((name) => `shop.${name}`);
    for (const [at, id] of ids.entries()) {
      await node.admin.patchTool(id, { card: { domain: ODD_DOMAINS[at] } });
    }
    await settled();
    for (const [at, domain] of ODD_DOMAINS.entries()) {
      expect(await found({ q: "shop", domain })).toEqual([ids[at]]);
    }
    const { facets } = await search({ q: "shop" });
    expect(facets.domain.map(({ value }) => value).sort()).toEqual(ODD_DOMAINS.toSorted());
  });

  it("follows an edited card", async () => {
    await node.admin.patchTool("shop.createRefund", { card: { synonyms: ["reimburse"] } });
    await settled();
    expect(await found({ q: "reimburse", card: "written" })).toEqual(["shop.createRefund"]);
  });

  it("changes all matches, unless they are no longer the ones that were counted", async () => {
    const disable = (count) =>
      node.admin.send("PATCH", "tools", {
        matching: { q: "invoice", source: "shop", count },
        enabled: false,
      });
    expect((await disable(3)).status).toBe(409);
    expect(await found({ status: "disabled" })).toEqual([]);
    expect((await disable(2)).body).toEqual({ selected: 2, changed: 2 });
    expect(await found({ status: "disabled" })).toEqual([
      "shop.invoices/list",
      "shop.invoices/void",
    ]);
  });

  it("finds a disabled tool, and does not count it as active", async () => {
    await settled();
    const { items, facets } = await search({ q: "invoice", source: "shop" });
    expect(items.map(({ status }) => status)).toEqual([["disabled"], ["disabled"]]);
    expect(facets.status).toEqual([{ value: "disabled", count: 2 }]);
    expect(await found({ q: "invoice", status: "active" })).toEqual(["books.getInvoice"]);
  });

  it("finds, counts and changes only what is in a limited key's reach", async () => {
    const made = { kind: "admin", name: "Books", sources: ["books"] };
    const books = node.as((await node.admin.ok("POST", "keys", made)).key);
    for (const q of ["", "invoice"]) {
      const reply = await books.ok("GET", `tool-search?q=${q}&limit=1`);
      expect(reply).toMatchObject({ index, total: 1, items: [{ id: "books.getInvoice" }] });
      expect(reply.nextCursor).toBeUndefined();
      expect(reply.facets.source).toEqual([{ value: "books", count: 1 }]);
      expect(reply.facets.status.map(({ value }) => value)).not.toContain("disabled");
      const change = (count) =>
        books.send("PATCH", "tools", { matching: { q, count }, enabled: true });
      expect((await change(3)).body.error.details).toEqual({ count: 1 });
      expect((await change(1)).body).toEqual({ selected: 1, changed: 0 });
    }
    expect((await books.ok("GET", "tools?limit=1")).total).toBe(1);
  });

  it("changes all matches but those left out", async () => {
    const matching = { q: "shop", index, except: ["shop.createRefund"] };
    const change = (count) =>
      node.admin.send("PATCH", "tools", { matching: { ...matching, count }, enabled: false });
    expect((await change(4)).body.error.details).toEqual({ count: 3 });
    expect((await change(3)).body).toEqual({ selected: 3, changed: 1 });
    expect(await found({ source: "shop", status: "active" })).toEqual(["shop.createRefund"]);
  });
});
