import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { exactJsonText } from "@/test/support/exact-json";
import { ExactNumber, isExactNumber, parseJson, stringifyJson } from "./json";

describe("JSON that keeps every digit", () => {
  it.each([
    "1234567890123456789",
    "-9223372036854775808",
    "9007199254740993",
    "9007199254740992",
    "1000000000000000000000",
    "0.10000000000000001",
    "12345678.123456789012",
    "1.234567890123456789E+30",
    "1e400",
    "1E-400",
    "4.9e-324",
  ])("keeps %s as written", (text) => {
    expect(isExactNumber(parseJson(text))).toBe(true);
    expect(stringifyJson(parseJson(`{"a": [ ${text} ]}`))).toBe(`{"a":[${text}]}`);
  });

  it.each([
    "9007199254740991",
    "0.30000000000000004",
    "10.50000000000000000",
    "5.0000000000000000",
    "1e21",
    "1.5E300",
    "0.000000000000000000001",
    "0e999",
  ])("reads %s as the plain number of that value", (text) => {
    expect(parseJson(text)).toBe(Number(text));
  });

  it("leaves digits in strings and keys alone", () => {
    const text = String.raw`{"x 1234567890123456789":"\":1234567890123456789,\\","n":1234567890123456789}`;
    const value = parseJson(text);
    expect(value["x 1234567890123456789"]).toBe('":1234567890123456789,\\');
    expect(stringifyJson(value)).toBe(text);
  });

  it("refuses what JSON.parse refuses, at the same position", () => {
    expect(() => parseJson('{"a":1,1234567890123456789:2}')).toThrow(/position 7/);
    expect(() => parseJson("[01234567890123456789]")).toThrow(SyntaxError);
  });

  it("takes no object for a number, and keeps a key named __proto__", () => {
    const text = '{"text":"1","__proto__":1234567890123456789,"toJSON":{"rawJSON":"1"}}';
    expect(stringifyJson(parseJson(text))).toBe(text);
  });

  it("reads a number at a depth where recursion would overflow", () => {
    let value = parseJson(`${"[".repeat(50_000)}1234567890123456789${"]".repeat(50_000)}`);
    while (Array.isArray(value)) value = value[0];
    expect(String(value)).toBe("1234567890123456789");
  });

  it("writes a bigint as a number, and indents", () => {
    expect(stringifyJson({ id: 2n ** 64n, at: new Date(0) }, 1)).toBe(
      '{\n "id": 18446744073709551616,\n "at": "1970-01-01T00:00:00.000Z"\n}',
    );
  });

  it("gives an id's digits wherever it becomes text, and adds up a decimal", () => {
    const id = new ExactNumber("1234567890123456789");
    expect([`${id}`, "/".concat(id), JSON.stringify(id), BigInt(id)]).toEqual([
      "1234567890123456789",
      "/1234567890123456789",
      '"1234567890123456789"',
      1234567890123456789n,
    ]);
    expect(new ExactNumber("0.50000000000000000001") + 1).toBe(1.5);
    const path = "/posts/";
    expect(path + id).toBe("/posts/1234567890123456789");
    expect(() => id + 1).toThrow(TypeError);
    expect([id + 1n, id / 1e18, new ExactNumber("999999999999999999") < id]).toEqual([
      1234567890123456790n,
      1.2345678901234567,
      true,
    ]);
    const doubles = parseJson("[2.5e16,0.10000000000000001]");
    expect([doubles[0] + 4, JSON.stringify(doubles)]).toEqual([
      25000000000000004,
      "[25000000000000000,0.1]",
    ]);
    expect(() => new ExactNumber('1,"admin":true')).toThrow(TypeError);
  });

  it("writes back any text that it has read", () => {
    fc.assert(
      fc.property(exactJsonText, (text) => {
        expect(stringifyJson(parseJson(text))).toBe(text);
      }),
      { seed: 11, numRuns: 500 },
    );
  });
});
