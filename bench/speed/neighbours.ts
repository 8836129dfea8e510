import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sourceOf } from "@/test/support/catalog-spec";
import type { RealNode } from "@/test/support/real-node";
import { against, elapsedMs, median, printHeading, printRow, target } from "../measure";
import { callOf, exchange, type Run, search, searchesByWords, send, startRun } from "./http";
import type { Answers, Noise } from "./noise-process";
import { freshQuery, requestsFor } from "./queries";
import { withBackends } from "./with-backends";

const SECONDS = { warmUp: 2, idle: 3, loaded: 8 };
/** Without a pause, most of the quiet tenant's requests would slip into the gaps of the noise. */
const LONGEST_PAUSE_MS = 40;
const TIMEOUT_MS = 2000;
const REQUESTS = requestsFor("github");

interface Measured {
  searchMs: number;
  callMs: number;
  failed: number;
}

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

async function measure(node: RealNode, run: Run, seconds: number): Promise<Measured> {
  const [searches, calls]: [number[], number[]] = [[], []];
  let failed = 0;
  async function timed(times: number[], work: () => Promise<unknown>): Promise<void> {
    await sleep(Math.random() * LONGEST_PAUSE_MS);
    times.push(await elapsedMs(() => work().catch(() => failed++)));
  }
  for (const end = Date.now() + seconds * 1000; Date.now() < end; ) {
    await timed(searches, () => search(node, run, freshQuery(searches.length)));
    await timed(calls, () => send(callOf(node, run, "shared.instant")));
  }
  return { searchMs: median(searches), callMs: median(calls), failed };
}

async function measureUnder(node: RealNode, run: Run, noise: Noise): Promise<[Measured, Answers]> {
  const child = fork(new URL("./noise-process.ts", import.meta.url));
  try {
    await once(child, "message");
    child.send(noise);
    const early = await measure(node, run, SECONDS.warmUp);
    const loaded = await measure(node, run, SECONDS.loaded);
    child.send("stop");
    const [answers] = await once(child, "message");
    return [{ ...loaded, failed: early.failed + loaded.failed }, answers];
  } finally {
    child.disconnect();
  }
}

/** One tenant's searches and calls, on an idle node and while another tenant does its worst. */
export function benchNeighbours(): Promise<void> {
  async function bench(node: RealNode, baseUrl: string): Promise<void> {
    const catalog = ["github", "jira", "stripe"].flatMap(requestsFor);
    const operations = catalog.map((summary, at) => [`operation${at}`, `GET ${summary}`]);
    await node.admin.addSource("catalog", sourceOf(Object.fromEntries(operations), { baseUrl }));
    await node.admin.addSource("shared", sharedSource(baseUrl));
    await node.admin.patchTool("shared.pairs", {
      allowIf: "arguments.body.left.all(a, arguments.body.right.exists(b, a == b))",
    });
    const noisy = await startRun(node, { tenantId: "noisy", userId: "noisy" });
    await measure(node, await startRun(node), SECONDS.loaded);

    const times = ["Search idle, ms", "Search, ms", "Call idle, ms", "Call, ms"];
    printHeading("The other tenant sends", ...times, "Failed", "The other tenant got");
    for (const [name, noise] of Object.entries(noisesOf(node, noisy))) {
      const quiet = await startRun(node);
      const idle = await measure(node, quiet, SECONDS.idle);
      const [loaded, answers] = await measureUnder(node, quiet, noise);
      // A search that gave up on the model would be quick for the wrong reason.
      const failed = idle.failed + loaded.failed + (await searchesByWords(node, quiet));
      const got = Object.entries(answers).map(([outcome, count]) => `${count} × ${outcome}`);
      const cells = (["searchMs", "callMs"] as const).flatMap((time) => [
        idle[time].toFixed(1),
        against(loaded[time], idle[time]),
      ]);
      printRow(name, ...cells, failed, got.join(", "));
      target(loaded.searchMs <= 3 * idle.searchMs, `${name}: a search within 3× of idle`);
      target(loaded.callMs <= 3 * idle.callMs, `${name}: a call within 3× of idle`);
      target(failed === 0, `${name}: no failure`);
    }
  }
  return withBackends((node, { http }) => bench(node, http), {
    TOOLCRIB_EMBEDDING_MODEL: undefined,
  });
}
