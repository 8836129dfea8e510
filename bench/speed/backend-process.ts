// The backends that calls are timed against, in a process of their own as a real one would be.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startMcpBackend } from "@/test/support/mcp-backend";

const SLOW_MS = 20;
const ANSWER = JSON.stringify({ id: "order-1", status: "paid", amount: 4200 });

const http = createServer(async (request, response) => {
  if (request.url === "/slow") await sleep(SLOW_MS);
  request.resume();
  if (request.url === "/hang") return;
  response.setHeader("content-type", "application/json").end(ANSWER);
});
await once(http.listen(0, "127.0.0.1"), "listening");

const annotations = { readOnlyHint: true };
const tools = [
  { name: "instant", annotations, handler: () => ANSWER },
  { name: "slow", annotations, handler: () => sleep(SLOW_MS, ANSWER) },
];
const mcp = await startMcpBackend(tools);
const modern = await startMcpBackend(tools, { protocol: "modern" });
// Their record of calls would only grow.
setInterval(() => [mcp, modern].map(({ calls }) => calls.splice(0)), 1000);

process.on("disconnect", () => process.exit());
process.send?.({
  http: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
  mcp: mcp.url,
  modern: modern.url,
});
