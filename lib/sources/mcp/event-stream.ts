import { createParser } from "eventsource-parser";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";

export interface EventHandlers {
  limit(): number;
  onEvent(type: string, data: Buffer, id: string | undefined): void;
  /** How long the server wants us to wait before we reconnect. */
  onRetry?(ms: number): void;
}

/** Returns a consumer of chunks, which answers false once one event outgrows the limit. */
export function readEvents({ limit, onEvent, onRetry }: EventHandlers): (chunk: Buffer) => boolean {
  let size = 0;
  // Latin-1 has one character for each byte, so the parser finds the events and decodes nothing.
  const parser = createParser({
    onRetry,
    onEvent({ id, event = "message", data }) {
      size = 0;
      onEvent(event, Buffer.from(data, "latin1"), id);
    },
  });
  return (chunk) => {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES && size > limit()) return false;
    const text = chunk.toString("latin1");
    parser.feed(text);
    // Comments that keep a stream alive end with an empty line too, and are no event.
    if (size > 0 && /\n\r?\n/.test(text)) size = 0;
    return true;
  };
}
