import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines } from "./split-lines";

const LIMIT = 300;

test("however a stream is cut, short lines come whole and long ones leave their two ends", () => {
  const line = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ minLength: 290, maxLength: 900 }),
  );
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 500 }), (lines, step) => {
    const seen = [];
    const feed = splitLines({
      limit: () => LIMIT,
      onLine: (bytes) => seen.push(bytes.toString()),
      onOverflow: (edges) => seen.push(edges),
    });
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
    for (let at = 0; at < bytes.length; at += step) feed(bytes.subarray(at, at + step));
    const edgesOf = (text) => `${text.slice(0, 100)}\n${text.slice(-100)}`;
    expect(seen).toEqual(lines.map((text) => (text.length > LIMIT ? edgesOf(text) : text)));
  });
  fc.assert(property, { seed: 1 });
});
