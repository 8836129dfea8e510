import { expect, it } from "vitest";
import { compileSchema } from "./json-schema";

const admits = (pattern) => (text) => compileSchema({ pattern })(text).length === 0;

it.each([
  [String.raw`\A[a-z]+\Z`, ["abc"], ["AabcZ", "abc1"]],
  [String.raw`\A(?!x)[a-z]+\z`, ["abc"], ["xbc"]],
  [String.raw`^\\A\\Z$`, ["\\A\\Z"], [""]],
  [String.raw`\A[[:alpha:]]\Q\Z.\E\Z`, ["a\\Z."], ["1\\Z."]],
  [String.raw`^(?!x)\p{L}+$`, ["é"], ["x"]],
  [String.raw`^[^[\]]+$`, ["a"], ["["]],
])("enforces %s as its author meant it", (pattern, valid, invalid) => {
  expect([...valid, ...invalid].filter(admits(pattern))).toEqual(valid);
});

it.each([
  [String.raw`^\h+$`, "ff"],
  [String.raw`^[\h-]+$`, "f-f"],
  [String.raw`^\p{Alnum}+$`, "a1"],
  [String.raw`^(?!x)[\p{L}\_]+$`, "é_"],
  ["^(?!x)[[:alpha:]]+$", "abc"],
  ["^[a-z&&[^b]]+$", "ac"],
  ["^[a-z-[aeiou]]+$", "bc"],
  ["^a{,3}$", "aa"],
  [String.raw`^(?<q>.)\k<q>$`, "aa"],
])("leaves %s to the backend", (pattern, valid) => {
  expect(admits(pattern)(valid)).toBe(true);
});
