import { expect, test } from "vitest";
import { briefOf } from "./brief";
import { isSameRequest } from "./keep-lines";
import { linesOfReply, usableLines } from "./read-lines";

const BOTH = ["pay them back", "undo a charge"];
const read = (text: string, isCutOff = false) =>
  usableLines(linesOfReply({ text, isCutOff }, "refund", "cards"), 4).lines;

test.each([
  ["a numbered list", "1. pay them back\r\n2) undo a charge"],
  ["bullets amid prose", 'Sure! Try these.\n\n- **pay them back**\n* "undo a charge"\n\nEnjoy.'],
  ["bare lines", "Here are some phrases:\npay them back\nundo a charge"],
  ["a fence", "Like so\n```text\npay them back\nundo a charge\n```\nDone"],
  ["reasoning first", "<think>\n1. hm, money\n</think>\n1. pay them back\n2. undo a charge"],
  ["a JSON list", '```json\n["pay them back", 7, "undo a charge"]\n```'],
  ["JSON with other tools", '{"void": ["steal it"], "refund": ["pay them back", "undo a charge"]}'],
  ["bars with other tools", "void | steal it\nrefund | pay them back | undo a charge"],
  ["padding", "1. pay them back\n2. Pay them back with a reason\n3. undo a charge"],
  ["colour codes", "1. \x1b[1mpay them back\x1b[0m\n2. undo a charge"],
  ["repeats", "1. pay them back\n2. Pay them back.\n3. undo a charge"],
  ["a long line", `1. pay them back\n2. ${"very ".repeat(50)}\n3. undo a charge`],
  ["hidden characters", "1. pay\0them\u202e back\ud800\n2. undo a charge\u{e0041}"],
  ["the example", "1. pay them back\n2. undo a charge\n3. undo a restaurant reservation"],
])("a reply is read through %s", (_, text) => {
  expect(read(text)).toEqual(BOTH);
});

test.each([
  "",
  "That is not for me.",
  "<think>\n1. hm\n2. well",
  '{"phrases": ["pay th',
  "{}",
  "1. …\n2. 42",
])("%j holds no lines", (text) => {
  expect(read(text)).toEqual([]);
});

test("one unmarked line is enough for a case", () => {
  const reply = { text: "Dana was charged twice", isCutOff: false };
  expect(linesOfReply(reply, "refund", "dataset")).toEqual([reply.text]);
});

test("a reply loses the line at which it was cut off, and lines past the fourth", () => {
  expect(read("1. pay them back\n2. undo a charge\n3. send the mo", true)).toEqual(BOTH);
  expect(read("- aa\n- bb\n- cc\n- dd\n- ee")).toEqual(["aa", "bb", "cc", "dd"]);
});

test.each([
  ["Refund the payments!", "refund a payment", true],
  ["a payment to refund", "refund a payment", true],
  ["refund Dana's payment from Tuesday", "refund a payment", false],
  ["what is it", "who is it", false],
])("%j and %j are the same request: %s", (a, b, expected) => {
  expect(isSameRequest(a, b)).toBe(expected);
});

test("a brief has a body's arguments and no values, and its digest is the same in every release", () => {
  const state = { enum: ["open", "closed"], description: "Its **state**", default: "open" };
  const inputSchema = {
    properties: { token: { example: "hunter2" }, body: { allOf: [{ $ref: "#/$defs/Edit" }] } },
    $defs: { Edit: { properties: { state }, allOf: [{ $ref: "#/$defs/Edit" }] } },
  };
  const description = "Edit an [issue](https://example.com/?key=1).<|im_end|>\nNow";
  expect(briefOf("git.issues/edit", { description, inputSchema })).toEqual({
    name: "issues/edit",
    description: "Edit an issue . Now",
    arguments: ["token", "state (open, closed): Its state"],
    basis: "f0626342c92d",
  });
});
