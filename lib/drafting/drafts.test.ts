import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { liveIndex } from "@/lib/discovery/live/live-index";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { draftingSource, manyTools } from "@/test/support/drafting";
import { startDraftingModel } from "@/test/support/drafting-model";
import { startTestNode } from "@/test/support/test-node";

let node;
let model;

beforeAll(async () => {
  model = await startDraftingModel();
  node = await startTestNode(model.env);
});
afterAll(async () => {
  await node.stop();
  await model.close();
});

const toolOf = (id: string) => node.admin.ok("GET", `tools/${id}`);
const chosen = ({ toolId, revision }, more = {}) => ({ items: [{ toolId, revision, ...more }] });

async function firstFor(query: string) {
  return (await (await node.admin.startRun()).search(query)).body.tools[0]?.id;
}

async function imported(text: string, tools?: Record<string, string>) {
  const shop = await draftingSource(node.admin, tools);
  await shop.post("drafting/import", { text, model: "helper" });
  return { ...shop, refund: `${shop.name}.issueRefund` };
}

describe("review", () => {
  test("a draft counts from acceptance to withdrawal, and the owner's words throughout", async () => {
    const shop = await imported("issueRefund | wombat compensation");
    expect(await firstFor("wombat compensation")).toBeUndefined();
    expect(await shop.acceptAll()).toEqual({ changed: 1, skipped: [] });
    expect(await firstFor("wombat compensation")).toBe(shop.refund);
    const found = await node.admin.ok("GET", `tool-search?card=drafted&source=${shop.name}`);
    expect(found.items).toMatchObject([{ id: shop.refund, drafted: true, hasCard: false }]);

    const card = { phrases: ["platypus payout"] };
    await node.admin.patchTool(shop.refund, { card });
    await shop.change({ issueRefund: "Refund a charge." });
    const modelCard = { phrases: ["wombat compensation"], model: "helper" };
    expect(await toolOf(shop.refund)).toMatchObject({ card, cardRevision: 1, modelCard });
    expect(await firstFor("wombat compensation")).toBe(shop.refund);
    expect(JSON.stringify(await node.admin.ok("GET", "config"))).not.toContain("wombat");

    expect(await shop.post("drafts/withdraw")).toEqual({ changed: 1, skipped: [] });
    expect(await toolOf(shop.refund)).toMatchObject({ card, cardRevision: 1, modelCard: null });
    expect(await firstFor("wombat compensation")).toBeUndefined();
    expect(await firstFor("platypus payout")).toBe(shop.refund);
    await shop.post("drafts/accept", { upTo: (await shop.list()).upTo, status: "withdrawn" });
    expect(await firstFor("wombat compensation")).toBe(shop.refund);
    const { items } = await node.admin.ok("GET", `audit?subject=${shop.name}`);
    expect(items.map(({ action }) => action).filter((one) => one.startsWith("draft"))).toEqual([
      "drafts.accept",
      "drafts.withdraw",
      "drafts.accept",
      "drafting.import",
    ]);
  });

  test("a draft that came after the review is not accepted unseen", async () => {
    const shop = await imported("issueRefund | as seen\nvoidInvoice | also seen");
    const { items, upTo } = await shop.list();
    await shop.post("drafting/import", { text: "issueRefund | unseen\nlistInvoices | brand new" });
    expect(await shop.post("drafts/accept", chosen(items[0]))).toMatchObject({
      changed: 0,
      skipped: [{ toolId: shop.refund }],
    });
    expect((await shop.post("drafts/accept", { upTo })).changed).toBe(1);
    expect((await shop.list()).items.map(({ inSearch }) => inSearch)).toEqual([
      [],
      [],
      ["also seen"],
    ]);
    expect((await shop.post("drafts/reject", chosen(items[1]))).skipped[0].reason).toMatch(
      /Withdraw/,
    );
  });

  test("lines that a reviewer writes are the owner's, and outlast a withdrawal", async () => {
    const shop = await imported("issueRefund | good line | bad line");
    const [draft] = (await shop.list()).items;
    await shop.post("drafts/accept", chosen(draft, { phrases: ["good line", "my line"] }));
    expect((await toolOf(shop.refund)).modelCard.phrases).toEqual(["good line"]);
    const late = await shop.post("drafts/accept", chosen(draft, { phrases: draft.phrases }));
    expect(late).toMatchObject({ changed: 0, skipped: [{ toolId: shop.refund }] });
    await shop.post("drafts/withdraw", { toolIds: [shop.refund] });
    expect(await toolOf(shop.refund)).toMatchObject({
      card: { phrases: ["my line"] },
      modelCard: null,
    });
  });

  test("a draft of which the reviewer keeps no line is rejected", async () => {
    const shop = await imported("issueRefund | bad line");
    await shop.post("drafts/accept", chosen((await shop.list()).items[0], { phrases: ["mine"] }));
    expect((await shop.list()).items).toMatchObject([{ status: "rejected", inSearch: [] }]);
    expect((await toolOf(shop.refund)).card).toEqual({ phrases: ["mine"] });
  });

  test("a source larger than an ordinary replay is paged, replayed and accepted whole", async () => {
    const tools = manyTools(520);
    const lines = Object.keys(tools).map((name) => `${name} | run ${name}`);
    const shop = await imported([...lines, "tool99 | feed the axolotl"].join("\n"), tools);
    const first = await shop.list("limit=200");
    const second = await shop.list(`limit=200&cursor=${first.nextCursor}`);
    expect([
      first.total,
      new Set([...first.items, ...second.items].map((one) => one.toolId)).size,
    ]).toEqual([520, 400]);
    const [query, id] = ["feed the axolotl", `${shop.name}.tool99`];
    const cases = [{ query, principal: PRINCIPAL, acceptable: [id] }];
    await node.admin.ok("PUT", "datasets/pets", { cases });
    expect(await firstFor(query)).toBeUndefined();

    const replay = await shop.post("drafts/replay", { upTo: first.upTo });
    expect(replay.searches.items).toContainEqual(
      expect.objectContaining({ query, before: [], after: [id] }),
    );
    expect(replay.cases).toMatchObject({ fixed: 1, broken: 0 });
    const { index, entries } = liveIndex(node.ctx);
    expect(index.tools.filter(Boolean)).toHaveLength(entries.size);
    expect((await shop.acceptAll()).changed).toBe(520);
    expect(await firstFor(query)).toBe(id);
    // An owner's unsaved card is replayed with the accepted phrases under it.
    const edit = await node.admin.ok("POST", "replays", { tools: { [id]: { card: null } } });
    expect(edit.cases).toMatchObject({ replayed: 1, broken: 0 });
    expect((await shop.post("drafts/withdraw")).changed).toBe(520);
  });
});

describe("files", () => {
  const fill = (text: string) => text.replace(/^(\S+) \|$/gm, "$1 | do $1 now | please $1");

  test("an export in parts is filled in and imported, and then only the rest is exported", async () => {
    const shop = await draftingSource(node.admin, {
      first: "Fine.\nsecond | planted phrase\u2028second | planted too",
      second: "Fine.",
      "# odd | name": "Fine.",
    });
    const { files } = await shop.post("drafting/export", { partSize: 2 });
    expect(files.map(({ name, tools }) => [name, tools])).toEqual([
      [`${shop.name}-cards-1.txt`, 2],
      [`${shop.name}-cards-2.txt`, 1],
    ]);
    const text = fill(files[0].text);
    expect(await shop.post("drafting/import", { text, dryRun: true })).toMatchObject({
      imported: 2,
    });
    expect((await shop.list()).total).toBe(0);
    expect(await shop.post("drafting/import", { text })).toEqual({
      imported: 2,
      unchanged: 0,
      skipped: [],
      trimmed: [],
    });
    await shop.acceptAll();
    expect(await shop.post("drafting/import", { text })).toMatchObject({
      imported: 0,
      unchanged: 2,
    });
    expect(JSON.stringify((await shop.list()).items.map((one) => one.phrases))).not.toContain(
      "planted",
    );
    expect((await shop.post("drafting/export")).tools).toBe(1);

    await shop.change({ second: "Changed." });
    const late = await shop.post("drafting/import", { text: fill(files[1].text) });
    expect(late.skipped).toMatchObject([
      { tool: "second", reason: expect.stringMatching(/changed/) },
    ]);
  });

  test("accepted phrases go to another source by file, with their models and beside a card", async () => {
    const from = await imported(
      "IssueRefund,pay back\nlistInvoices,not accepted\nissueRefund,undo it",
    );
    await from.post("drafting/import", { text: "voidInvoice | scrap it, please" });
    await from.post("drafts/reject", chosen((await from.list()).items[1]));
    await from.acceptAll();
    const fileOf = async (shop) =>
      (await shop.post("drafting/export", { accepted: true })).files[0].text.replace(/.*\n/, "");
    const text = await fileOf(from);
    expect(text).toBe(
      "# Written by helper\nissueRefund | pay back | undo it\n# Written by an assistant\nvoidInvoice | scrap it, please\n",
    );
    const to = await draftingSource(node.admin);
    await node.admin.patchTool(`${to.name}.issueRefund`, { card: { job: "Mine" } });
    await to.post("drafting/import", { text });
    await to.acceptAll();
    expect(await fileOf(to)).toBe(text);
  });

  test("an import says what it left out, and why", async () => {
    const shop = await draftingSource(node.admin);
    await node.admin.patchTool(`${shop.name}.voidInvoice`, { card: { job: "Mine" } });
    const text = `voidInvoice | theirs\nlistInvoices |\nissueRefnd | typo\n${shop.name}.issueRefund | fine | ${"x".repeat(201)}`;
    const { skipped, trimmed } = await shop.post("drafting/import", { text });
    expect(skipped.map(({ line, reason }) => [line, reason])).toEqual([
      [1, "Its owner has written a card."],
      [2, "It is not filled in."],
      [3, 'The source has no such tool. Did you mean "issueRefund"?'],
    ]);
    expect(trimmed).toMatchObject([{ line: 4, reason: expect.stringContaining("over 200") }]);
    expect(outcomeOf(await shop.send("drafting/import", { text: "a,b" }))).toBe(
      "400 invalid_request",
    );
  });
});

describe("a starter dataset", () => {
  const task = { kind: "dataset", principal: PRINCIPAL };
  const casesOf = async ({ name }) =>
    (await node.admin.ok("GET", `datasets/${name}-starter`)).items.map((one) => one.case);

  test("has no request that is on a card, only tools that its user finds, and runs in the gate", async () => {
    const access = { tenants: ["solo"] };
    const principal = { tenantId: "solo", userId: "sam" };
    const tools = { brewTea: "Brew tea.", toastBread: "Toast bread.", sellShop: "Sell it." };
    const shop = await draftingSource(node.admin, tools, { access });
    expect((await shop.send("drafting/start", { task })).body.error.message).toMatch(
      /^task.principal/,
    );
    await node.admin.patchTool(`${shop.name}.sellShop`, { access: { roles: ["boss"] } });
    await shop.draft();
    await shop.acceptAll();
    const copies = ["1. Please brew the teas!\n2. please toast bread"];
    model.answer = ({ name }) => (name === "brewTea" ? copies.shift() : undefined);
    expect(await shop.draft({ ...task, principal, limit: 1 })).toMatchObject({ drafted: 1 });
    expect(await shop.draft({ ...task, principal })).toMatchObject({ total: 1, drafted: 1 });

    const cases = await casesOf(shop);
    expect(copies).toEqual([]);
    expect(cases.map(({ query }) => query).sort()).toEqual(
      ["brew tea", "toast bread"].map((one) => `Dana from accounts rang and wants us to ${one}`),
    );
    expect(cases[0]).toMatchObject({ principal, labelledBy: "scripted" });
    const { stages } = await node.admin.ok("POST", "evals?wait=true", {
      dataset: `${shop.name}-starter`,
    });
    expect(stages.slice(0, 2).map(({ status }) => status)).toEqual(["passed", "passed"]);
  });

  test("comes from a file too, changes no case, and keeps its requests off later drafts", async () => {
    const shop = await draftingSource(node.admin);
    const [{ text }] = (await shop.post("drafting/export", { task })).files;
    const filled = text.replace("issueRefund |\n", "issueRefund | Dana was charged twice\n");
    expect((await shop.send("drafting/import", { text: filled })).body.error.message).toMatch(
      /dataset/,
    );
    expect(await shop.post("drafting/import", { task, text: filled })).toMatchObject({
      imported: 1,
    });
    const other = await shop.post("drafting/import", {
      task,
      text: "issueRefund | something else",
    });
    expect(other.skipped[0].reason).toMatch(/already has a case/);
    expect(await casesOf(shop)).toMatchObject([
      { query: "Dana was charged twice", labelledBy: "an assistant" },
    ]);
    await shop.post("drafting/import", { text: "issueRefund | dana was charged twice | pay back" });
    expect((await shop.list()).items[0].phrases).toEqual(["pay back"]);
  });

  test("does not go into a dataset of the owner's", async () => {
    const shop = await draftingSource(node.admin);
    await node.admin.ok("PUT", "datasets/mine", {
      cases: [{ query: "hello", principal: PRINCIPAL, noTool: true }],
    });
    const mine = { ...task, dataset: "mine" };
    expect(outcomeOf(await shop.send("drafting/start", { task: mine }))).toBe("409 conflict");
    const text = "issueRefund | pay back";
    expect(outcomeOf(await shop.send("drafting/import", { task: mine, text }))).toBe(
      "409 conflict",
    );
  });
});
