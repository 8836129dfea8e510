import { expect, test } from "vitest";
import { faultOfMarks } from "./mirrored-headers";

const marked = (name, type = "string") => ({ type, "x-mcp-header": name });

test.each([
  [{ a: marked("Region"), b: marked("N", "integer"), c: marked("On", "boolean") }, undefined],
  [{ a: { properties: { b: marked("Deep", ["string", "null"]) } } }, undefined],
  [{ "x-mcp-header": { default: marked("not a mark") } }, undefined],
  [{ a: marked("") }, "of a is not a header name"],
  [{ a: marked("My Region") }, "of a is not a header name"],
  [{ a: marked("Region\n") }, "of a is not a header name"],
  [{ a: marked("Région") }, "of a is not a header name"],
  [{ a: marked(7) }, "of a is not a header name"],
  [{ a: marked("A", "number") }, "needs the type"],
  [{ a: marked("A", "object") }, "needs the type"],
  [{ a: marked("A", "null") }, "needs the type"],
  [{ a: { "x-mcp-header": "A" } }, "needs the type"],
  [{ a: marked("id"), b: { properties: { c: marked("ID") } } }, "of b.c repeats the name ID"],
  [{ a: { items: marked("A") } }, "through properties alone"],
  [{ a: { anyOf: [{ properties: { b: marked("A") } }] } }, "through properties alone"],
  [{ a: { $defs: { b: marked("A") } } }, "through properties alone"],
])("the marks in %j have the fault %j", (properties, fault) => {
  expect(faultOfMarks({ properties })).toEqual(fault && expect.stringContaining(fault));
});
