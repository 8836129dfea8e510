import { expect, test } from "vitest";
import { changesBetween } from "./changes";

test.each([
  ["nothing, whatever the order of fields", { a: 1, b: [2] }, { b: [2], a: 1, c: null }, []],
  [
    "a nested field",
    { card: { job: "x", domain: "d" } },
    { card: { job: "y", domain: "d" } },
    [["card.job", "x", "y"]],
  ],
  ["each field of something new", null, { role: "admin" }, [["role", undefined, "admin"]]],
  ["a list as a whole", { roles: ["a"] }, { roles: [] }, [["roles", ["a"], []]]],
  ["a value that became an object", { a: false }, { a: { b: 1 } }, [["a", false, { b: 1 }]]],
  ["an empty record that was made", null, {}, [["", null, {}]]],
  ["a field named as a built-in", {}, { constructor: 1 }, [["constructor", undefined, 1]]],
])("reports %s", (_, before, after, expected) => {
  expect(changesBetween(before, after).map(Object.values)).toEqual(expected);
});
