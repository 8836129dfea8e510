import fc from "fast-check";
import { expect, test } from "vitest";
import { isContainer, parseJson, stringifyJson } from "@/lib/platform/json";
import { jsonBytes } from "@/lib/platform/json-size";
import { exactJsonText } from "@/test/support/exact-json";
import { MAX_SELECT_STEPS, runFitJob } from "./fit-job";
import { bytesOf, pack } from "./packed";

const reader = { resultId: "res_1", isListed: true };
const text = (value) => ({
  type: "text",
  text: typeof value === "string" ? value : stringifyJson(value),
});
const fit = (result, more = {}) =>
  runFitJob({ result: pack(result), reader, keepsWhole: false, ...more }, MAX_SELECT_STEPS);
const read = ({ kept }, more = {}) =>
  runFitJob({ compressed: kept.compressed, reader, offset: 0, ...more }, MAX_SELECT_STEPS);
const offsetIn = ({ content }) => Number(/"offset":(\d+)/.exec(content.at(-1))[1]);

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
  expect(fitted.content[1]).toContain(`${200 - data.length} of 200 items of data.`);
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
      expect(bytesOf(fitted.content)).toBeLessThanOrEqual(maxTokens * 3);
      if (!fitted.totalTokens) return void expect(fitted.content).toEqual([stringifyJson(json)]);
      shortened++;
      const pages = pagesOf(fitted, { maxTokens });
      for (const page of pages) expect(bytesOf(page.content)).toBeLessThanOrEqual(maxTokens * 3);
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
  expect(fitted.content).toEqual(["A chart", expect.stringContaining("1 of 2 blocks")]);
  const pages = pagesOf(fitted, { maxTokens: 200 }, offsetIn(fitted));
  expect(pages.map(({ content }) => content[0])).toEqual(pack(result).content);
});

test("a select that misses or fails says so, and loses nothing", () => {
  const result = { content: [text({ ok: true, data: rows.slice(0, 2) })] };
  const missed = fit(result, { select: "[].name" });
  expect(missed.content).toEqual(["null", expect.stringContaining("an object with ok, data[]")]);
  expect(read(missed).content).toEqual([result.content[0].text]);
  const failed = fit(result, { select: "sum(data)" });
  expect(failed.content).toEqual([
    result.content[0].text,
    expect.stringMatching(/^select was not applied/),
  ]);
  expect(fit({ content: [text("Done")] }, { select: "a" }).content[1]).toContain("not JSON");
  expect(read(missed, { select: "sum(data)" }).refusal.field).toBe("select");
});
