import { describe, expect, it } from "vitest";
import { outcomeAnswer } from "./answer";
import { anthropicTools } from "./anthropic";
import { parseJson } from "./json";

const text = (said) => ({ type: "text", text: said });
const answered = (result, http) => ({ status: "ok", callId: "call", result, http });

describe("the note after the body", () => {
  const noteOf = (headers, status = 200) =>
    outcomeAnswer(answered({ content: [text("[]")] }, { status, headers })).note;

  it.each([
    [
      { link: '</a?p=1>; rel="prev", </a?ids=1,2&p=3>; rel="next"', "x-total-count": "50" },
      "next: /a?ids=1,2&p=3 | x-total-count: 50",
    ],
    [{ link: '</b>; title="a, b"; REL=Next' }, "next: /b"],
    [{ link: '</b>; rel="last next"' }, "next: /b"],
    [{ "x-next-page": "2" }, "x-next-page: 2"],
    [{ "x-ms-continuation": "abc" }, "x-ms-continuation: abc"],
    [{ "x-hasmore": "true" }, "x-hasmore: true"],
    [{ "x-page": "1", "x-total-pages": "2" }, "x-page: 1 | x-total-pages: 2"],
    [{ "x-page": "1", "x-per-page": "30", "x-total-count": "50" }, "x-page: 1 | x-total-count: 50"],
    [{ "content-range": "items 0-24/100" }, "content-range: items 0-24/100"],
  ])("tells of more pages for %j", (headers, signs) => {
    expect(noteOf(headers)).toBe(`There are more pages. ${signs}`);
  });

  it.each([
    { link: '</a?next=1>; rel="prev", </a>; rel="first"', "x-total-count": "50" },
    { link: '</a>; title="; rel=next"; rel="next-archive"' },
    { link: '</a>; rel="next"; results="false"' },
    { "x-next-page": "", "x-page": "2", "x-total-pages": "2" },
    { "x-page": "2", "x-per-page": "30", "x-total-count": "50" },
    { "x-has-next-page": "false" },
    { "content-range": "75-99/100", etag: '"a"' },
  ])("is left out for %j", (headers) => {
    expect(noteOf(headers)).toBeUndefined();
  });

  it("is a block of its own for Anthropic, and names a Location", async () => {
    const http = { status: 201, headers: { location: "/orders/7" } };
    const run = { tools: [], call: async () => answered({ content: [text("{}")] }, http) };
    const content = [{ type: "tool_use", id: "use", name: "any", input: {} }];
    expect((await anthropicTools(run).answer({ content }))[0].content).toEqual([
      text("{}"),
      text("The answer was HTTP 201. location: /orders/7"),
    ]);
  });
});

it.each([
  [["Found 1."], '{"id":1234567890123456789}', 'Found 1.\n{"id":1234567890123456789}'],
  [['{ "b": 2, "a": 1 }'], '{"a":1,"b":2}', '{ "b": 2, "a": 1 }'],
  [["sunny"], '{"result":"sunny"}', "sunny"],
  [["1", "2"], '{"result":[1,2]}', "1\n2"],
  [["\n"], '{"a":1}', '{"a":1}'],
  [[], "[]", "[]"],
  [[""], "null", '{"status":"ok"}'],
  [["cut \ud83d"], "null", "cut \\ud83d"],
])("the texts %j with the structure %s are told as %j", (texts, structure, told) => {
  const result = { content: texts.map(text), structuredContent: parseJson(structure) };
  expect(outcomeAnswer(answered(result)).text).toBe(told);
});
