import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { type Exchange, headerOf, type Reply } from "@/lib/sources/http/exchange";

const DECODERS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

/** Some servers compress without being asked. The size limit holds for what comes out. */
export async function decompress(reply: Reply, maxBytes: number): Promise<Exchange> {
  const decode = DECODERS.get(headerOf(reply, "content-encoding").toLowerCase());
  if (!decode || reply.body.length === 0) return reply;
  try {
    return { ...reply, body: await decode(reply.body, { maxOutputLength: maxBytes }) };
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE"
      ? { kind: "too_large", status: reply.status, headers: reply.headers }
      : { kind: "no_answer", reason: "its answer could not be decompressed" };
  }
}
