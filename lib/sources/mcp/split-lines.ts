const NEWLINE = 0x0a;
const EDGE_BYTES = 100;

interface LineHandlers {
  limit(): number;
  onLine(line: Buffer): void;
  /** A line over the limit was dropped as it arrived; `edges` are its first and last bytes. */
  onOverflow(edges: string): void;
}

/** Returns a consumer of chunks that never holds more than the limit. */
export function splitLines({ limit, onLine, onOverflow }: LineHandlers): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  let dropped: { head: Buffer; tail: Buffer } | undefined;

  function take(part: Buffer): void {
    size += part.length;
    if (dropped) dropped.tail = tailOf(Buffer.concat([dropped.tail, tailOf(part)]));
    else parts.push(part);
    if (!dropped && size > limit()) {
      const line = Buffer.concat(parts);
      dropped = { head: Buffer.from(line.subarray(0, EDGE_BYTES)), tail: tailOf(line) };
      parts = [];
    }
  }

  function finish(): void {
    if (dropped) onOverflow(edgesOf(Buffer.concat([dropped.head, dropped.tail])));
    else onLine(Buffer.concat(parts));
    parts = [];
    size = 0;
    dropped = undefined;
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      finish();
      start = end + 1;
    }
    if (start < chunk.length) take(chunk.subarray(start));
  };
}

/** The first and last bytes of a message, a character for each. */
export function edgesOf(bytes: Buffer): string {
  return `${bytes.toString("latin1", 0, EDGE_BYTES)}\n${tailOf(bytes).toString("latin1")}`;
}

/** A copy, which does not keep the whole in memory. */
function tailOf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.subarray(-EDGE_BYTES));
}
