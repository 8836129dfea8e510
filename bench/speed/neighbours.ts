// A quiet tenant is timed, as `quiet-tenant.ts` describes, while another sends one kind of heavy
// request again and again. Both call the same source.
import type { RealNode } from "@/test/support/real-node";
import { callOf, exchange, type Run, startRun } from "./http";
import type { Noise } from "./noise-process";
import { requestsFor } from "./queries";
import { NOISY, withQuietTenant } from "./quiet-tenant";

const TIMEOUT_MS = 2000;
const REQUESTS = requestsFor("github");

/** Both tenants call the one source. `/hang` never answers. */
function sharedSource(baseUrl: string): object {
  const responses = { 200: { description: "Done" } };
  const get = (operationId: string): object => ({ get: { operationId, responses } });
  const post = (operationId: string, schema: object): object => ({
    post: { operationId, requestBody: { content: { "application/json": { schema } } }, responses },
  });
  const filter = { $ref: "#/components/schemas/Filter" };
  const group = (op: string): object => ({
    type: "object",
    properties: { filters: { type: "array", items: filter }, op: { const: op } },
    required: ["op", "filters"],
  });
  const leaf = { type: "object", properties: { field: { type: "string" } }, required: ["field"] };
  const numbers = { type: "array", items: { type: "number" } };
  const paths = {
    "/instant": get("instant"),
    "/slow": get("slow"),
    "/hang": get("hang"),
    "/values": post("values", { type: "object", properties: { values: numbers } }),
    "/filter": post("filter", filter),
    "/pairs": post("pairs", { type: "object", properties: { left: numbers, right: numbers } }),
  };
  const components = { schemas: { Filter: { anyOf: [group("and"), group("or"), leaf] } } };
  const spec = { openapi: "3.1.0", info: { title: "Shared", version: "1" }, paths, components };
  return { type: "openapi", spec, baseUrl, timeoutMs: TIMEOUT_MS };
}

function noisesOf(node: RealNode, run: Run): Record<string, Noise> {
  const call = (tool: string, atOnce: number, body?: object): Noise => ({
    exchange: callOf(node, run, `shared.${tool}`, { arguments: { body } }),
    atOnce,
  });
  const query = REQUESTS.map((request) => `${request} #n.`)
    .join(" ")
    .slice(0, 2000);
  let filter: object = { field: "status" };
  for (let level = 0; level < 21; level++) filter = { filters: [filter], op: "or" };
  const left = Array.from({ length: 3000 }, (_, at) => at);
  return {
    "60 long searches at a time": {
      exchange: exchange(node, `runs/${run.id}/search`, { query }, run.token),
      atOnce: 60,
    },
    "Timeouts on one tool, 12 at a time": call("hang", 12),
    "Calls of 20 ms, 400 at a time": call("slow", 400),
    "Calls that hang, 400 at a time": call("hang", 400),
    "4 MB of zeros": call("values", 1, { values: Array(2_000_000).fill(0) }),
    "A filter 21 levels deep": call("filter", 1, filter),
    "A condition over 3,000 × 3,000": call("pairs", 1, { left, right: left.toReversed() }),
  };
}

/** One tenant's searches and calls, on an idle node and while another tenant does its worst. */
export function benchNeighbours(): Promise<void> {
  return withQuietTenant("shared.instant", async (node, { http }, measureUnder) => {
    await node.admin.addSource("shared", sharedSource(http));
    await node.admin.patchTool("shared.pairs", {
      allowIf: "arguments.body.left.all(a, arguments.body.right.exists(b, a == b))",
    });
    await measureUnder(noisesOf(node, await startRun(node, NOISY)));
  });
}
