// The SDK's transports call JSON.parse and JSON.stringify. These mask long numbers as they come in
// and unmask them as they go out, so that the bridge between the two relays every digit.
import { Duplex, pipeline, type Readable, type Writable } from "node:stream";
import type { TransformStream as NodeTransformStream } from "node:stream/web";
import {
  PARSE_ERROR,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { maskText, unmaskText, unmaskValue } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import { USER_AGENT } from "@/lib/platform/user-agent";
import { mapBodyLines, mapLines } from "./map-lines";

function lineStream(change: (line: Buffer) => string): Duplex {
  return Duplex.fromWeb(mapLines(change) as NodeTransformStream);
}

/** Read leniently, only so that the request that is refused is not left waiting. */
function idOf(line: Buffer): string | number | undefined {
  try {
    return JSON.parse(maskText(line.toString())).id;
  } catch {
    return undefined;
  }
}

export function exactStdio(stdin: Readable, stdout: Writable): Transport {
  const input = lineStream((line) => {
    const text = decodeText(line);
    if (text !== undefined) return maskText(text);
    const error = { code: PARSE_ERROR, message: "The message is not UTF-8, and was not sent." };
    const id = idOf(line);
    if (id !== undefined) transport.send({ jsonrpc: "2.0", id, error }).catch(() => {});
    return "";
  });
  const output = lineStream((line) => unmaskText(line.toString()));
  const transport = new StdioServerTransport(input, output);
  // A failure destroys `input` or `output`, which is how the transport hears of it.
  pipeline(stdin, input, () => {});
  pipeline(output, stdout, () => input.destroy());
  return transport;
}

async function exactFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  // The SDK repeats some fields of a message in headers.
  const headers = [...new Headers(init.headers)].map(([name, value]): [string, string] => [
    name,
    String(unmaskValue(value)),
  ]);
  const body = typeof init.body === "string" ? unmaskText(init.body) : init.body;
  const response = await fetch(url, { ...init, headers, body });
  return mapBodyLines(response, (line) => maskText(line.toString()));
}

export function exactHttp(url: URL, key: string): StreamableHTTPClientTransport {
  const headers = { authorization: `Bearer ${key}`, "user-agent": USER_AGENT };
  return new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: exactFetch });
}
