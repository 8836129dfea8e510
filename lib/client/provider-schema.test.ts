import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson } from "./json";
import { toProviderSchema } from "./provider-schema";

const text = { type: "string" };
const count = { type: "integer" };
const ajv = new Ajv2020({ strict: false });
const allows = (schema) => {
  const validate = ajv.compile(schema);
  return (value) => validate(value);
};

describe("toProviderSchema", () => {
  it.each([
    [
      "leaves a plain schema as it is, but for its dialect",
      { $schema: "x", type: "object", properties: { a: text }, additionalProperties: false },
      { properties: { a: text }, additionalProperties: false },
    ],
    [
      "keeps a root closed that its logic is taken from",
      { properties: { a: text }, anyOf: [{ required: ["a"] }], additionalProperties: false },
      { properties: { a: text }, required: ["a"], additionalProperties: false },
    ],
    ["gives an empty schema a type and properties", {}, { properties: {} }],
    [
      "requires what any part of an allOf requires",
      {
        allOf: [
          { properties: { a: text }, required: ["a"] },
          { properties: { b: count }, required: ["b"] },
        ],
      },
      { properties: { a: text, b: count }, required: ["a", "b"] },
    ],
    [
      "requires only what every branch of a oneOf requires",
      {
        oneOf: [
          { properties: { kind: { const: "a" }, a: text }, required: ["kind", "a"] },
          { properties: { kind: { const: "b" }, b: count }, required: ["kind", "b"] },
        ],
      },
      {
        properties: { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, a: text, b: count },
        required: ["kind"],
      },
    ],
    [
      "follows a reference at the root, even a circular one",
      {
        $ref: "#/$defs/a",
        $defs: { a: { allOf: [{ $ref: "#/$defs/a" }], properties: { a: text } } },
      },
      { properties: { a: text }, required: [], $defs: expect.anything() },
    ],
    [
      "drops the root's id, and keeps references by it working",
      { $id: "urn:a", properties: { a: text, b: { $ref: "urn:a#/properties/a" } } },
      { properties: { a: text, b: { $ref: "#/properties/a" } } },
    ],
    [
      "turns a draft-07 tuple into prefixItems, and gives every array items",
      {
        properties: {
          pair: { type: "array", items: [text, count] },
          any: { type: ["array", "null"] },
        },
      },
      {
        properties: {
          pair: { type: "array", prefixItems: [text, count], items: {} },
          any: { type: ["array", "null"], items: {} },
        },
      },
    ],
    [
      "does not mistake data or a property's name for a keyword",
      { properties: { items: { default: { type: "array" } }, anyOf: text } },
      { properties: { items: { default: { type: "array" } }, anyOf: text } },
    ],
  ])("%s", (_name, given, expected) => {
    expect(toProviderSchema(given).schema).toEqual({ type: "object", ...expected });
  });

  it("renames unsafe arguments without a clash, and names them back", () => {
    const long = "x".repeat(70);
    const properties = { $top: count, _top: text, "page[size]": count, [long]: text };
    const { schema, restore } = toProviderSchema({ properties, required: ["$top"] });
    expect(Object.keys(schema.properties)).toEqual([
      "_top_2",
      "_top",
      "page_size_",
      "x".repeat(58),
    ]);
    expect(schema.required).toEqual(["_top_2"]);
    expect(restore({ _top_2: 1, _top: "a", page_size_: 2 })).toEqual({
      $top: 1,
      _top: "a",
      "page[size]": 2,
    });
  });

  describe("with unsafe names below the root", () => {
    const filter = {
      type: "object",
      properties: { $eq: count, $and: { type: "array", items: { $ref: "#/$defs/filter" } } },
      dependentRequired: { $and: ["$eq"] },
    };
    const { schema, restore } = toProviderSchema({
      properties: {
        where: { anyOf: [{ $ref: "#/$defs/filter" }, { type: "null" }] },
        byName: { additionalProperties: { $ref: "#/$defs/filter" } },
        pair: { items: [{}, { $ref: "#/$defs/filter" }] },
        either: { anyOf: [{ $ref: "#/$defs/filter" }, text] },
        anchored: { $ref: "#named" },
        free: { type: "object" },
        名前: text,
      },
      $defs: { filter, named: { $anchor: "named", properties: { $eq: count } } },
    });

    it("renames them, and keeps a name that its alias does not show", () => {
      expect(Object.keys(schema.$defs.filter.properties)).toEqual(["_eq", "_and"]);
      expect(schema.$defs.filter.dependentRequired).toEqual({ _and: ["_eq"] });
      expect(schema.properties.__).toEqual({ title: "名前", ...text });
    });

    it.each([
      [
        { where: { _and: [{ _eq: 1 }, { $eq: 2 }] } },
        { where: { $and: [{ $eq: 1 }, { $eq: 2 }] } },
      ],
      [{ byName: { _eq: { _eq: 1 } } }, { byName: { _eq: { $eq: 1 } } }],
      [{ pair: [{ _eq: 1 }, { _eq: 2 }] }, { pair: [{ _eq: 1 }, { $eq: 2 }] }],
      [{ anchored: { _eq: 1 } }, { anchored: { $eq: 1 } }],
      [{ where: { _eq: 1, $eq: 1 } }, { where: { $eq: 1 } }],
      [{ where: '{"_and": [{"_eq": 1}]}' }, { where: '{"$and":[{"$eq":1}]}' }],
    ])("names %j back", (written, real) => {
      expect(restore(written)).toEqual(real);
    });

    it.each([
      { free: { _eq: 1 }, _eq: 1 },
      { either: '{"_eq": 1}' },
      { where: '{"$eq": 1}' },
      { where: '{"_eq": ' },
    ])("leaves %j as it is", (written) => {
      expect(restore(written)).toEqual(written);
    });

    it("lets neither spelling override the other", () => {
      expect(() => restore({ where: { _eq: 1, $eq: 2 } })).toThrow("/where/$eq");
      expect(() => restore({ where: { $eq: null, _eq: 2 } })).toThrow("/where/$eq");
    });
  });

  it.each([
    ["^[a-z\\-_]+(?:\\.\\d{1,3})*\\/?$", true],
    ["^\\\\p\\:\\u00e9[\\[\\]]$", true],
    ["^\\p{L}+$", false],
    ["[^\\P{Lu}]", false],
    ["^(?!-)\\w+$", false],
    ["(?<year>\\d+)", false],
    ["(?i)abc", false],
    ["(a)\\1", false],
    ["\\A[a-z]+\\z", false],
    ["\\u{1F600}", false],
    ["[[:alpha:]]", false],
    ["[^]", false],
    ["[\\w-.]", false],
    ["a++", false],
  ])("keeps the pattern %s: %s", (pattern, kept) => {
    const { schema } = toProviderSchema({ properties: { pattern: { ...text, pattern } } });
    expect(schema.properties.pattern).toEqual(kept ? { ...text, pattern } : text);
  });

  it("allows no less for a pattern that it drops", () => {
    const upper = { pattern: "^\\p{Lu}" };
    const { schema } = toProviderSchema({
      properties: {
        a: { not: upper },
        b: { oneOf: [upper, { pattern: "^\\p{Ll}" }] },
        c: { patternProperties: { [upper.pattern]: count }, additionalProperties: false },
      },
    });
    expect(JSON.stringify(schema)).not.toContain("p{");
    expect(allows(schema)({ a: "x", b: "x", c: { X: 1 } })).toBe(true);
  });

  it("offers no long number rounded, but for a bound, which must be a number", () => {
    const given = parseJson(`{"properties":{
      "a":{"type":"integer","minimum":-9223372036854775808,"maximum":1e999,"default":9007199254740993},
      "b":{"type":"integer","enum":[1,9007199254740993]},
      "c":{"type":"integer","const":9007199254740993}}}`);
    const { schema } = toProviderSchema(given);
    expect(schema.properties).toEqual({
      a: { type: "integer", minimum: -(2 ** 63), default: "9007199254740993" },
      b: { type: ["integer", "string"], enum: [1, "9007199254740993"] },
      c: { type: "string", const: "9007199254740993" },
    });
  });

  it.each([{}, { allOf: [{}] }])("keeps references into a root with %j working", (more) => {
    const { schema } = toProviderSchema({
      properties: { $from: count, to: { $ref: "#/properties/%24from" }, next: { $ref: "#" } },
      ...more,
    });
    const isValid = allows(schema);
    expect(isValid({ to: 1, next: { $from: 2 } })).toBe(true);
    expect(isValid({ to: "one" })).toBe(false);
    expect(isValid({ next: { to: "one" } })).toBe(false);
  });

  it("allows whatever the real schema allows of the arguments it declares", () => {
    const key = fc.constantFrom("a", "b", "c");
    const leaf = fc.record({
      properties: fc.dictionary(key, fc.constantFrom(text, count)),
      required: fc.uniqueArray(key, { maxLength: 2 }),
      additionalProperties: fc.constant(false),
    });
    const combine = (part) =>
      fc
        .tuple(
          fc.constantFrom("allOf", "anyOf", "oneOf"),
          fc.array(part, { minLength: 1, maxLength: 3 }),
        )
        .map(([keyword, parts]) => ({ [keyword]: parts }));
    const values = [undefined, "x", 1];
    const inputs = values.flatMap((a) =>
      values.flatMap((b) => values.map((c) => JSON.parse(JSON.stringify({ a, b, c })))),
    );
    let allowed = 0;
    fc.assert(
      fc.property(combine(fc.oneof(leaf, combine(leaf))), (schema) => {
        const valid = inputs.filter(allows(schema));
        allowed += valid.length;
        expect(valid.filter(allows(toProviderSchema(schema).schema))).toEqual(valid);
      }),
      { seed: 7, numRuns: 60 },
    );
    expect(allowed).toBeGreaterThan(20);
  });
});
