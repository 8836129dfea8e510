import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
import { capturedArguments, capturedResult } from "./captured-values";

const PART = 128 * 1024;
const text = (words) => ({ type: "text", text: words });
const sizeOf = (value) => Buffer.byteLength(stringifyJson(value));

test.each([
  ["letters", "a"],
  ["characters of four bytes", "😀"],
  ["characters that JSON spells out", "\u0001"],
])("a long run of %s is cut to the cap between two of them", (_, one) => {
  const long = one.repeat(300_000);
  const { result, resultCut } = capturedResult({ content: [text(long)] }, []);
  const { arguments: whole, argumentsCut } = capturedArguments({ long });
  expect(resultCut).toEqual({ bytes: Buffer.byteLength(long) });
  expect([whole, argumentsCut.bytes]).toEqual([undefined, sizeOf({ long })]);
  for (const start of [result.content[0].text, argumentsCut.start]) {
    expect(start.isWellFormed()).toBe(true);
    expect(sizeOf(start)).toBeLessThanOrEqual(PART);
    expect(sizeOf(start)).toBeGreaterThan(PART * 0.9);
  }
});

test("many blocks share one cap", () => {
  const content = Array.from({ length: 50_000 }, () => text("word"));
  const { result, resultCut } = capturedResult({ content }, []);
  expect(resultCut).toEqual({ bytes: 200_000 });
  expect(sizeOf(result)).toBeLessThan(PART * 1.1);
});

test("structured content that is too large leaves its start as text", () => {
  const structuredContent = { rows: Array.from({ length: 100_000 }, (_, n) => n) };
  const { result, resultCut } = capturedResult({ content: [], structuredContent }, []);
  expect(result.content[0].text).toMatch(/^\{"rows":\[0,1,2,/);
  expect([result.structuredContent, resultCut.bytes]).toEqual([
    undefined,
    sizeOf(structuredContent),
  ]);
});

test("an image or a file is kept as its type and size", () => {
  const data = Buffer.alloc(500_000).toString("base64");
  const content = [
    { type: "image", mimeType: "image/png", data },
    { type: "resource", resource: { uri: "a:b", mimeType: "application/pdf", blob: data } },
  ];
  expect(capturedResult({ content }, [])).toEqual({
    result: {
      content: ["image/png", "application/pdf"].map((type) =>
        text(`(500000 bytes of ${type}, not kept)`),
      ),
    },
  });
});

test("a credential is blanked however the answer spells it, even where it is cut", () => {
  const secret = 'sk/"9f8e7d6c';
  const said = [secret, JSON.stringify(secret), encodeURIComponent(secret)].join(" ");
  const whole = { content: [text(said)], structuredContent: { [secret]: [secret] } };
  expect(capturedResult(whole, [secret]).result).toEqual({
    content: [text('[credential] "[credential]" [credential]')],
    structuredContent: { "[credential]": ["[credential]"] },
  });
  const atTheEdge = { content: [text("a".repeat(PART - 10) + secret)] };
  expect(stringifyJson(capturedResult(atTheEdge, [secret]))).not.toContain("sk/");
});
