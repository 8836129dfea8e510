import fc from "fast-check";
import { expect, test } from "vitest";
import { malformedEntries } from "./policy-entries";
import { coverageOf, mayCoverSource } from "./policy-terms";

const ids = [
  "crm.delete_user",
  "crm.users.get",
  "crm.Get pet (by id)",
  "crm.GET /a/{id}?x",
  "crm.a**b",
];
const faultOf = (entry, more = {}) => malformedEntries([entry], { ids, ...more })[0]?.message;

test.each([
  ...ids,
  ...[
    "*",
    "crm.*",
    "api:crm.delete_*",
    "*.delete*",
    "cr*",
    "later.tool",
    "later.*",
    "crm.Get pet*",
  ],
  ...["crm.users.*", "crm.teams.*", "later.repos/delete", "later.größe"],
])("%j is an entry", (entry) => {
  expect(faultOf(entry)).toBeUndefined();
});

test.each([
  ["crm.**", "holds **"],
  ["crm.delete user", "space"],
  [" crm.*", "space"],
  ["crm.\u200b*", "invisible"],
  ["crm.delete_use?", "holds ?"],
  ["crm.[a-d]*", "brackets"],
  ["crm.{get,delete}*", "a list"],
  ["crm.a,crm.b", "a list"],
  ["!crm.delete_user", "leave tools out"],
  ["^crm.*$", "regular expression"],
  ["crm\\..+", "regular expression"],
  [".*", "regular expression"],
  ["crm..*", "regular expression"],
  ["crm.delete_.*", "regular expression"],
  ["crm.delete.*", "Write crm.delete*"],
  ["crm", "write crm.*"],
  ["crm.", "write crm.*"],
  ["api:", "not a tool's id"],
  ["crm__delete_user", "not a tool's id"],
  ["crm__*", "source's name"],
  ["CRM.*", "source's name"],
  ["mcp:crm.*", "source's name"],
])("%j is malformed", (entry, why) => {
  expect(faultOf(entry)).toContain(why);
});

test("a source that is yet to be asked may have odd ids, but no odd globs", () => {
  const unlisted = { isUnlisted: (source) => source === "new" };
  expect(faultOf("new.List pets", unlisted)).toBeUndefined();
  expect(faultOf("new.{a,b}", unlisted)).toBeDefined();
  expect(faultOf("other.List pets", unlisted)).toBeDefined();
});

test.each([
  [{ tools: ["crm.*"] }, "crm.a", "read", true],
  [{ tools: ["crm.*"] }, "crm2.a", "read", false],
  [{ tools: ["api:crm.a"] }, "crm.a", "read", true],
  [{ tools: ["crm.a"] }, "crm.ab", "read", false],
  [{ tools: ["*"], sideEffects: ["write"] }, "crm.a", "unknown", true],
  [{ tools: ["*"], sideEffects: ["write"] }, "crm.a", "destructive", false],
  [{ tools: ["*"], sideEffects: ["read", "destructive"] }, "crm.a", "unknown", false],
])("%j covers %s as %s: %s", (scope, id, sideEffect, covers) => {
  expect(coverageOf(scope)({ id, sideEffect })).toBe(covers);
});

test("no source is passed over that holds a covered tool", () => {
  const textOf = (...units) =>
    fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(
      textOf("a", "b", ".", "*"),
      textOf("a", "b"),
      textOf("a", "."),
      (entry, source, name) => {
        const scope = { tools: [`api:${entry}`] };
        return (
          !coverageOf(scope)({ id: `${source}.${name}`, sideEffect: "read" }) ||
          mayCoverSource(scope, source)
        );
      },
    ),
    { numRuns: 3000 },
  );
});
