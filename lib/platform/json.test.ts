import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, mapExact, parseJson } from "./json";

test("the canonical form is the reference implementation's, on which stored digests rest", () => {
  const odd = fc.constantFrom(undefined, new Date(0), -0, 1e21, "\u2028\0😀");
  const key = fc.oneof(fc.string({ unit: "grapheme" }), fc.nat(20).map(String));
  const values = fc.anything({ key, values: [odd, fc.jsonValue({ stringUnit: "grapheme" })] });
  fc.assert(
    fc.property(values, (value) => {
      expect(canonicalJson(value)).toBe(canonicalize(value) ?? "null");
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.each([[Number.NaN], [["\ud800"]], [{ "\ud800": 1 }]])("%j has no canonical form", (value) => {
  expect(() => canonicalJson(value)).toThrow();
});

test("mapping exact numbers copies only what holds one, and keeps a key named __proto__", () => {
  const value = parseJson('{"plain":[1],"__proto__":[2,12345678901234567891]}');
  const mapped = mapExact(value, String);
  expect(JSON.stringify(mapped)).toBe('{"plain":[1],"__proto__":[2,"12345678901234567891"]}');
  expect(mapped.plain).toBe(value.plain);
});
