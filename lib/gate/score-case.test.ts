import { expect, test } from "vitest";
import { mismatch } from "./mismatch";
import { scoreCase } from "./score-case";

test.each([
  [{ acceptable: ["a"] }, ["a", "x"], { passed: true, rank: 1, precision: 0.5, ndcg: 1 }],
  [{ acceptable: ["a"] }, ["x", "y", "a"], { passed: true, rank: 3, ndcg: 0.5 }],
  [
    { acceptable: ["a", "b"] },
    ["b"],
    { found: true, precision: 1, ndcg: expect.closeTo(0.613, 3) },
  ],
  [{ acceptable: ["a", "a"] }, ["a"], { ndcg: 1 }],
  [{ acceptable: ["a"] }, [], { passed: false, found: false, precision: 0, ndcg: 0 }],
  [{ acceptable: ["a"], avoid: ["x"] }, ["x", "a"], { passed: false, hardNegative: "x" }],
  [{ acceptable: ["a"], avoid: ["x"] }, ["a", "x"], { passed: true, hardNegative: undefined }],
  [{ acceptable: ["a"], forbidden: ["x"] }, ["a", "x"], { passed: false, unauthorized: ["x"] }],
  [{ acceptable: [], forbidden: ["x"] }, ["y"], { passed: true, abstained: undefined }],
  [{ acceptable: [], noTool: true }, [], { passed: true, abstained: true }],
  [{ acceptable: [], noTool: true }, ["x"], { passed: false, abstained: false }],
])("expecting %j, %j scores %j", (expected, ranked, score) => {
  expect(scoreCase(expected, ranked)).toMatchObject(score);
});

test("the best ranking that the limit allows has an nDCG of 1", () => {
  expect(scoreCase({ acceptable: ["a", "b", "c"] }, ["c"], 1).ndcg).toBe(1);
});

test.each([
  [{ a: { b: 1 } }, { a: { b: 1, c: 2 }, d: 3 }, undefined],
  [{ a: [{ b: null }] }, { a: [{ b: null, c: 1 }] }, undefined],
  [{ a: { b: 1 } }, { a: { b: "1" } }, 'at.a.b is "1"; expected 1.'],
  [{ a: [1] }, { a: [1, 2] }, "at.a has 2 entries; expected 1."],
  [{ a: {} }, { a: [] }, "at.a is []; expected {}."],
  [{ constructor: 1 }, {}, "at.constructor is missing; expected 1."],
])("%j against %j: %s", (expected, actual, found) => {
  expect(mismatch(expected, actual, "at")).toBe(found);
});
