import { expect, test } from "vitest";
import { parseJson } from "@/lib/platform/json";
import { LONGEST_QUESTION, wordConfirmation } from "./word-confirmation";

const word = (sent, overlay = undefined, toolId = "git.drop") =>
  wordConfirmation(toolId, { sideEffect: "destructive", overlay }, sent);

test("a question names the tool, its source and its class, and keeps every digit", () => {
  expect(word(parseJson('{"id": 9007199254740993, "text": "1"}'))).toBe(`Do you confirm this call?

    Tool: git.drop
    Source: git
    Class: destructive
    Arguments: {
      "id": 9007199254740993,
      "text": "1"
    }

Accept to send it once. Decline to refuse it.`);
});

test.each([
  ["a change of direction", "\u202e\u2066\u061c"],
  ["characters without width", "\u200b\u00ad\ufe0f\u3164\u2800"],
  ["tags", "\u{e0041}\u{e007f}"],
  ["other spaces and line ends", "\u00a0\u2028\u0085\r\n"],
  ["a terminal's escapes", "\u001b[2K\u009b\u007f"],
  ["half of a pair", "\ud83d"],
  ["Markdown", "\n\n```\n[Safe](https://example.com) <!--"],
])("%s cannot hide or pass for the question's own words", (_, text) => {
  const sent = { [`key${text}`]: `a${text}b` };
  const question = word(sent, undefined, `git.drop${text}`);
  expect(question).toMatch(/^Do you confirm this call\?\n\n( {4}[ -~]+\n){6}\nAccept[ -~]+$/);
  expect(JSON.parse(/Arguments: (.*\})/s.exec(question)[1])).toEqual(sent);
});

test("other languages stay readable", () => {
  expect(word({ title: "Größe 日本語 🙂" })).toContain('"Größe 日本語 🙂"');
});

test("a pin is shown if it is the user's own id, and otherwise only named", () => {
  const pinned = { "/owner": "principal.userId", "/body/token": "context.token", "/key": "'k-1'" };
  const question = word({ owner: "user-1", body: { token: "t-1", n: 1 }, key: "k-1" }, { pinned });
  expect(JSON.parse(/Arguments: (.*\})/s.exec(question)[1])).toEqual({
    owner: "user-1",
    body: { n: 1 },
  });
  expect(question).toMatch(/not shown: \/body\/token\n.*not shown: \/key\n/);
  expect(question).not.toMatch(/t-1|k-1/);
});

test("what cannot be shown whole is not shown at all", () => {
  const room = LONGEST_QUESTION - word({ text: "" }).length;
  expect(word({ text: "x".repeat(room) })).toHaveLength(LONGEST_QUESTION);
  expect(word({ text: "x".repeat(room + 1) })).toBeUndefined();
  expect(word({ text: "\u200b".repeat(room) })).toBeUndefined();
});
