import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ExactNumber, stringifyJson } from "@/lib/platform/json";
import { compileSchema } from "@/lib/platform/json-schema";
import { convertOne } from "../fixtures/specs";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { "application/json": { schema } } });
const object = (properties, required = []) => ({ type: "object", properties, required });
const inputOf = (schema, schemas) => convertOne({ requestBody: json(schema) }, schemas).inputSchema;
const text = { type: "string" };
const exact = (digits) => new ExactNumber(digits);
const [ID, NEXT_ID] = [exact("9007199254740993"), exact("9007199254740994")];

function accepts(inputSchema) {
  const validate = compileSchema(inputSchema);
  return (body) => validate({ body }).length === 0;
}

const SCHEMAS = {
  Id: { type: "string", readOnly: true },
  Base: object({ id: ref("Id"), name: text }, ["id", "name"]),
  Tree: object({ value: { type: "integer" }, children: { type: "array", items: ref("Tree") } }),
  Pet: { ...object({ kind: text }, ["kind"]), oneOf: [ref("Cat"), ref("Dog")] },
  Cat: { allOf: [ref("Pet"), object({ lives: { type: "integer" } }, ["lives"])] },
  Dog: { allOf: [ref("Pet"), object({ bark: text }, ["bark"])] },
  "a/b c": { type: "boolean" },
};

it.each([
  ["nullable beside enum", { ...text, enum: ["a"], nullable: true }, ["a", null], ["b"]],
  ["nullable beside allOf", { allOf: [ref("Tree")], nullable: true }, [null, {}], [1]],
  ["nullable with no type", { nullable: true }, [null, 1], []],
  ["x-nullable", { ...text, "x-nullable": true }, [null], [1]],
  ["a list of types", { type: ["integer", "null"], exclusiveMinimum: 0 }, [1, null], [0]],
  ["an exclusive flag", { type: "number", minimum: 1, exclusiveMinimum: true }, [2], [1]],
  [
    "recursion",
    ref("Tree"),
    [{ children: [{ children: [{ value: 1 }] }] }],
    [{ children: [{ children: [{ value: "x" }] }] }],
  ],
  ["a required readOnly property", ref("Base"), [{ name: "n" }], [{}]],
  [
    "readOnly required by a sibling",
    { allOf: [ref("Base"), { required: ["id"] }] },
    [{ name: "n" }],
    [{}],
  ],
  [
    "a parent that lists its subtypes",
    ref("Pet"),
    [{ kind: "cat", lives: 9 }],
    [{ kind: "cat" }, { lives: 9 }],
  ],
  ["a subtype of such a parent", ref("Cat"), [{ kind: "cat", lives: 9 }], [{ lives: 9 }]],
  [
    "an exclusive oneOf",
    { oneOf: [object({ a: text }, ["a"]), object({ b: text }, ["b"])] },
    [{ a: "" }],
    [{}, { a: "", b: "" }],
  ],
  [
    "a oneOf of overlapping objects",
    { oneOf: [object({ a: text }), object({ b: text })] },
    [{ a: "" }],
    [1],
  ],
  [
    "a oneOf of formats",
    {
      oneOf: [
        { ...text, format: "date" },
        { ...text, format: "time" },
      ],
    },
    ["2030-01-01"],
    [1],
  ],
  ["an escaped pointer", ref("a~1b%20c"), [true], [1]],
  ["a pointer into properties", ref("Tree/properties/value"), [1], ["1"]],
  ["a tuple", { type: "array", items: [text], additionalItems: false }, [["a"]], [[1], ["a", "b"]]],
  ["an enum quoted against its type", { ...text, enum: [1, 2] }, ["1"], ["3"]],
  ["quoted bounds", { type: "integer", minimum: "-1", maximum: " 5e3" }, [-1, 5000], [-2, 5001]],
  ["a quoted exclusive bound", { exclusiveMaximum: "0.5", multipleOf: ".25" }, [0.25], [0.5, 0.1]],
  ["a quoted exclusive flag", { minimum: "1", exclusiveMinimum: "true" }, [2], [1]],
  ["quoted counts", { maxLength: "2", minItems: "1" }, ["ab", [1]], ["abc", []]],
  ["quoted flags", { type: "array", uniqueItems: "true", nullable: "true" }, [null], [[1, 1]]],
  ["a const quoted against its type", { type: "integer", const: "5" }, [5], [6]],
  ["a long bound", { type: "integer", maximum: ID }, [ID], [NEXT_ID]],
  ["a long quoted bound", { type: "integer", maximum: String(ID) }, [ID], [NEXT_ID]],
  ["a long enum", { type: "integer", enum: [ID] }, [ID], [exact("9007199254740992")]],
  [
    "a long quoted enum",
    { type: "integer", enum: [String(ID)] },
    [ID],
    [exact("9007199254740992")],
  ],
  ["a long enum of strings", { ...text, enum: [ID] }, [String(ID)], ["9007199254740992"]],
  ["a pattern with Ruby's anchors", { ...text, pattern: "\\A[a-z]+\\Z" }, ["abc"], ["AabcZ"]],
  ["a pattern", { ...text, pattern: "^[\\w-.]+$" }, ["a.b"], ["a b"]],
  ["a pattern between slashes", { ...text, pattern: "/^a$/" }, ["a"], [1]],
  [
    "properties named like keywords",
    object({ $ref: text, type: text, example: text }),
    [{ $ref: "" }],
    [{ example: 1 }],
  ],
  [
    "malformed keywords",
    { type: "any", required: true, enum: [], minLength: "1", default: "\0" },
    [1],
    [],
  ],
])("converts %s", (_, schema, valid, invalid) => {
  const isValid = accepts(inputOf(schema, SCHEMAS));
  expect([...valid, ...invalid].filter(isValid)).toEqual(valid);
});

it("keeps a long number a number, and leaves alone a quoted bound that limits nothing", () => {
  const schema = object({ id: { default: ID }, day: { ...text, maximum: "31" } });
  expect(stringifyJson(inputOf(schema).properties.body.properties)).toBe(
    '{"id":{"default":9007199254740993},"day":{"type":"string"}}',
  );
});

it("inlines what is used once, keeps the rest in $defs, and drops examples and extensions", () => {
  const schemas = { ...SCHEMAS, Note: { ...text, example: "hello", "x-internal": true } };
  const { properties, $defs } = inputOf(object({ note: ref("Note"), tree: ref("Tree") }), schemas);
  expect(properties.body.properties).toEqual({ note: text, tree: { $ref: "#/$defs/Tree" } });
  expect(Object.keys($defs)).toEqual(["Tree"]);
});

describe("a schema too large to show whole", () => {
  const name = (n) => `S${n}`;
  const schemas = Object.fromEntries(
    Array.from({ length: 121 }, (_, n) => {
      const children = n < 40 ? [1, 2, 3].map((k) => [`c${k}`, ref(name(n * 3 + k))]) : [];
      const properties = {
        ...Object.fromEntries(children),
        key: { ...text, description: "x".repeat(600) },
      };
      return [name(n), { ...object(properties, ["key"]), additionalProperties: false }];
    }),
  );
  const input = inputOf(ref("S0"), schemas);

  it("is cut to size, with its top levels still checked", () => {
    expect(JSON.stringify(input).length).toBeLessThan(25_000);
    expect(accepts(input)({ key: "", c1: { key: 1 } })).toBe(false);
    expect(accepts(input)({ key: "", other: 1 })).toBe(false);
  });

  it("still admits every value that the whole schema does", () => {
    const isValid = accepts(input);
    const value = (depth) =>
      fc.record(
        { key: fc.string(), ...(depth < 4 && { c1: value(depth + 1), c3: value(depth + 1) }) },
        { requiredKeys: ["key"], noNullPrototype: true },
      );
    fc.assert(fc.property(value(0), isValid), { seed: 1 });
  });

  it("is left out as an output schema", () => {
    expect(
      convertOne({ responses: { 200: json(ref("S0")) } }, schemas).outputSchema,
    ).toBeUndefined();
  });
});

describe("the output schema", () => {
  const user = json(
    object({ id: ref("Id"), password: { ...text, writeOnly: true } }, ["id", "password"]),
  );
  const outputOf = (responses) => convertOne({ responses }, SCHEMAS).outputSchema;

  it("keeps readOnly properties and drops writeOnly ones", () => {
    expect(outputOf({ 200: user, 201: user, 404: {} })).toEqual(object({ id: text }, ["id"]));
  });

  it("is absent unless every success is the same JSON object", () => {
    expect(outputOf({ 200: user, 204: {} })).toBeUndefined();
    expect(outputOf({ 200: json({ type: "array" }) })).toBeUndefined();
  });
});
