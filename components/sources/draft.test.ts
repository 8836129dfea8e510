import { expect, test } from "vitest";
import { declarationOf, draftOf, patchOf } from "./draft";

const STORED = {
  specUrl: "http://127.0.0.1/spec.json",
  baseUrl: "http://127.0.0.1/v1",
  authType: "basic" as const,
  headerNames: ["X-Kept", "X-Gone", "X-Replaced"],
  tools: [],
  review: "all" as const,
  timeoutMs: 1500,
  capture: "errors" as const,
  maxConcurrentCalls: 20,
};

const sent = (body: object) => JSON.parse(JSON.stringify(body));

test("an untouched form sends no address, secret or list that could replace a stored one", () => {
  expect(sent(patchOf(draftOf(STORED, "openapi"), STORED))).toEqual({
    review: "all",
    timeoutMs: 1500,
    capture: "errors",
    maxConcurrentCalls: 20,
    include: null,
    exclude: null,
  });
});

test("sends only the headers that were removed, replaced or added", () => {
  const headers = [
    { id: "X-Kept", name: "X-Kept", value: "", stored: true },
    { id: "X-Replaced", name: "X-Replaced", value: "new", stored: true },
    { id: "+1", name: " X-Added ", value: "1", stored: false },
    { id: "+2", name: "", value: "", stored: false },
  ];
  expect(patchOf({ ...draftOf(STORED, "openapi"), headers }, STORED).headers).toEqual({
    "X-Gone": null,
    "X-Replaced": "new",
    "X-Added": "1",
  });
});

test.each(["abc", " Bearer abc\t"])("declares a source with the bearer token %j", (secret) => {
  const blank = draftOf({}, "mcp");
  const auth = { ...blank.auth, type: "bearer" as const, secret };
  expect(sent(declarationOf({ ...blank, url: " http://127.0.0.1/mcp ", auth }, null))).toEqual({
    type: "mcp",
    url: "http://127.0.0.1/mcp",
    auth: { type: "apiKey", in: "header", name: "Authorization", value: "Bearer abc" },
    access: null,
    review: "none",
    timeoutMs: 30_000,
  });
});
