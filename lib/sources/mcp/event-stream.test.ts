import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvents } from "./event-stream";

const LINES = [
  ...[": keep alive", "", "event: endpoint", "data: /é", ""],
  ...["id: 1234567890123456789", "retry: 5", "data:[1,", 'data: "😀"]', ""],
  ...["id: 2", "data:", "", ": the end", ""],
];

test("however a stream is cut and its lines end, each event comes whole", () => {
  const ending = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(ending, fc.integer({ min: 1, max: 40 }), (end, step) => {
    const seen = [];
    const feed = readEvents({
      onEvent: (type, data, id) => seen.push([type, String(data), id]),
      onRetry: (ms) => seen.push(ms),
    });
    const bytes = Buffer.from(LINES.join(end));
    for (let at = 0; at < bytes.length; at += step) feed(bytes.subarray(at, at + step));
    expect(seen).toEqual([
      ["endpoint", "/é", undefined],
      5,
      ["message", '[1,\n"😀"]', "1234567890123456789"],
      ["message", "", "2"],
    ]);
  });
  fc.assert(property, { seed: 1 });
});
