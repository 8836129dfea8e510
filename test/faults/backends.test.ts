import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "../support/api";
import { runCommand } from "../support/command";
import { ordersSource, startHttpBackend } from "../support/http-backend";
import { startMcpBackend } from "../support/mcp-backend";
import { startTestNode, type TestNode } from "../support/test-node";
import { holdingSource, startLoad } from "./load";

const MEGABYTE = Buffer.alloc(1_000_000, "x");
let node: TestNode;

// Every test here also runs without the embedding model that its node was told to use.
beforeAll(async () => {
  node = await startTestNode({ TOOLCRIB_EMBEDDING_MODEL: import.meta.dirname });
});
afterAll(() => node.stop());

const idsFound = async (run) =>
  (await run.search("create an order", { limit: 20 })).body.tools.map((tool) => tool.id);

test("without its embedding model, a node says it is degraded and searches by words", async () => {
  const load = await startLoad(() => [node]);
  await expect
    .poll(() => node.as().ok("GET", "/api/health"), EVENTUALLY)
    .toMatchObject({ status: "degraded", ranker: "lexical" });
  await load.finish();
  const { stdout } = await runCommand(node, ["doctor"]);
  expect(stdout).toMatch(/^warning +node .* is degraded: search matches words only\./m);
});

test("a backend that hangs holds up only its own calls, and is then left out", async () => {
  const load = await startLoad(() => [node]);
  const { backend, held, holding } = await holdingSource(node, "stuck");
  const run = await node.admin.startRun();
  const write = (at) => run.call("stuck.createOrder", {}, { idempotencyKey: `key-${at}` });
  const hanging = Array.from({ length: 40 }, (_, at) => write(at));
  await holding(40);
  await load.flowing();

  backend.answer = (_request, response) => void response.destroy();
  for (const response of held) response.destroy();
  expect(new Set((await Promise.all(hanging)).map(outcomeOf))).toEqual(
    new Set(["502 outcome_unknown"]),
  );
  expect(outcomeOf(await write(0))).toBe("502 outcome_unknown");
  await expect.poll(() => idsFound(run), EVENTUALLY).not.toContain("stuck.createOrder");
  expect(outcomeOf(await write(40))).toBe("503 backend_unavailable");
  expect(backend.requests.filter(({ method }) => method === "POST")).toHaveLength(40);
  await load.finish();
});

test("a backend that flaps gets each write at most once, and returns to search", async () => {
  const load = await startLoad(() => [node]);
  let backend = await startHttpBackend();
  onTestFinished(() => backend.close());
  await node.admin.addSource("flaky", ordersSource(backend.url));
  const run = await node.admin.startRun();
  const write = async (note) =>
    outcomeOf(await run.call("flaky.createOrder", { body: { note } }, { idempotencyKey: note }));

  for (const round of ["a", "b"]) {
    backend.answer = (_request, response) => void response.destroy();
    expect(await write(`${round}-cut`)).toBe("502 outcome_unknown");
    await backend.close();
    for (const _attempt of [1, 2]) {
      expect(await write(`${round}-late`)).toBe("503 backend_unavailable");
    }
    await expect.poll(() => idsFound(run), EVENTUALLY).not.toContain("flaky.createOrder");

    backend = await startHttpBackend(backend.port);
    await expect.poll(() => write(`${round}-late`), EVENTUALLY).toBe("200 ok");
    expect(await write(`${round}-cut`)).toBe("502 outcome_unknown");
    const posts = backend.requests.filter(({ method }) => method === "POST");
    expect(posts.map(({ body }) => JSON.parse(body).note)).toEqual([`${round}-late`]);
    expect(await idsFound(run)).toContain("flaky.createOrder");
  }
  await load.finish();
});

test.each(["openapi", "mcp"])("an answer of 100 MB from %s is cut off and named", async (type) => {
  const load = await startLoad(() => [node]);
  const sent = { answers: 0, megabytes: 0 };
  function* hundredMegabytes() {
    yield '{"text":"';
    while (sent.megabytes++ < 100) yield MEGABYTE;
  }
  function flood(response) {
    sent.answers++;
    response.writeHead(200, { "content-type": "application/json" });
    pipeline(Readable.from(hundredMegabytes(), { objectMode: false }), response).catch(() => {});
    return true;
  }
  const isMcp = type === "mcp";
  const backend = await (isMcp ? startMcpBackend([{ name: "createOrder" }]) : startHttpBackend());
  onTestFinished(backend.close);
  await node.admin.addSource(type, isMcp ? { type, url: backend.url } : ordersSource(backend.url));
  backend.answer = (_request, response) => void flood(response);
  backend.intercept = ({ headers }, response) => "toolcrib-context" in headers && flood(response);
  const run = await node.admin.startRun();
  const write = () => run.call(`${type}.createOrder`, {}, { idempotencyKey: "once" });

  const reply = await write();
  expect(outcomeOf(reply)).toBe("200 tool_error");
  expect(reply.body.result.content[0].text).toMatch(/10 Mi?B/);
  expect((await write()).body).toEqual({ ...reply.body, replayed: true });
  expect(sent.answers).toBe(1);
  expect(sent.megabytes).toBeLessThan(50);
  await load.finish();
});
