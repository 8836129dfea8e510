import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { TransformStream } from "node:stream/web";
import { request } from "undici";
import { mapLines } from "@/lib/mcp/transport/map-lines";

/** How the names of the suite's tools begin. */
const BARE = "(?=test_|json_schema_)";

/**
 * The suite sends no credential and knows its tools by bare names. This adds the token and puts the
 * source's prefix on and off the names. All else, Host and Origin too, goes through as it is.
 */
export async function startRelay(
  endpoint: URL,
  token: string,
  prefix: string,
): Promise<{ url: string; close(): void }> {
  const server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const { "content-length": _, "accept-encoding": _plain, ...headers } = incoming.headers;
    const name = headers["mcp-name"];
    if (typeof name === "string") headers["mcp-name"] = name.replace(RegExp(`^${BARE}`), prefix);
    const answer = await request(endpoint, {
      method: incoming.method,
      headers: { ...headers, authorization: `Bearer ${token}` },
      body: sent.replace(RegExp(`"name":"${BARE}`), `$&${prefix}`),
    });
    const { "content-length": _stale, ...answered } = answer.headers;
    outgoing.writeHead(answer.statusCode, answered).flushHeaders();
    const bare = mapLines((line) => line.toString().replaceAll(`"name":"${prefix}`, '"name":"'));
    // The suite hangs up on a stream once it has seen enough.
    await pipeline(answer.body, Duplex.fromWeb(bare as TransformStream), outgoing).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${endpoint.pathname}`,
    close: () => server.close().closeAllConnections(),
  };
}
