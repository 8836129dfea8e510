import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import { card, query, tools, vectorOf } from "./arbitraries";

let backends;
let embeddings;

beforeAll(async () => {
  backends = { shop: await startMcpBackend(), other: await startMcpBackend() };
  embeddings = await startHttpBackend();
  embeddings.answer = ({ body }) => ({
    data: JSON.parse(body).input.map((text) => ({ embedding: vectorOf(text) })),
  });
});
afterAll(() => Promise.all([backends.shop, backends.other, embeddings].map((one) => one.close())));

const WAYS_TO_HIDE = [{ access: { scopes: ["secret"] } }, { enabled: false }, "agent"];

const withCards = tools.chain((listed) =>
  fc.tuple(...listed.map((tool) => card.map((made) => ({ tool, card: made })))),
);

const catalog = fc.record({
  visible: withCards,
  hiddenBeside: withCards,
  hiddenElsewhere: withCards,
  otherRule: fc.constantFrom(undefined, { tenants: ["elsewhere"] }, { when: "context.missing" }),
  queries: fc.array(query, { minLength: 25, maxLength: 25 }),
});

function entriesOf({ visible, hiddenBeside, hiddenElsewhere }) {
  const inSource = (source) => (entry) => ({ ...entry, id: `${source}.${entry.tool.name}` });
  const shown = visible.map(inSource("shop"));
  const beside = hiddenBeside
    .map(inSource("shop"))
    .filter(({ id }) => !shown.some((one) => one.id === id))
    .map((entry, index) => ({ ...entry, hide: WAYS_TO_HIDE[index % WAYS_TO_HIDE.length] }));
  return { shown, beside, elsewhere: hiddenElsewhere.map(inSource("other")) };
}

/** Hidden tools come first and point at visible ones, and visible ones point back. */
async function load(admin, { shown, beside, elsewhere }, { otherRule, useInstead }) {
  const hidden = [...elsewhere, ...beside];
  const declare = (name, entries, access) => {
    const listed = entries.map((entry) => entry.tool);
    backends[name].setTools(listed, { notify: false });
    return admin.addSource(name, { type: "mcp", url: backends[name].url, access });
  };
  if (elsewhere.length > 0) await declare("other", elsewhere, otherRule);
  await declare("shop", [...beside, ...shown], { everyone: true });
  for (const { id, card, hide } of hidden) {
    const hiding = typeof hide === "object" ? hide : {};
    await admin.patchTool(id, { card: { ...card, useInstead: [shown[0].id] }, ...hiding });
  }
  for (const { id, card } of shown) {
    await admin.patchTool(id, { card: { ...card, useInstead } });
  }
  const inAgent = [...shown, ...hidden].filter(({ hide }) => hide !== "agent");
  await admin.ok("PUT", "agents/clerk", {
    tools: [shown[1].id],
    discoverable_tools: inAgent.map(({ id }) => id).filter((id) => id !== shown[1].id),
  });
  // A sync that waits also waits for the cards to be embedded.
  await admin.sync("shop");
  return hidden;
}

/** Everything an agent is told, less the ids and times that are opaque. */
async function transcriptOf(generated, { hybrid, withHidden }) {
  const model = { TOOLCRIB_EMBEDDING_MODEL: "pairs", TOOLCRIB_EMBEDDING_URL: embeddings.url };
  const node = await startTestNode(hybrid ? model : {});
  try {
    const entries = entriesOf(generated);
    const loaded = withHidden ? entries : { ...entries, beside: [], elsewhere: [] };
    const useInstead = [...entries.beside, ...entries.elsewhere].map(({ id }) => id);
    const [replacement] = await load(node.admin, loaded, { ...generated, useInstead });
    const run = await node.admin.startRun({}, { agent: "clerk" });
    const told: unknown[] = [run.eligibleCount, run.tools];
    const hear = ({ status, body: { callId: _, snapshotId: __, ...body } }) =>
      told.push({ status, body });

    const everyTool = Object.values(entries).flat();
    const names = everyTool.flatMap(({ id, tool }) => [id, id.replace(".", "__"), tool.name]);
    for (const text of [...generated.queries, ...names]) hear(await run.search(text));
    for (const text of generated.queries.slice(0, 5)) {
      hear(await run.search(text, { domain: "money", state: "overdue", limit: 20 }));
      hear(await run.search(text, { schemas: 1 }));
    }
    const revocation = { reason: "replaced", replacement: replacement?.id };
    await node.admin.ok("POST", `tools/${entries.shown[0].id}/versions/1/revoke`, revocation);
    for (const name of names) hear(await run.call(name, { id: 7 }));
    for (const { id } of everyTool) {
      hear(await run.call(id, {}, { version: 1 }));
      hear(await run.call(`${id}s`));
      hear(await run.search(id, { schemas: 0 }));
    }

    const { ranker } = await node.admin.ok("GET", "/api/health");
    expect(ranker).toBe(hybrid ? "hybrid" : "lexical");
    return told;
  } finally {
    await node.stop();
  }
}

test.each([
  { ranker: "lexical", seed: 2 },
  { ranker: "hybrid", seed: 22 },
])("2: hidden tools change nothing that an agent is told ($ranker)", async ({ ranker, seed }) => {
  const hybrid = ranker === "hybrid";
  const property = fc.asyncProperty(catalog, async (generated) => {
    const alone = await transcriptOf(generated, { hybrid, withHidden: false });
    expect(await transcriptOf(generated, { hybrid, withHidden: true })).toEqual(alone);
    expect(alone.filter((reply) => reply.body?.tools?.length > 0).length).toBeGreaterThan(5);
    expect(alone.some((reply) => reply.body?.more?.length > 0)).toBe(true);
    expect(alone.some((reply) => reply.body?.error?.details?.suggestion)).toBe(true);
  });
  await fc.assert(property, { seed, numRuns: 2, endOnFailure: true });
});
