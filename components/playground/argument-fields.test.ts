import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/client/json";
import { argumentsOf, draftOf, fieldsOf } from "./argument-fields";

const fields = fieldsOf({
  required: ["id", "body"],
  properties: {
    id: { type: "string" },
    page: { type: ["integer", "null"] },
    any: true,
    body: { $ref: "#/$defs/Node" },
  },
  $defs: {
    Node: {
      properties: {
        on: { type: "boolean" },
        size: { enum: [1, "1"] },
        next: { $ref: "#/$defs/Node" },
      },
    },
  },
});
const typed = (texts) =>
  argumentsOf(
    fields,
    Object.fromEntries(fields.map(({ key, path }) => [key, texts[path.join(".")]])),
  );

test("a schema that refers to itself gives a finite form", () => {
  expect(
    fields.map(({ path, kind, required }) => `${path.join(".")} ${kind}${required ? "!" : ""}`),
  ).toEqual([
    "id text!",
    "page number",
    "any json",
    "body group!",
    "body.on choice",
    "body.size choice",
    "body.next json",
  ]);
});

test("text stays text, empty fields are left out, and a required object is always sent", () => {
  expect(typed({ id: "007", page: "" }).value).toEqual({ id: "007", body: {} });
  expect(typed({ page: " 0 ", "body.on": "false" }).value).toEqual({
    page: 0,
    body: { on: false },
  });
});

test.each([{ page: "1,5" }, { page: " " }, { page: "0x10" }, { any: "{a" }])(
  "%j is a problem, never a guess",
  (texts) => {
    const { value, problems } = typed(texts);
    expect([value, Object.keys(problems).length]).toEqual([{ body: {} }, 1]);
  },
);

test("a long number keeps its digits", () => {
  const { value } = typed({ page: "9007199254740993", any: "[0.12345678901234567891]" });
  expect(stringifyJson([value.page, value.any])).toBe(
    "[9007199254740993,[0.12345678901234567891]]",
  );
});

test("JSON goes back into the form unchanged", () => {
  const args = { body: { size: "1", next: { on: true } }, any: [null], id: "a" };
  expect(argumentsOf(fields, draftOf(fields, args)).value).toEqual(args);
});

test.each([{ extra: 1 }, { id: 7 }, { id: "" }, { page: null }, { body: { size: 2 } }])(
  "the form does not take %j, which it would change",
  (args) => {
    expect(draftOf(fields, args)).toBeUndefined();
  },
);

test.each([
  [{ oneOf: [{ type: "string" }, { type: "integer" }] }, "text"],
  [{ anyOf: [{ type: "integer" }, { type: "null" }] }, "number"],
  [{ oneOf: [{ type: "string" }, { type: "object" }] }, "json"],
])("the union %j is typed as %s", (title, kind) => {
  expect(fieldsOf({ properties: { title } })).toMatchObject([{ kind }]);
});
