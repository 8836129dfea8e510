// A suspension, a key's revocation, a version's revocation and a run start take turns: first on an
// idle node, then from the start of a large sync until it answers. That is done for a first import,
// and for a sync that changes every tool, during which the revoked versions are that source's own.
// A sync lasts only long enough for a few dozen samples of each, so the medians are noisy.
import { setTimeout as sleep } from "node:timers/promises";
import { type RealNode, startRealNode } from "@/test/support/real-node";
import { against, elapsedMs, median, printHeading, printRow, target } from "../measure";
import { exchange, send, startRun } from "./http";
import { requestsFor } from "./queries";

const TOOLS = 10_000;
const SMALL = 2000;
const IDLE_ROUNDS = 60;
const PAUSE_MS = 40;
const TARGET = 3;

const ACTIONS = ["Suspension", "Key revocation", "Version revocation", "Run start"] as const;
type Times = Record<(typeof ACTIONS)[number], number[]>;

/** Which source's versions are revoked. */
type Revoked = "small" | "large";

const WORDINGS = ["github", "jira", "stripe"].flatMap(requestsFor);

function sourceOf(node: RealNode, tools: number, edition: string): object {
  const text = (description: string): object => ({ type: "string", description });
  const properties = Object.fromEntries(
    ["title", "owner", "state", "note"].map((name) => [name, text(`The record's ${name}`)]),
  );
  const paths = Array.from({ length: tools }, (_, at) => {
    const post = {
      operationId: `t${at}`,
      summary: `${WORDINGS[at % WORDINGS.length]} (${edition} ${at})`,
      parameters: [{ name: "id", in: "query", schema: text("Which record") }],
      requestBody: { content: { "application/json": { schema: { type: "object", properties } } } },
      responses: { 200: { description: "Done" } },
    };
    return [`/records/${at}`, { post }];
  });
  const info = { title: "Records", version: edition };
  const spec = { openapi: "3.1.0", info, paths: Object.fromEntries(paths) };
  return { type: "openapi", spec, baseUrl: node.url, access: { everyone: true } };
}

/** Returns a function that times each action in turn, each time on something new, while `goOn` says so. */
function samplerOf(
  node: RealNode,
): (source: Revoked, goOn: (round: number) => boolean) => Promise<Times> {
  const revoked = { small: 0, large: 0 };
  let users = 0;
  return async (source, goOn) => {
    const times: Times = {
      Suspension: [],
      "Key revocation": [],
      "Version revocation": [],
      "Run start": [],
    };
    for (let round = 0; goOn(round); round++) {
      const key = await send<{ id: string }>(
        exchange(node, "keys", { kind: "service", name: "Bench" }),
      );
      const user = exchange(node, `tenants/bench/users/u${++users}`, { suspended: true });
      // A stride, so that the tools are spread over all of a sync's batches.
      const tool = `${source}.t${(revoked[source]++ * 997) % (source === "small" ? SMALL : TOOLS)}`;
      const actions: Record<keyof Times, () => Promise<unknown>> = {
        Suspension: () => send({ ...user, method: "PUT" }),
        "Key revocation": () => send({ ...exchange(node, `keys/${key.id}`), method: "DELETE" }),
        "Version revocation": () =>
          send(exchange(node, `tools/${tool}/versions/1/revoke`, { reason: "Bench" })),
        "Run start": () => startRun(node),
      };
      for (const action of ACTIONS) {
        times[action].push(await elapsedMs(actions[action]));
        await sleep(PAUSE_MS);
      }
    }
    return times;
  };
}

export async function benchAuthority(): Promise<void> {
  // Embedding follows a sync for minutes. Its samples would outnumber those of the sync itself.
  const node = await startRealNode({ TOOLCRIB_EMBEDDING_MODEL: "off" });
  try {
    await node.admin.addSource("small", sourceOf(node, SMALL, "first"));
    const sample = samplerOf(node);
    await sample("small", (round) => round < IDLE_ROUNDS / 3);
    printHeading(
      "During",
      "Action",
      "Samples",
      "Idle median, ms",
      "Median, ms",
      "Idle worst, ms",
      "Worst, ms",
    );
    for (const [name, source] of [
      ["A first import", "small"],
      ["A sync that changes every tool", "large"],
    ] as const) {
      await node.admin.ok("PUT", "sources/large", sourceOf(node, TOOLS, name));
      const idle = await sample(source, (round) => round < IDLE_ROUNDS);
      let syncing = true;
      const synced = node.admin.sync("large").finally(() => {
        syncing = false;
      });
      const [{ added, changed }, busy] = await Promise.all([synced, sample(source, () => syncing)]);
      target(added + changed === TOOLS, `the sync writes all ${TOOLS} tools`);
      for (const action of ACTIONS) {
        const [usual, worst] = [median(idle[action]), Math.max(...idle[action])];
        const times = busy[action];
        printRow(
          name,
          action,
          times.length,
          usual.toFixed(1),
          against(median(times), usual),
          worst.toFixed(1),
          against(Math.max(...times), worst),
        );
        target(
          median(times) <= TARGET * usual,
          `${action}, during ${name.toLowerCase()}, takes at most ${TARGET} times as long`,
        );
      }
    }
  } finally {
    await node.remove();
  }
}
