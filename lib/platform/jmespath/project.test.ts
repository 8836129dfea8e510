import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "../json";
import { OVERRUN, withinSteps } from "../steps";
import { selectSchema } from "./compile";
import { project } from "./project";

const ROWS = parseJson(`[
  {"id":1234567890123456789,"n":10,"at":"2026-02-01","tags":["a"],"expref":true},
  {"id":1234567890123456788,"n":9,"at":"2026-03-01","tags":[]},
  {"id":7,"n":0.1,"at":"2025-12-31","tags":["a","b"]}]`);

test.each([
  ["[].id", "[1234567890123456789,1234567890123456788,7]"],
  ["[?id == `1234567890123456788`].n", "[9]"],
  ["[?id != `1234567890123456788`].n", "[10,0.1]"],
  ["[?id > `1234567890123456788`].n", "[10]"],
  ["[?contains(`[1234567890123456789]`, id)].n", "[10]"],
  ["[?id == to_number('1234567890123456789')].n", "[10]"],
  ["[?id == '1234567890123456789']", "[]"],
  ["sort([].id)", "[7,1234567890123456788,1234567890123456789]"],
  ["sort([].n)", "[0.1,9,10]"],
  ["sort_by(@, &id)[].n", "[0.1,9,10]"],
  ["max_by(@, &at).n", "9"],
  ["[min([].id), max([].id)]", "[7,1234567890123456789]"],
  ["sum([].id)", "2469135780246913584"],
  ["avg(`[1e-30, 3e-30]`)", "2e-30"],
  ["sum(`[0.1, 0.2]`)", "0.3"],
  ["[avg(`[1, 2]`), ceil(`-1.5`), floor(`-1.5`), abs(`-2`)]", "[1.5,-1,-2,2]"],
  ["[0].[type(id), to_string(id), id.text, id.*]", '["number","1234567890123456789",null,null]'],
  ["[?at >= '2026'].n", "[10,9]"],
  ["[?at == `2025-12-31x` || at == `open`]", "[]"],
  ["[0].[constructor, length(keys(@))]", "[null,5]"],
  ["map(&length(tags), @)", "[1,0,2]"],
  ["[].tags[] | join(', ', @)", '"a, a, b"'],
  ["[2].{id: id, first: tags[0]}", '{"id":7,"first":"a"}'],
])("%s is %s", (select, expected) => {
  expect(stringifyJson(project(select, ROWS).value)).toBe(expected);
});

test.each([
  ["[].{name", "is not JMESPath: it ends too soon"],
  ["[?state == 'open]", "a quote is not closed"],
  ["[].created-at", "double quotes"],
  ["count(@)", "no function count()"],
  ["length(a, b)", "length() takes 1 argument"],
  ["pad_left(a, `999999999`)", "no function pad_left()"],
  ["let $a = @ in $a", "no variables"],
  ["[&a]", "& belongs in"],
  ["[::0]", "step cannot be 0"],
])("%s is refused before it is used", (select, reason) => {
  expect(selectSchema.safeParse(select).error?.issues[0].message).toContain(reason);
});

test("an expression that doubles its value is stopped, however it would use it", () => {
  const doubled = Array(60).fill("[@, @]").join(" | ");
  const within = (select) => withinSteps(100_000, () => project(select, ROWS));
  expect(() => within(doubled)).toThrow("times the size of the result");
  for (const use of ["to_string(@)", "@ == @", "contains(@, @)", "[]".repeat(60)]) {
    expect(within(`${doubled} | ${use}`)).toBe(OVERRUN);
  }
});

test("work on a long text or a wide object is counted each time", () => {
  const wide = Object.fromEntries(Array.from({ length: 12_000 }, (_, at) => [`k${at}`, at]));
  const value = { wide, text: "x".repeat(200_000), items: Array(3000).fill(0) };
  const within = (select) => withinSteps(100_000, () => project(select, value));
  for (const test of ["$.wide", "!$.wide", "$.wide && @", "$.wide == $.wide", "$.text == $.text"]) {
    expect(within(`items[?${test}] | length(@)`)).toBe(OVERRUN);
  }
  expect(() => within("items[].[$.text]")).toThrow("times the size of the result");
});

test("a key that nothing has is told from one that is null or only sometimes there", () => {
  const missingIn = (select) => project(select, [{ a: null, b: 1 }, { a: null }]).missing;
  expect(missingIn("[].[a, b, a.c]")).toBeUndefined();
  expect(missingIn("[].{n: nmae}")).toEqual({ key: "nmae", within: { a: null, b: 1 } });
});
