// A small call is timed without limits, within a budget and with a `select`. Then the tenant of
// `quiet-tenant.ts` is timed while another fetches a 10 MB list of orders: whole, within the
// suggested limits, or by reading a kept result. Results are shortened and projected on a thread of
// their own. One that is sent whole is parsed and written on the main thread, as is an MCP server's
// answer, and that is where the longest waits come from.
import { fork } from "node:child_process";
import { once } from "node:events";
import type { Answer } from "@/lib/execution/call-request";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import type { RealNode } from "@/test/support/real-node";
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { callOf, type Exchange, exchange, PRINCIPAL, send, startRun } from "./http";
import type { Noise } from "./noise-process";
import { NOISY, withQuietTenant } from "./quiet-tenant";
import { SPEC } from "./with-backends";

const TURNS = 4000;
const AT_ONCE = 2;
const SELECT = "orders[?status == 'late'].id";

async function benchSmallCall(node: RealNode): Promise<void> {
  const [whole, limited] = [
    await startRun(node),
    await startRun(node, PRINCIPAL, SUGGESTED_LIMITS),
  ];
  const calls = Object.entries({
    "No limits": callOf(node, whole, "http.instant"),
    "No limits, again": callOf(node, whole, "http.instant"),
    "Within its budget": callOf(node, limited, "http.instant"),
    "With `select`": callOf(node, limited, "http.instant", { select: "{status: status}" }),
  });
  const times = await mediansInTurns(
    TURNS,
    calls.map(
      ([, call]) =>
        () =>
          send(call),
    ),
  );
  const [baseline = 0] = times;
  printHeading("A small result", "Call, ms");
  for (const [at, [name]] of calls.entries()) {
    const time = times[at] ?? Number.NaN;
    printRow(name, against(time, baseline, 2));
    target(time <= 1.1 * baseline, `${name}: a small call within 1.1× of one with no limits`);
  }
}

async function noisesOf(node: RealNode, kind: string, tool: string): Promise<[string, Noise][]> {
  const whole = await startRun(node, NOISY);
  const calling = await startRun(node, NOISY, SUGGESTED_LIMITS);
  // A run of its own, or newer results would push the one that is read out of the quota.
  const reading = await startRun(node, NOISY, SUGGESTED_LIMITS);
  const { shortened } = await send<Answer>(callOf(node, reading, tool));
  if (!shortened) throw new Error(`The result of ${tool} was not shortened.`);
  const read = (body: object): Exchange =>
    exchange(node, `runs/${reading.id}/results/${shortened.resultId}`, body, reading.token);
  return Object.entries({
    "sent whole": callOf(node, whole, tool),
    shortened: callOf(node, calling, tool),
    projected: callOf(node, calling, tool, { select: SELECT }),
    "read at an offset": read({ offset: 20_000 }),
    "read with `select`": read({ select: SELECT }),
  }).map(([how, exchange]) => [`${kind}, ${how}`, { exchange, atOnce: AT_ONCE }]);
}

/** What fitting a result costs its own call, and what fitting 10 MB costs another tenant. */
export async function benchResults(): Promise<void> {
  const child = fork(new URL("./large-process.ts", import.meta.url));
  try {
    const [{ http, mcp }] = await once(child, "message");
    await withQuietTenant("http.instant", async (node, _, measureUnder) => {
      await benchSmallCall(node);
      console.log();
      await node.admin.addSource("large-http", { type: "openapi", spec: SPEC, baseUrl: http });
      await node.admin.addSource("large-mcp", { type: "mcp", url: mcp });
      const noises = [
        ...(await noisesOf(node, "OpenAPI", "large-http.instant")),
        ...(await noisesOf(node, "MCP", "large-mcp.instant")),
      ];
      await measureUnder(Object.fromEntries(noises));
    });
  } finally {
    child.disconnect();
  }
}
