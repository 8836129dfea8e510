import { expect, test } from "vitest";
import { type JsonObject, parseJson } from "@/lib/client/json";
import { codeOf, leavesOf, MARKED } from "./argument-text";

test("every value is shown exactly, under a path that no other has", () => {
  const sent = '{"id":12345678901234567890,"a.b":"1","a":{"b":1,"c":[null,{}],"d":[]},"":" x\\n"}';
  expect(leavesOf(parseJson(sent) as JsonObject).map(Object.values)).toEqual([
    ["id", "12345678901234567890"],
    ['["a.b"]', '"1"'],
    ["a.b", "1"],
    ["a.c[0]", "null"],
    ["a.c[1]", "{}"],
    ["a.d", "[]"],
    ['[""]', '" x\n"'],
  ]);
});

test("characters that cannot be seen are found, and letters of any script are not", () => {
  const parts = "é 日本\nשלום😀\u202e\u200b\u00a0\r\u3164\u{e0041}\ud800".split(MARKED);
  expect(parts.filter((_, at) => at % 2).map(codeOf)).toEqual(
    ["202E", "200B", "00A0", "000D", "3164", "E0041", "D800"].map((code) => `U+${code}`),
  );
});
