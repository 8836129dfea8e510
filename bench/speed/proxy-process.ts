// The baseline of a call: a proxy that only forwards, in a process of its own as a node is.
import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

const backend = new URL(process.argv[2] ?? "");
const agent = new Agent({ keepAlive: true });

const proxy = createServer((incoming, outgoing) => {
  const { method, url: path, headers } = incoming;
  const forwarded = request(backend, { agent, method, path, headers }, (answer) => {
    answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
  });
  incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");

process.on("disconnect", () => process.exit());
process.send?.(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}${backend.pathname}`);
