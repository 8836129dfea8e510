import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { digestOf } from "@/lib/catalog/digest";
import { outcomeOf } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { ADMIN_KEY, startTestNode } from "@/test/support/test-node";

const ID = "1234567890123456789";
const NEXT_ID = "1234567890123456790";

const specWith = (id) => `{"openapi":"3.1.0","info":{"title":"Posts","version":"1"},"paths":{
  "/posts/{id}":{"delete":{"operationId":"deletePost","parameters":[
    {"name":"id","in":"path","required":true,"schema":${id}},
    {"name":"page","in":"query","schema":{"type":"integer"}},
    {"name":"note","in":"query","schema":{"type":["string","null"]}}],
    "responses":{"200":{"description":"Done"}}}}}}`;

let node;
let backend;
let source;
let tool;
let run;
let sources = 0;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
});
afterAll(() => node.stop().then(backend.close));

const declare = (id) =>
  node.admin.addSource(source, { type: "openapi", baseUrl: backend.url, spec: specWith(id) });

beforeEach(async () => {
  source = `posts${++sources}`;
  tool = `${source}.deletePost`;
  Object.assign(backend, { requests: [], answer: () => ({ ok: true }) });
  await declare('{"type":"integer","maximum":9223372036854775807}');
  run = await node.admin.startRun();
});

/** The test's own JSON would round, so it writes and reads text. */
async function send(method, path, body, token = ADMIN_KEY) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${node.url}/api/v1/${path}`, { method, headers, body });
  const text = await response.text();
  return { status: response.status, text, body: JSON.parse(text) };
}

const call = (args, key = null) =>
  send(
    "POST",
    `runs/${run.id}/calls`,
    `{"tool":"${tool}","arguments":${args},"idempotencyKey":${JSON.stringify(key)}}`,
    run.token,
  );
const urls = () => backend.requests.map(({ url }) => url);

function answerWith(text, status = 200) {
  backend.answer = (_, response) =>
    void response.writeHead(status, { "content-type": "application/json" }).end(text);
}

describe("long numbers", () => {
  test("an id names its own record, in the call and in its stored answer", async () => {
    answerWith(`{"deleted":${ID}}`);
    for (const reply of [await call(`{"id":${ID}}`, "k"), await call(`{"id":"${ID}"}`, "k")]) {
      expect(reply.text).toContain(`"structuredContent":{"deleted":${ID}}`);
    }
    expect(outcomeOf(await call(`{"id":${NEXT_ID}}`, "k"))).toBe("409 idempotency_conflict");
    expect(urls()).toEqual([`/posts/${ID}`]);
  });

  test("an approval shows one id and covers no other", async () => {
    await node.admin.patchTool(tool, { approval: `arguments.id >= ${ID}` });
    expect(outcomeOf(await call('{"id":1234567890123456788}'))).toBe("200 ok");
    const { approvalId } = (await call(`{"id":"${ID}"}`)).body;
    expect((await send("GET", "approvals?status=pending")).text).toContain(
      `"arguments":{"id":${ID}}`,
    );
    await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    expect(outcomeOf(await call(`{"id":${NEXT_ID}}`))).toBe("202 approval_required");
    expect(outcomeOf(await call(`{"id":${ID}}`))).toBe("200 ok");
    expect(urls()).toEqual(["/posts/1234567890123456788", `/posts/${ID}`]);
  });

  test("a run's context is stored whole", async () => {
    await node.admin.patchTool(tool, { allowIf: "arguments.id == context.post" });
    const request = `{"principal":{"tenantId":"t","userId":"u"},"context":{"post":${ID}}}`;
    run = (await send("POST", "runs", request)).body;
    // An admin key finds the run by its id, and so in Postgres.
    const asAdmin = (id) =>
      send("POST", `runs/${run.id}/calls`, `{"tool":"${tool}","arguments":{"id":${id}}}`);
    expect(outcomeOf(await asAdmin(NEXT_ID))).toBe("403 not_authorized");
    expect(outcomeOf(await asAdmin(ID))).toBe("200 ok");
  });

  test("a schema's numbers are handed out and enforced as written", async () => {
    const found = await send("POST", `runs/${run.id}/search`, `{"query":"${tool}"}`);
    expect(found.text).toContain('"maximum":9223372036854775807');
    expect(outcomeOf(await call('{"id":9223372036854775808}'))).toBe("422 invalid_arguments");
  });

  test.each([
    ['{"type":"integer","maximum":9223372036854775807}', 0],
    [`{"enum":[${ID}]}`, 1],
  ])("a version stored with %s rounded makes %i new ones", async (id, changed) => {
    await declare(JSON.stringify(JSON.parse(id)));
    const stored = await node.ctx.db.toolVersion.findFirstOrThrow({
      where: { toolId: tool, status: "active" },
    });
    expect(stored.digest).toBe(digestOf(tool, JSON.parse(stored.definition)));
    expect(await declare(id)).toMatchObject({ changed });
  });

  test.each(["1e999", "1e-999999999", `0.${"1".repeat(1000)}`])(
    "a number past the limits is refused",
    async (page) => {
      expect((await call(`{"id":1,"page":${page}}`)).body.error.details.field).toBe(
        "arguments.page",
      );
    },
  );
});

describe("arguments as models send them", () => {
  test("are repaired before rules and keys see them, and the trace says where", async () => {
    await node.admin.patchTool(tool, { allowIf: "arguments.page == 2 && !has(arguments.note)" });
    const asText = JSON.stringify('{"id":7,"page":"2","note":null}');
    expect(outcomeOf(await call(asText, "k"))).toBe("200 ok");
    expect((await call('{"id":7,"page":2}', "k")).body.replayed).toBe(true);
    expect(urls()).toEqual(["/posts/7?page=2"]);
    const [first, second] = (await run.trace()).events.filter(({ stage }) => stage === "select");
    expect(first.detail).toMatchObject({
      repaired: ["/note", "/page"],
      repairedFields: ["/arguments"],
      argumentsHash: second.detail.argumentsHash,
    });
    expect(second.detail.repaired).toBeUndefined();
  });

  test("are repaired in nothing else", async () => {
    const { error } = (await call('{"id":null,"page":"2","note":5}')).body;
    expect(error.details.problems.map(({ path }) => path)).toEqual(["/id", "/note"]);
    expect(outcomeOf(await call('"{not JSON"'))).toBe("400 invalid_request");
    await call('{"id":1,"note":"2"}');
    expect(urls()).toEqual(["/posts/1?note=2"]);
  });

  test("still match a key that was stored with their nulls", async () => {
    await call('{"id":7,"note":null}', "k");
    const argumentsHash = node.ctx.keyring.hash({ id: 7, note: null });
    await node.ctx.db.call.updateMany({ where: { runId: run.id }, data: { argumentsHash } });
    expect((await call('{"id":7,"note":null}', "k")).body.replayed).toBe(true);
  });

  test("are repaired for the meta-tools too", async () => {
    const mcp = await connectMcp(node.url, run.token);
    expect(
      (await mcp.json("search_tools", { query: "delete post", limit: "1" })).tools,
    ).toHaveLength(1);
    expect((await run.search("delete post", { limit: "1" })).body.tools).toHaveLength(1);
    await mcp.call("execute_tool", { tool, arguments: `{"id":${ID},"page":"2"}` });
    expect(urls()).toEqual([`/posts/${ID}?page=2`]);
  });
});

describe("bytes and answers", () => {
  test("a request in Latin-1 is refused", async () => {
    const body = Buffer.from('{"principal":{"tenantId":"Müller","userId":"u"}}', "latin1");
    expect((await send("POST", "runs", body)).body.error).toMatchObject({
      code: "invalid_request",
      message: expect.stringContaining("UTF-8"),
    });
  });

  test("an answer too deep to structure comes whole as text, and settles its key", async () => {
    const deep = `${'{"a":'.repeat(20_000)}${ID}${"}".repeat(20_000)}`;
    answerWith(deep);
    const [first, again] = [await call('{"id":1}', "k"), await call('{"id":1}', "k")];
    expect(first.body.result).toEqual({
      content: [
        { type: "text", text: deep },
        { type: "text", text: expect.stringContaining("limit of 256 levels") },
      ],
    });
    expect(again.body).toEqual({ ...first.body, replayed: true });
  });

  test("a call that was turned away keeps neither its key nor its approval", async () => {
    await node.admin.patchTool(tool, { approval: true });
    const { approvalId } = (await call('{"id":1}', "k")).body;
    await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    answerWith("{}", 429);
    expect((await call('{"id":1}', "k")).body).toMatchObject({
      status: "tool_error",
      http: { status: 429 },
    });
    answerWith("{}");
    expect(outcomeOf(await call('{"id":1}', "k"))).toBe("200 ok");
    expect((await call('{"id":1}', "k")).body).toMatchObject({
      replayed: true,
      http: { status: 200 },
    });
    expect(urls()).toHaveLength(2);
  });
});
