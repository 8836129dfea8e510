import { expect, test } from "vitest";
import { conditionsOf, stateFit } from "./conditions";
import { intentOf, intentOfParts } from "./intent";
import { partsOf } from "./parts";
import { readDefinition, wordingOf } from "./wording";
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
  ["put $50 of credit on the account", "other"],
  ["take down the release", "delete"],
  ["take the label off the customer's ticket", "delete"],
  ["take down the customer's phone number", "other"],
  ["take her address down", "other"],
  ["get the customer a refund", "create"],
  ["get them another card", "create"],
  ["make the repository private", "update"],
  ["people I follow", "read"],
  ["get the customer's refund", "read"],
  ["get me a list of refunds", "read"],
  ["get the user a list of invoices", "read"],
  ["get it cancelled", "other"],
  ["get the amount refunded", undefined],
  ["issue 482", undefined],
  ["get the files changed", "read"],
  ["I need the clone URL", "read"],
  ["figure out why the run failed", "read"],
  ["I'm wondering if it was merged", "read"],
  ["take a look at the diff", "read"],
  ["send me the list of branches", "read"],
  ["move issue 90 into the milestone", "other"],
  ["merge the branch", "other"],
  ["refund half of the payment", "other"],
  ["tell the team that it shipped", "other"],
  ["open tickets", undefined],
  ["refund", undefined],
])("%j asks to %s", (request, action) => {
  expect(intentOf(request).action).toBe(action);
});

test.each([
  ["merged pull requests", true],
  ["open the wiki page", true],
  ["disk usage of a server", true],
  ["order 12 shipped yet?", true],
  ["could you close issue 5?", false],
  ["turn on backups", false],
])("%j, with no action that we know, may only look: %s", (request, mayLook) => {
  expect(intentOf(request)).toMatchObject({ action: undefined, mayLook });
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

test("an outline has what a tool acts on, what it needs and what it can be given", () => {
  const body = { properties: { state: { enum: ["open", "closed"] }, due_date: {} } };
  const { outline } = wordingOf({
    id: "desk.editTicketComment",
    description: "Edits the comments of a ticket. Deprecated.",
    inputSchema: { properties: { ticketId: {}, body }, required: ["ticketId", "body"] },
  });
  expect(outline).toMatchObject({
    object: "comments",
    needs: "ticket id",
    takes: "bodi,state,due date",
    chosen: "state",
    values: "open close",
    isDeprecated: true,
  });
});
