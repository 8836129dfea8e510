import { expect, test } from "vitest";
import { ExactNumber } from "@/lib/platform/json";
import { toMcpResult } from "./to-mcp-result";

const contentOf = (result, http) =>
  toMcpResult({ status: "ok", callId: "call", result, http }, false, "2025-11-25").content;

test("a note follows the body when there are more pages, and not on the last", () => {
  const result = { content: [], structuredContent: { items: [] } };
  const textsFor = (link) =>
    contentOf(result, { status: 200, headers: { link } }).map(({ text }) => text);
  expect(textsFor('</a?page=2>; rel="next"')).toEqual([
    '{"items":[]}',
    "There are more pages. next: /a?page=2",
  ]);
  expect(textsFor('</a?page=1>; rel="prev"')).toEqual(['{"items":[]}']);
});

test("an image stays an image when its priority has 17 digits", () => {
  const image = { type: "image", data: "AAAA", mimeType: "image/png" };
  const annotations = { priority: new ExactNumber("0.80000000000000004") };
  expect(contentOf({ content: [{ ...image, annotations }] })).toEqual([
    { ...image, annotations: { priority: 0.8 } },
  ]);
});
