import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDocument, textsOf } from "./document";
import { membersOf } from "./members";
import { readQuery, textsToEmbed } from "./query";
import { rank } from "./rank";
import { addTool, createToolIndex, removeTool, setMeaning } from "./tool-index";
import { cosine } from "./vector";
import { cosines, createVectorTable, setVector } from "./vector-table";

function tool(name, description = "", more = {}) {
  const id = `shop.${name}`;
  return {
    id,
    name: `shop__${name}`,
    description,
    inputSchema: {},
    sideEffect: "unknown",
    ...more,
  };
}

const noiseOf = (text) => new Int8Array(createHash("sha512").update(text).digest()).slice(0, 20);
const vectorsOf = (texts) => new Map(texts.map((text) => [text, noiseOf(text)]));

function add(index, document) {
  const reading = readDocument(document);
  const indexed = addTool(index, reading);
  setMeaning(index, indexed, reading.passages, vectorsOf(textsOf(reading.passages)));
  return indexed;
}

function rankAmong(index, tools, request, hasModel = false) {
  const slots = Uint32Array.from(tools, ({ slot }) => slot);
  const members = membersOf(index, slots);
  const query = readQuery(members, request);
  const scale = { related: 0.4, unrelated: 0 };
  const meaning = hasModel ? { vectors: vectorsOf(textsToEmbed(query)), scale } : undefined;
  return rank(members, query, { limit: 20, meaning });
}

function ranked(documents, request, hasModel = false) {
  const index = createToolIndex();
  const tools = documents.map((document) => add(index, document));
  return rankAmong(index, tools, request, hasModel);
}

const namesOf = ({ candidates }) => candidates.map(({ id }) => id.slice("shop.".length));

const CATALOG = [
  tool("listOverdueInvoices", "Lists unpaid bills."),
  tool("pause_subscription", "Suspends billing."),
  tool("get_repository", "Gets one."),
  tool("stock", "查询商品的库存数量"),
  tool("ship", "Sends goods.", { inputSchema: { properties: { trackingNumber: {} } } }),
  tool("notes", "Mentions get_repository, the repository and how to get a repository."),
];

test.each([
  ["a stem", "pausing subscriptions", "pause_subscription"],
  ["a camelCase name", "overdue invoice", "listOverdueInvoices"],
  ["a camelCase request", "pauseSubscription", "pause_subscription"],
  ["a snake_case request", "overdue_invoices", "listOverdueInvoices"],
  ["a parameter", "tracking number", "ship"],
  ["Chinese", "还有多少库存", "stock"],
  ["swapped letters", "subscirption", "pause_subscription"],
  ["a missing letter", "overdu invoces", "listOverdueInvoices"],
  ["two slips", "subskrition", "pause_subscription"],
  ["a prefix", "subscr", "pause_subscription"],
  ["a short form", "get the repo", "get_repository"],
  ["an id", "shop.notes", "notes"],
  ["a model-facing name", "shop__get_repository", "get_repository"],
  ["a quoted name", "`GET_REPOSITORY`", "get_repository"],
  ["a relative of a word", "reship", "ship"],
  ["a real word, one letter from a tool's", "stack", undefined],
  ["nothing that a tool has", "bake bread", undefined],
  ["only punctuation", "?!", undefined],
])("a request with %s", (_, request, name) => {
  const ranking = ranked(CATALOG, request);
  expect(ranking.isRelevant ? namesOf(ranking)[0] : undefined).toBe(name);
});

test("a word counts for more in a name than in a later sentence, and there than in a parameter", () => {
  const inputSchema = { properties: { note: { description: "ledger" } } };
  const documents = [
    tool("a_sync", "Runs job.", { inputSchema }),
    tool("b_sync", "Runs job. Ledger."),
    tool("c_ledger", "Runs job."),
  ];
  expect(namesOf(ranked(documents, "ledger"))).toEqual(["c_ledger", "b_sync", "a_sync"]);
});

test("equal tools are in the order of their ids, beyond the shortlist too", () => {
  const names = Array.from({ length: 80 }, (_, at) => `t${179 - at}`);
  const documents = names.map((name) => tool(name, "Counts stock."));
  expect(namesOf(ranked(documents, "stock"))).toEqual(names.toSorted().slice(0, 20));
});

test("a read comes first for a request that only looks, however well a write's words match", () => {
  const documents = [
    tool("refund_last_payment", "Refund the last payment.", { sideEffect: "write" }),
    tool("history", "Lists events, such as a refund.", { sideEffect: "read" }),
  ];
  const looking = namesOf(ranked(documents, "was the last payment refunded?"));
  expect(looking).toEqual(["history", "refund_last_payment"]);
  for (const request of ["find the last payment and refund it", "show refund_last_payment"]) {
    expect(namesOf(ranked(documents, request))[0]).toBe("refund_last_payment");
  }
});

test.each([
  ["billing addresses", "account"],
  ["verify addresses", "billing_addresses_verify"],
])("%j, which has no verb that we know, finds %s", (request, name) => {
  const documents = [
    tool("billing_addresses_verify", "Verify billing addresses.", { sideEffect: "write" }),
    tool("account", "Shows an account with its address.", { sideEffect: "read" }),
  ];
  expect(namesOf(ranked(documents, request))[0]).toBe(name);
});

test("a request that is a card's phrase finds that tool, ahead of one named for it", () => {
  const card = { phrases: ["close the account"] };
  const documents = [tool("close_account", "Close an account."), tool("offboard", "", { card })];
  expect(namesOf(ranked(documents, "close the account"))[0]).toBe("offboard");
});

test("of the tools that a card points to, the one that fits the request comes first", () => {
  const card = { notFor: ["by email or tax number"], useInstead: ["shop.by_email", "shop.by_tax"] };
  const documents = [tool("find_customer", "", { card }), tool("by_email"), tool("by_tax")];
  expect(namesOf(ranked(documents, "find a customer by tax number"))[0]).toBe("by_tax");
});

test("a tool of unknown class is not held back as a write", () => {
  const [candidate] = ranked([tool("forecast", "The forecast.")], "show the forecast").candidates;
  expect(candidate.signals).not.toHaveProperty("intent");
});

test("the SIMD kernel gives plain cosines, for a width that is no multiple of its lanes", () => {
  const table = createVectorTable();
  const rows = ["a", "b", "c"].map(noiseOf);
  for (const [slot, row] of rows.entries()) setVector(table, slot, row);
  const query = noiseOf("query");
  const found = cosines(table, query, Uint32Array.of(2, 0, 3), 4);
  const expected = [cosine(query, rows[0]), 0, cosine(query, rows[2]), 0];
  expect([...found]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

test("scores, order and abstention are the same whatever else the index holds or has held", () => {
  const word = fc.constantFrom(
    ..."show delete list refund refunds refnud invoice invoise inv repo repository then 库存".split(
      " ",
    ),
  );
  const text = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(" "));
  const name = fc.tuple(word, word).map((words) => words.join("_"));
  const lines = fc.array(text, { maxLength: 2 });
  const useInstead = fc.array(name.map((one) => `shop.${one}`));
  const entry = fc.record({
    name,
    description: text,
    inputSchema: fc.record({
      properties: fc.dictionary(word, fc.record({ enum: lines })),
      required: lines,
    }),
    card: fc.option(fc.record({ job: text, phrases: lines, notFor: lines, useInstead })),
    sideEffect: fc.constantFrom("read", "write", "destructive", "unknown"),
    fate: fc.constantFrom("member", "hidden", "removed"),
  });
  const catalog = fc.uniqueArray(entry, {
    selector: (one) => one.name,
    maxLength: 30,
    size: "max",
  });
  fc.assert(
    fc.property(catalog, fc.oneof(text, name), fc.boolean(), (entries, request, hasModel) => {
      const documentOf = ({ name, description, ...more }) => tool(name, description, more);
      const index = createToolIndex();
      const members = entries.flatMap((one) => {
        const indexed = add(index, documentOf(one));
        if (one.fate === "removed") removeTool(index, indexed);
        return one.fate === "member" ? [indexed] : [];
      });
      const alone = entries.filter(({ fate }) => fate === "member").map(documentOf);
      expect(rankAmong(index, members, request, hasModel)).toEqual(
        ranked(alone.toReversed(), request, hasModel),
      );
    }),
    { seed: 5, numRuns: 100 },
  );
});
