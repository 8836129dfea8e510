import { expect, test } from "vitest";
import { caseOf, draftOf } from "./case-draft";

const CASE = { query: "q", principal: { tenantId: "t", userId: "u" }, acceptable: ["a.one"] };
const withMore = (json) => caseOf({ ...draftOf(CASE), json });

test("what is typed as JSON joins the fields that have a control", () => {
  const more = { acceptable: ["a.two"], forbidden: ["a.no"], avoid: ["a.bad"], agent: "desk" };
  expect(withMore(JSON.stringify({ ...more, principal: { roles: ["r"] } })).body).toEqual({
    ...more,
    query: "q",
    acceptable: ["a.one", "a.two"],
    principal: { tenantId: "t", userId: "u", roles: ["r"] },
  });
});

test("a case comes back from its draft as it was", () => {
  const principal = { ...CASE.principal, roles: [], plan: "pro" };
  const one = { ...CASE, principal, context: { a: [1] }, forbidden: ["a.no"] };
  expect(caseOf(draftOf(one)).body).toEqual(one);
});

test.each([
  ['{"principal": {"userId": "other"}}', '"principal.userId" is also set above'],
  ['{"acceptable": "a.two"}', '"acceptable" is also set above'],
  ['["a.no"]', "not a JSON object"],
  ["{forbidden", "not a JSON object"],
])("%s cannot be saved", (json, fault) => {
  expect(withMore(json)).toEqual({ fault: expect.stringContaining(fault) });
});
