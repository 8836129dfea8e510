const NEWLINE = 0x0a;

/**
 * Rewrites a stream line by line, each with its newline. MCP puts one message on a line, over stdio
 * and in an event stream alike, and a chunk can end in the middle of a number or a character.
 */
export function mapLines(
  change: (line: Buffer) => Uint8Array | string,
): TransformStream<Uint8Array, Uint8Array> {
  const begun: Uint8Array[] = [];
  function endLine(output: TransformStreamDefaultController<Uint8Array>): void {
    const line = change(Buffer.concat(begun.splice(0)));
    if (line.length > 0) output.enqueue(typeof line === "string" ? Buffer.from(line) : line);
  }
  return new TransformStream({
    transform(chunk, output) {
      let start = 0;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
        begun.push(chunk.subarray(start, at + 1));
        endLine(output);
        start = at + 1;
      }
      if (start < chunk.length) begun.push(chunk.subarray(start));
    },
    flush(output) {
      if (begun.length > 0) endLine(output);
    },
  });
}

export function mapBodyLines(
  response: Response,
  change: (line: Buffer) => Uint8Array | string,
): Response {
  if (!response.body) return response;
  const changed = new Response(response.body.pipeThrough(mapLines(change)), response);
  changed.headers.delete("content-length");
  return changed;
}
