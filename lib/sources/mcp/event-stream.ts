import { createParser } from "eventsource-parser";

/** A stream of server-sent events in which each message's data is what `replace` makes of it. */
export function replaceMessages(
  chunks: AsyncGenerator<Buffer, void>,
  replace: (data: Buffer) => string | undefined,
): ReadableStream<Uint8Array> {
  const ready: Buffer[] = [];
  // Latin-1 has one character for each byte, so the parser finds the events and decodes nothing.
  const parser = createParser({
    onRetry: (ms) => ready.push(Buffer.from(`retry: ${ms}\n`)),
    onEvent({ id, event = "message", data }) {
      const bytes = Buffer.from(data, "latin1");
      // An event with no data still gives the id from which a broken stream is resumed.
      const text = event === "message" && data ? (replace(bytes) ?? "") : bytes.toString();
      const fields = `${id === undefined ? "" : `id: ${id}\n`}event: ${event}\n`;
      ready.push(
        Buffer.from(fields, "latin1"),
        Buffer.from(`data: ${text.replaceAll("\n", "\ndata: ")}\n\n`),
      );
    },
  });
  return new ReadableStream({
    async pull(controller) {
      while (ready.length === 0) {
        const next = await chunks.next();
        if (next.done) return controller.close();
        parser.feed(next.value.toString("latin1"));
      }
      controller.enqueue(Buffer.concat(ready.splice(0)));
    },
    cancel: () => void chunks.return(),
  });
}
