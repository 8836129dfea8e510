import fc from "fast-check";
import { expect, test } from "vitest";
import { isContainer, parseJson, stringifyJson } from "@/lib/platform/json";
import { jsonBytes } from "@/lib/platform/json-size";
import { exactJsonText } from "@/test/support/exact-json";
import { runFitJob } from "./fit-job";
import { bytesSent, pack } from "./packed";
import { MAX_SELECT_STEPS } from "./view";

const reader = { resultId: "res_1", isListed: true };
const text = (value) => ({
  type: "text",
  text: typeof value === "string" ? value : stringifyJson(value),
});
const fit = (result, more = {}) =>
  runFitJob({ result: pack(result), reader, keepsWhole: false, ...more }, MAX_SELECT_STEPS);
const read = ({ kept }, more = {}) =>
  runFitJob({ compressed: kept.compressed, reader, offset: 0, ...more }, MAX_SELECT_STEPS);
const offsetIn = ({ note }) => Number(/"offset":(\d+)/.exec(note)[1]);

function pagesOf(fitted, more, offset = 0) {
  const page = read(fitted, { ...more, offset });
  if (page.nextOffset === undefined) return [page];
  expect(page.nextOffset).toBeGreaterThan(offset);
  return [page, ...pagesOf(fitted, more, page.nextOffset)];
}

/** Every character and other scalar in order, each with the keys that lead to it. */
function leavesOf(value, keys = "") {
  if (typeof value === "string" && value) return [...value].map((one) => `${keys} ${one}`);
  if (!isContainer(value) || Object.keys(value).length === 0)
    return [`${keys}=${stringifyJson(value)}`];
  const isList = Array.isArray(value);
  return Object.entries(value).flatMap(([key, one]) =>
    leavesOf(one, `${keys}/${isList ? "" : key}`),
  );
}

const rows = Array.from({ length: 200 }, (_, id) => ({ id, name: `row ${id}` }));

test("a list keeps its first items, the keys around it, and says how many are left out", () => {
  const fitted = fit({ content: [text({ ok: true, data: rows, next: "c2" })] }, { maxTokens: 200 });
  const { data, ...around } = JSON.parse(fitted.content[0]);
  expect(around).toEqual({ ok: true, next: "c2" });
  expect(data).toEqual(rows.slice(0, data.length));
  expect(data.length).toBeGreaterThan(10);
  expect(fitted.note).toContain(`${200 - data.length} of 200 items of data.`);
  expect(offsetIn(fitted)).toBe(data.length);
  expect(JSON.parse(read(fitted, { offset: 199 }).content[0])).toEqual({
    data: [rows[199]],
    next: "c2",
  });
  expect(read(fitted, { select: "data[-1].name" }).content).toEqual(['"row 199"']);
});

test.each([
  ["lines", "a line of the log\n".repeat(200), /\n$/],
  ["words", "word ".repeat(800), / $/],
  ["characters", "👩‍👩‍👧".repeat(400), /^(👩‍👩‍👧)+$/u],
])("text is cut between %s, and its pages join up", (_, whole, ending) => {
  const fitted = fit({ content: [text(whole)] }, { maxTokens: 150 });
  expect(fitted.content[0]).toMatch(ending);
  const rest = pagesOf(fitted, { maxTokens: 150 }, offsetIn(fitted)).map(
    ({ content }) => content[0],
  );
  expect([fitted.content[0], ...rest].join("")).toBe(whole);
});

test("any JSON is shortened within its budget, and its pages have every value once", () => {
  const long = fc
    .tuple(fc.string({ unit: "grapheme" }), fc.nat(60))
    .map(([text, times]) => text.repeat(times));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(exactJsonText.map(parseJson), long),
      fc.array(tie("value"), { maxLength: 5 }),
      fc.dictionary(fc.string({ maxLength: 8 }), tie("value"), { maxKeys: 5 }),
    ),
  }));
  let shortened = 0;
  const holds = fc.property(
    fc.array(value),
    fc.integer({ min: 250, max: 600 }),
    (json, maxTokens) => {
      expect(jsonBytes(json)).toBe(Buffer.byteLength(stringifyJson(json)));
      const fitted = fit({ content: [text(json)] }, { maxTokens });
      expect(bytesSent(fitted)).toBeLessThanOrEqual(maxTokens * 3);
      if (!fitted.totalTokens) return void expect(fitted.content).toEqual([stringifyJson(json)]);
      shortened++;
      const pages = pagesOf(fitted, { maxTokens });
      for (const page of pages) expect(bytesSent(page)).toBeLessThanOrEqual(maxTokens * 3);
      const leavesIn = (some) => some.flatMap(({ content }) => leavesOf(parseJson(content[0])));
      const all = leavesOf(json);
      expect(leavesIn(pages).join("\n")).toBe(all.join("\n"));
      // What comes before the note's offset was in the first view.
      const seen = all.length - leavesIn(pagesOf(fitted, { maxTokens }, offsetIn(fitted))).length;
      expect(leavesIn([fitted]).slice(0, seen).join("\n")).toBe(all.slice(0, seen).join("\n"));
    },
  );
  fc.assert(holds, { seed: 16, numRuns: 40 });
  expect(shortened).toBeGreaterThan(10);
});

test.each([
  ["whole", [text({ a: 1 })], { a: 1 }, ['{"a":1}']],
  ["with white space", [text('{ "a": 1 }')], { a: 1 }, ['{ "a": 1 }']],
  ["less its wrapper", [text([1, 2])], { result: [1, 2] }, ['{"result":[1,2]}']],
  [
    "item by item",
    [text({ a: 1 }), text("b")],
    { result: [{ a: 1 }, "b"] },
    ['{"result":[{"a":1},"b"]}'],
  ],
  ["as plain text", [text("a\nb")], { content: "a\nb" }, ["a\nb"]],
  ["as JSON in a text", [text([1])], { content: "[1]" }, ["[1]"]],
  ["block for block", [text("a")], { content: [text("a")] }, ["a"]],
  ["not at all", [text("Found it.")], { a: 1 }, ['{"a":1}', "Found it."]],
])(
  "structured content that the text repeats %s is sent once",
  (_, content, structuredContent, sent) => {
    expect(fit({ content, structuredContent }, { maxTokens: 100 }).content).toEqual(sent);
  },
);

test("an image that does not fit is left out whole, and read whole", () => {
  const image = { type: "image", mimeType: "image/png", data: "A".repeat(40_000) };
  const result = { content: [image, text("A chart")] };
  expect(fit(result, { maxTokens: 2000 }).totalTokens).toBeUndefined();
  const fitted = fit(result, { maxTokens: 200 });
  expect(fitted.content).toEqual(["A chart"]);
  expect(fitted.note).toContain("Left out: 1 image.");
  const pages = pagesOf(fitted, { maxTokens: 200 }, offsetIn(fitted));
  expect(pages.map(({ content }) => content[0])).toEqual(pack(result).content);
});

test.each([
  ["[].name", "data is a list of 2, the first an object with id, name"],
  ["data[].{n: nmae}", 'no key nmae in an object with id, name. Did you mean "name"?'],
  ['data[?name == "row 1"]', "Text goes in single quotes"],
])("the select %s is told why it missed, and loses nothing", (select, told) => {
  const result = { content: [text({ ok: true, data: rows.slice(0, 2) })] };
  const missed = fit(result, { select });
  expect(missed.note).toContain(told);
  expect(read(missed).content).toEqual([result.content[0].text]);
  expect(read(missed, { select: "sum(data)" }).field).toBe("select");
  expect(fit(result, { select: "data[?id > `5`]" })).toMatchObject({ content: ["[]"], note: "" });
});

test("a select that cannot be applied leaves the result as it is", () => {
  const failed = fit({ content: [text(["a"])] }, { select: "sum(@)" });
  expect(failed).toMatchObject({
    content: ['["a"]'],
    note: expect.stringMatching(/^select was not applied/),
  });
  expect(fit({ content: [text("Done")] }, { select: "a" }).note).toContain("not JSON");
});

test("a projection keeps a remark beside the JSON, and announces more than that", () => {
  const beside = (remark) =>
    fit({ content: [text([{ id: 1 }]), text(remark)] }, { select: "[].id" });
  expect(beside("Use cursor abc.").content).toEqual(["[1]", "Use cursor abc."]);
  const long = beside("word ".repeat(100));
  expect([long.content, long.note]).toEqual([
    ["[1]"],
    expect.stringContaining("other blocks were left out"),
  ]);
  expect(read(long).content).toHaveLength(2);
});
