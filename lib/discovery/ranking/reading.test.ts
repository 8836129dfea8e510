import { expect, test } from "vitest";
import { intentOf, intentOfParts } from "./actions";
import { conditionsOf, stateFit } from "./conditions";
import { partsOf } from "./parts";
import { readDefinition } from "./wording";
import { termsOf, wordsOf } from "./words";

test.each([
  ["getHTTPStatus2", "get http status 2"],
  ["listURLs", "list urls"],
  ["issue_refund repos/list-for-org", "issue refund repos list for org"],
  ["s3 EC2", "s3 ec2"],
  ["Café ｒｅｆｕｎｄ", "cafe refund"],
  ["查询库存 SKU", "查询 询库 库存 sku"],
  ["", ""],
])("the words of %j", (text, words) => {
  expect(wordsOf(text).join(" ")).toBe(words);
});

test("terms are stems without stop words, and a two-hump name is kept whole too", () => {
  expect(termsOf("the refunded invoices on GitHub")).toEqual([
    "refund",
    "invoic",
    "git",
    "hub",
    "github",
  ]);
});

test.each([
  ["show the last refund", "read"],
  ["Could you please list my invoices?", "read"],
  ["was the refund cancelled", "read"],
  ["can the cluster be upgraded", "read"],
  ["status of the transfer", "read"],
  ["invoices that are overdue", "read"],
  ["tell me the balance", "read"],
  ["draft a cancellation message", "compose"],
  ["I'd like to open a ticket", "create"],
  ["set up a webhook", "create"],
  ["how do I rename a branch", "update"],
  ["get rid of the draft", "delete"],
  ["unpin the message", "delete"],
  ["Deletes a draft", "delete"],
  ["put $50 of credit on the account", undefined],
  ["merge the branch", "other"],
  ["refund half of the payment", "other"],
  ["tell the team that it shipped", "other"],
  ["open tickets", undefined],
  ["refund", undefined],
])("%j asks to %s", (request, action) => {
  expect(intentOf(request).action).toBe(action);
});

test.each([
  ["Their card failed last week. What was the error?", "read"],
  ["Show the invoice and draft a reminder message", "read"],
  ["Find the duplicate payment and refund it", "mixed"],
])("%j as a whole asks to %s", (request, action) => {
  expect(intentOfParts(intentOf(request), partsOf(request).map(intentOf)).action).toBe(action);
});

test.each([
  ["list invoices and payments", []],
  ["find and delete the draft", []],
  ["email Dr. Lee the report", []],
  ["find the order and cancel it", ["find the order", "cancel it"]],
  ["Get the price, then book a room. Send it", ["Get the price", "book a room", "Send it"]],
  ["查询库存，然后创建订单", ["查询库存，", "创建订单"]],
])("the parts of %j", (request, parts) => {
  expect(partsOf(request)).toEqual(parts);
});

test("a request of very many sentences has at most eight parts, and loses none of them", () => {
  const parts = partsOf(Array.from({ length: 30 }, (_, at) => `Get item${at}`).join(". "));
  expect(parts.length).toBeLessThanOrEqual(8);
  expect(parts.join(" ").match(/item\d+/g)).toHaveLength(30);
});

test.each([
  ["the invoice is paid", "Invoice is paid", 1],
  ["it hasn't been paid yet", "unpaid", 1],
  ["unpaid", "The invoice is paid", -1],
  ["on trial", "The invoice is paid", 0],
])("the state %j against the precondition %j", (state, precondition, fit) => {
  expect(stateFit(conditionsOf(state), [conditionsOf(precondition)])).toBe(fit);
});

test("a document is read without its markup, and through a schema that refers to itself", () => {
  const node = { properties: { colour: { enum: ["teal"] }, parent: { $ref: "#/$defs/node" } } };
  const { fields } = readDefinition({
    id: "shop.tree.get",
    description: "<p>Gets a **tree**.</p> See [the guide](https://example.com/guide).",
    inputSchema: { properties: { body: { $ref: "#/$defs/node" } }, $defs: { node } },
  });
  expect(fields).toMatchObject({ name: "tree.get", summary: "Gets a tree.", context: "shop" });
  expect(wordsOf(fields.details)).toEqual(["see", "the", "guide"]);
  expect(new Set(wordsOf(fields.parameterNames))).toEqual(new Set(["body", "colour", "parent"]));
  expect(fields.parameterText).toContain("teal");
});
