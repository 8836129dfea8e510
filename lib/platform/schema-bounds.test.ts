import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileSchema } from "./json-schema";
import { repairStrings } from "./repair-strings";
import { stepsLeft, withinSteps } from "./steps";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const many = (count, item) => Array.from({ length: count }, () => structuredClone(item));

function counted(work) {
  return withinSteps(1e9, () => ({ result: work(), steps: 1e9 - stepsLeft() }));
}

describe("a filter that refers to itself", () => {
  const group = (op, self) => ({
    type: "object",
    required: ["op", "of"],
    properties: { of: { type: "array", items: self }, op: { const: op } },
  });
  const leaf = { type: "object", required: ["n"], properties: { n: { type: "number" } } };
  const branches = (self) => [group("and", self), group("or", self), leaf];
  const defined = (of) => ({ $ref: "#/$defs/f", $defs: { f: of({ $ref: "#/$defs/f" }) } });
  const nested = (levels, last) => (levels ? { op: "or", of: [nested(levels - 1, last)] } : last);

  describe.each([
    ["anyOf", defined((self) => ({ anyOf: branches(self) }))],
    ["oneOf", defined((self) => ({ oneOf: branches(self) }))],
    ["the root", { anyOf: branches({ $ref: "#" }) }],
    ["draft-07", { $schema: DRAFT_07, anyOf: branches({ $ref: "#" }) }],
    ["$dynamicRef", { $dynamicAnchor: "f", anyOf: branches({ $dynamicRef: "#f" }) }],
    ["unevaluated", defined((self) => ({ anyOf: branches(self), unevaluatedProperties: false }))],
    [
      "if, not and allOf",
      defined((self) => ({
        if: { required: ["of"] },
        else: leaf,
        allOf: [{ not: group("xor", self) }, ...many(2, { properties: { of: { items: self } } })],
      })),
    ],
  ])("through %s", (_, schema) => {
    const validate = compileSchema(schema);

    test("passes, in steps that grow as its depth does", () => {
      const [half, whole] = [15, 30].map((n) => counted(() => validate(nested(n, { n: 1 }))));
      expect(whole.result).toEqual([]);
      expect(whole.steps).toBeLessThan(half.steps * 4);
    });

    test("has the mistake at its bottom named", () => {
      const { result, steps } = counted(() => validate(nested(30, { n: true })));
      expect(result).toContainEqual({ path: `${"/of/0".repeat(30)}/n`, reason: "must be number" });
      expect(steps).toBeLessThan(20_000);
    });
  });

  test("is repaired at its bottom in as few", () => {
    const schema = defined((self) => ({ anyOf: branches(self) }));
    const { result, steps } = counted(() => repairStrings(schema, nested(30, { n: "1" })));
    expect(result.value).toEqual(nested(30, { n: 1 }));
    expect(steps).toBeLessThan(20_000);
  });
});

describe("a flood of mistakes", () => {
  const zeros = many(10_000, 0);
  const keyed = Object.fromEntries(zeros.map((zero, at) => [`k${at}`, zero]));
  const text = { type: "string" };

  test.each([
    [{ items: text }, zeros],
    [{ items: { anyOf: [text, { $ref: "#/$defs/list" }] } }, zeros],
    [{ items: { items: text } }, many(100, many(100, 0))],
    [{ unevaluatedItems: text }, zeros],
    [{ contains: { $ref: "#/$defs/list" } }, zeros],
    [{ additionalProperties: false }, keyed],
    [{ unevaluatedProperties: false }, keyed],
    [{ patternProperties: { "^k": text } }, keyed],
    [{ propertyNames: { maxLength: 1 } }, keyed],
  ])("against %j gives a few problems", (schema, value) => {
    const $defs = { list: { type: "array", items: { $ref: "#/$defs/list" } } };
    const { length } = compileSchema({ ...schema, $defs })(value);
    expect(length).toBeGreaterThan(0);
    expect(length).toBeLessThan(100);
  });

  test("in one alternative does not keep another from passing", () => {
    expect(compileSchema({ anyOf: [{ items: text }, { items: { const: 0 } }] })(zeros)).toEqual([]);
    expect(compileSchema({ contains: text })([...zeros, "last"])).toEqual([]);
  });
});

describe("past the limit on steps", () => {
  test.each([
    [{ items: { anyOf: [{}, ...many(999, { type: "null" })] } }, many(10_000, 0)],
    [{ not: { items: { anyOf: [{}, ...many(999, { type: "null" })] } } }, many(10_000, 0)],
    [{ pattern: "[a-z]{1,500}@" }, "a".repeat(1_000_000)],
  ])("a value is refused, and the next is checked afresh (%#)", (schema, value) => {
    const validate = compileSchema({ $schema: DRAFT_07, properties: { value: schema } });
    expect(validate({ value })).toEqual([
      { path: "/", reason: expect.stringContaining("limit of 20,000,000 steps") },
    ]);
    expect(validate({})).toEqual([]);
  });

  test("nothing is repaired", () => {
    const schema = { properties: { a: { items: { type: "number", required: many(5000, "n") } } } };
    expect(repairStrings(schema, { a: many(5000, "1") })).toBeUndefined();
    expect(repairStrings(schema, { a: ["1"] }).value).toEqual({ a: [1] });
  });
});

describe("the verdict is plain Ajv's", () => {
  const key = fc.constantFrom("a", "b", "c");
  const scalar = fc.constantFrom(0, 1, 2.5, "", "a", "ab", true, null);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      scalar,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value")),
      // Long enough for a flood of errors, and for an outcome to be kept.
      fc.tuple(scalar, tie("value")).map(([item, last]) => [...many(210, item), last]),
    ),
  }));

  /** A reference stands only where a part of the value is checked, so that no check is endless. */
  function schemas(isModern) {
    const reference = fc.constantFrom("#", "#/$defs/x", "#/$defs/y").map(($ref) => ({ $ref }));
    const one = (name, of) => of.map((inner) => ({ [name]: inner }));
    const plain = fc.constantFrom(
      ...["number", "string", "array", "object"].map((type) => ({ type })),
      ...[{}, { required: ["a"] }, { enum: [0, "a", [], { a: 1 }] }, { const: 1 }, { minimum: 1 }],
      ...[{ uniqueItems: true }, { maxProperties: 1 }, { minLength: 1 }, { pattern: "b$" }],
    );
    return fc.letrec((tie) => {
      const part = fc.oneof(reference, tie("schema"), fc.constant(false));
      const list = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
      const overParts = ["items", "contains", "additionalProperties", "propertyNames"];
      const modern = isModern ? ["unevaluatedProperties", "unevaluatedItems"] : [];
      const applicator = fc.oneof(
        ...[...overParts, ...modern].map((name) => one(name, part)),
        ...["properties", "patternProperties"].map((name) => one(name, fc.dictionary(key, part))),
        ...["anyOf", "oneOf", "allOf"].map((name) => one(name, list)),
        one(isModern ? "prefixItems" : "items", fc.array(part, { minLength: 1, maxLength: 2 })),
        one("not", tie("schema")),
        fc.record({ if: tie("schema"), else: tie("schema") }),
      );
      const mixed = fc.tuple(applicator, fc.oneof(plain, applicator));
      return {
        schema: fc.oneof(
          { maxDepth: 2 },
          plain,
          mixed.map(([a, b]) => ({ ...a, ...b })),
        ),
      };
    }).schema;
  }

  test.each([
    ["2020-12", Ajv2020, "https://json-schema.org/draft/2020-12/schema"],
    ["draft-07", Ajv, DRAFT_07],
  ])("in %s", (_, Dialect, $schema) => {
    const schema = schemas(Dialect === Ajv2020);
    const options = { strict: false, allErrors: true, meta: false, validateSchema: false };
    const values = fc.sample(value, { seed: 1, numRuns: 25 }).map((one) => JSON.stringify(one));
    const seen = new Set();
    fc.assert(
      fc.property(schema, schema, schema, (root, x, y) => {
        const whole = { ...root, $defs: { x, y } };
        const plain = new Dialect({ ...options, code: { optimize: false } }).compile(whole);
        const validate = compileSchema({ $schema, ...whole });
        for (const text of values) {
          const isValid = plain(JSON.parse(text));
          expect(validate(JSON.parse(text)).length === 0, text).toBe(isValid);
          seen.add(isValid);
        }
      }),
      {
        seed: 7,
        numRuns: 150,
      },
    );
    expect(seen.size).toBe(2);
  });
});
