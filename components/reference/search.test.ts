import { expect, test } from "vitest";
import { openApiDocument } from "@/lib/api/openapi/document";
import { readConfig } from "@/lib/platform/config";
import type { ApiDocument } from "./api-document";
import { notesOf, shapesOf, tagOf } from "./read-schema";
import { groupsOf, topicsOf, wordsIn } from "./search";

const document = openApiDocument({
  config: readConfig({}),
  rooms: {},
} as never) as unknown as ApiDocument;

function found(search: string) {
  const matches = groupsOf(document, wordsIn(search)).flatMap(([, group]) => group);
  return Object.fromEntries(
    matches.map(({ operation, fields }) => [operation.operationId, fields]),
  );
}

test.each([
  ["post runs start", "startRun", []],
  ["TIMEOUTMS", "putSource", ["timeoutMs"]],
  ["put tokenurl", "putSource", ["auth.tokenUrl", "connections.oauth.tokenUrl"]],
  ["put secret", "putSource", ["auth.clientSecret", "connections.oauth.clientSecret"]],
  ["calls until", "listCalls", ["until"]],
  ["AccessRule", "putSource", ["access"]],
])("%s finds %s, by the fields %j", (search, route, fields) => {
  expect(found(search)[route]).toEqual(fields);
});

test("every word must be found, and not in the middle of another", () => {
  expect(found("put")).not.toHaveProperty("startRun");
  expect(found("timeoutms nowhere")).toEqual({});
});

test("a topic is found by a word of its text", () => {
  expect(topicsOf(document, ["if-match"]).map(({ title }) => title)).toEqual([
    "Saving without overwriting",
  ]);
});

test("a union's shapes are named by the field that tells them apart", () => {
  const tagIn = (name: string) => tagOf(shapesOf(document, document.components.schemas[name]));
  expect(tagIn("UpstreamAuth")).toEqual({ name: "type", values: ["basic", "apiKey", "oauth2"] });
  expect(tagIn("CallOutcome")?.name).toBe("status");
  expect(tagIn("Principal")).toBeUndefined();
});

test.each([
  [
    { description: "A size", minimum: 1, maximum: 5000, default: 9 },
    "A size. From 1 to 5,000. Default `9`.",
  ],
  [{ anyOf: [{ description: "Under a null." }, { type: "null" }] }, "Under a null."],
  [{ description: "Its own", anyOf: [{ description: "Not this" }, { type: "null" }] }, "Its own."],
  [{ propertyNames: { description: "Of its keys" } }, "Of its keys."],
  [{ type: "string" }, ""],
])("the notes of %j", (schema, notes) => {
  expect(notesOf(document, schema)).toBe(notes);
});
