import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceMessages } from "./event-stream";

const LINES = [
  ...[": keep alive", "", "event: endpoint", "data: /é", ""],
  ...["id: 1234567890123456789", "retry: 5", "data:[1,", 'data: "😀"]', ""],
  ...["id: 2", "data: dropped", "", ": the end", ""],
];

test("however a stream is cut and its lines end, each message is replaced whole", async () => {
  const ending = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.asyncProperty(ending, fc.integer({ min: 1, max: 40 }), async (end, step) => {
    const bytes = Buffer.from(LINES.join(end));
    async function* chunks() {
      for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
    }
    const replace = (data) => (String(data) === "dropped" ? undefined : `<${data}>`);
    expect(await text(replaceMessages(chunks(), replace))).toBe(
      "event: endpoint\ndata: /é\n\n" +
        'retry: 5\nid: 1234567890123456789\nevent: message\ndata: <[1,\ndata: "😀"]>\n\n' +
        "id: 2\nevent: message\ndata: \n\n",
    );
  });
  await fc.assert(property, { seed: 1 });
});
