import { afterAll, beforeAll, expect, test } from "vitest";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { SHOP_TOOLS, searchEvent } from "@/test/support/shop-tools";
import { startTestNode } from "@/test/support/test-node";
import { isForeign } from "./detect";

/** More of them than there are English ones. */
const GERMAN_TOOLS = ["Rechnungen", "Lieferungen", "Bestellungen", "Mahnungen"].flatMap((things) =>
  ["Zeigt", "Löscht", "Ändert", "Sucht"].map((verb, at) => ({
    name: `${things}_${at}`,
    description: `${verb} die ${things} eines Kunden.`,
  })),
);

let node;
let backends;

beforeAll(async () => {
  node = await startTestNode();
  backends = await Promise.all([SHOP_TOOLS, GERMAN_TOOLS].map((tools) => startMcpBackend(tools)));
  for (const [at, name] of ["shop", "laden"].entries()) {
    const access = { roles: [name] };
    await node.admin.addSource(name, { type: "mcp", url: backends[at].url, access });
  }
});
afterAll(() => node.stop().then(() => Promise.all(backends.map((one) => one.close()))));

test.each([
  ["Kunde löschen", true],
  ["annuler le paiement", true],
  ["muestra el último reembolso de cus_101", true],
  ["сбросить пароль", true],
  ["重置密码", true],
  ["关闭 issue 42", true],
  ["book a flight to 東京", false],
  ["rename the file", false],
  ["charge a card 50 dollars", false],
  ["rechnungen.alle_anzeigen", false],
  ["lkjh sdfkj weoiru", false],
])("to English tools, %s is foreign: %s", (request, expected) => {
  expect(isForeign(request, ["en"])).toBe(expected);
});

test("a borrowed English term does not make a request foreign to Chinese tools", () => {
  expect(isForeign("关闭 issue 42", ["zh"])).toBe(false);
});

test("a request in another language is told the tools' own, and so is the trace", async () => {
  const run = await node.admin.startRun({ roles: ["shop"] });
  expect((await run.search("zeige die letzte Rückerstattung")).body).toMatchObject({
    status: "no_relevant_tool",
    hint: "The tools are described in English. Search again in English.",
    language: "en",
  });
  expect((await searchEvent(run)).detail.language).toBe("en");
});

test.each([
  [["shop"], "quel temps fera-t-il demain", "en"],
  [["laden"], "what is the weather tomorrow", "de"],
  [["laden"], "wie wird das Wetter morgen", undefined],
  [["shop", "laden"], "what is the weather tomorrow", undefined],
  [["shop", "laden"], "quel temps fera-t-il demain", "de"],
  [[], "quel temps fera-t-il demain", undefined],
])("only the run's own tools count: with %j, %s gets %s", async (roles, query, expected) => {
  const { body } = await (await node.admin.startRun({ roles })).search(query);
  expect([body.status, body.language]).toEqual(["no_relevant_tool", expected]);
});
