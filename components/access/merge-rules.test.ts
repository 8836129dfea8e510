import { expect, test } from "vitest";
import { mergeRules } from "./merge-rules";

const EVERYONE = { everyone: true };

test.each([
  [
    "their tenant limit and my role",
    { roles: ["a"] },
    { roles: ["a", "b"] },
    { roles: ["a"], tenants: ["acme"] },
    { roles: ["a", "b"], tenants: ["acme"] },
  ],
  [
    "a role that they took away",
    { roles: ["a", "b"] },
    { roles: ["a", "b", "c"] },
    { roles: ["a"] },
    { roles: ["a", "c"] },
  ],
  [
    "a condition that they dropped",
    { roles: ["a"], when: "true" },
    { roles: ["b"], when: "true" },
    { roles: ["a"] },
    { roles: ["b"] },
  ],
  [
    "two ways to narrow everyone",
    EVERYONE,
    { roles: ["a"] },
    { tenants: ["acme"] },
    { roles: ["a"], tenants: ["acme"] },
  ],
  [
    "my everyone and their conditions",
    null,
    EVERYONE,
    { tenants: ["acme"] },
    { tenants: ["acme"] },
  ],
  [
    "their everyone and my conditions",
    { roles: ["a"] },
    { roles: ["b"] },
    EVERYONE,
    { roles: ["b"] },
  ],
  ["my nobody", { roles: ["a"] }, null, { roles: ["a", "b"] }, null],
])("merges %s", (_, base, mine, theirs, merged) => {
  expect(mergeRules(base, mine, theirs)).toEqual(merged);
});
