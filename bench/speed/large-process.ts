// Backends that answer 10 MB, apart from the others, whose answers would wait while these are written.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { startMcpBackend } from "@/test/support/mcp-backend";

const BYTES = 10_000_000;

function order(at: number): object {
  return {
    id: 100_000 + at,
    status: at % 100 === 0 ? "late" : "paid",
    customer: { id: `cus_${100_000 + at}`, country: "NL" },
    lines: [{ sku: "KB-104", quantity: 2, price: 49.5 }],
    note: "Leave the parcel at the reception desk, and ring twice.",
  };
}

function ordersIn(bytesEach: number): string {
  const length = Math.floor(BYTES / bytesEach);
  return JSON.stringify({ orders: Array.from({ length }, (_, at) => order(at)) });
}

const one = `${JSON.stringify(order(0))},`;
const body = Buffer.from(ordersIn(one.length));
const http = createServer((_, response) => {
  response.setHeader("content-type", "application/json").end(body);
});
await once(http.listen(0, "127.0.0.1"), "listening");

// MCP carries the JSON as a text, whose escapes count towards the limit of an answer.
const text = ordersIn(JSON.stringify(one).length - 2);
const mcp = await startMcpBackend([
  { name: "instant", annotations: { readOnlyHint: true }, handler: () => text },
]);

process.on("disconnect", () => process.exit());
process.send?.({ http: `http://127.0.0.1:${(http.address() as AddressInfo).port}`, mcp: mcp.url });
