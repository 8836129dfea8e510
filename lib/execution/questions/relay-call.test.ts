import { randomUUID } from "node:crypto";
import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parseJson } from "@/lib/platform/json";
import { ownNodeLock } from "@/lib/platform/node-lock";
import { publishPlatform } from "@/lib/platform/platform";
import { beginStopping } from "@/lib/platform/stopping";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp, MCP_CLIENTS } from "@/test/support/mcp-clients";
import { resultMessage, startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import {
  askingTools,
  FORM,
  LINK,
  postRound,
  round,
  SIGN_IN,
  STATE,
  textOf,
} from "./fixtures/asking-tools";

const ERAS = ["sessions", "modern"];
const SOON = { timeout: 10_000, interval: 20 };
const named = (name) => ({ action: "accept", content: { name } });
const codeOf = (result) => result.structuredContent?.error?.code;
const sources = {};
let node;
let other;

beforeAll(async () => {
  node = await startTestNode();
  other = await startTestNode({ DATABASE_URL: node.ctx.config.DATABASE_URL });
  publishPlatform(node.ctx);
  for (const protocol of ERAS) {
    const made = askingTools(protocol === "modern");
    sources[protocol] = { ...made, server: await startMcpBackend(made.tools, { protocol }) };
    await node.admin.addSource(protocol, { type: "mcp", url: sources[protocol].server.url });
  }
  const policy = { approval: true, approver: "user" };
  await node.admin.ok("PUT", "policies/ask", {
    ...policy,
    tools: ERAS.map((era) => `${era}.guarded`),
  });
});
afterAll(async () => {
  await other?.stop();
  await node?.stop();
  for (const { server } of Object.values(sources)) await server.close();
});

/** Route handlers serve the node that was published last. */
function moveTo({ ctx }) {
  publishPlatform(ctx);
  onTestFinished(() => publishPlatform(node.ctx));
}

async function newUser(tenantId = "tenant-a") {
  const userId = randomUUID();
  const run = await node.admin.startRun({ userId, tenantId });
  const logged = async () => (await node.admin.ok("GET", `calls?user=${userId}`)).items;
  const outcomes = async () => (await logged()).map(({ outcome }) => outcome);
  const send = (args, answering) => round(node.url, run.token, args, answering);
  return { userId, run, outcomes, send };
}

async function asking(run, kind, answers, elicitation = { form: {}, url: {} }) {
  const seen = [];
  const answer = async ({ params }) => answers[seen.push(params) - 1];
  return { seen, ...(await connectMcp(node.url, run.token, kind, { elicitation, answer })) };
}

describe.each(ERAS)("a backend that speaks %s", (era) => {
  const book = (questions = [FORM], tool = "book") => ({
    tool: `${era}.${tool}`,
    arguments: { questions },
    idempotencyKey: "k",
  });
  const effectsOf = (name) => sources[era].effects.filter((heard) => heard.includes(name));

  test.each(MCP_CLIENTS)("asks the client %s twice, within one approved write", async (kind) => {
    const { run, outcomes } = await newUser();
    const answers = [{ action: "accept", content: {} }, named("Ada"), { action: "decline" }];
    const { call, seen } = await asking(run, kind, answers);
    const result = await call("execute_tool", book([FORM, LINK], "guarded"));
    expect(textOf(result)).toBe("Ada decline");
    expect(seen).toHaveLength(3);
    expect(seen[1].message).toMatch(new RegExp(`^The source "${era}" asks.*\n\nWhose name\\?$`));
    expect(seen[2]).toMatchObject({ mode: "url", url: SIGN_IN });

    const trace = await run.trace();
    const sent = trace.events.filter(({ stage }) => stage === "execute");
    const callId = result._meta["toolcrib/call"];
    expect(sent).toMatchObject([
      { outcome: "input_required", detail: { callId, asked: ["form"] } },
      { outcome: "input_required", detail: { callId, answered: ["accept"], asked: ["url"] } },
      { outcome: "ok", detail: { callId, answered: ["decline"] } },
    ]);
    expect(JSON.stringify(trace) + node.logs.join()).not.toMatch(/Whose name|"Ada"|ticket=/);
    expect(await outcomes()).toEqual(["approval_required", "ok"]);
  });

  test("goes on through another node, and acts once on an answer that comes twice", async () => {
    const { userId, send } = await newUser();
    const args = { ...book([FORM, FORM]), idempotencyKey: undefined };
    const first = await send(args);
    expect(JSON.stringify(first) + Buffer.from(first.requestState, "base64url")).not.toContain(
      STATE,
    );
    moveTo(other);
    const to = await send(args, { to: first, answer: named(userId) });
    const again = () => send(args, { to, answer: named("too") });
    for (const twin of await Promise.all([again(), again()])) {
      expect([`${userId} too`, "call_in_progress"]).toContain(codeOf(twin) ?? textOf(twin));
    }
    expect((await again())._meta["toolcrib/replayed"]).toBe(true);
    expect(textOf(await send(args, { to: first, answer: named("x") }))).toBe(`${userId} too`);
    expect(effectsOf(userId)).toHaveLength(1);
  });

  test("reports progress after an answer, and hears a cancellation, through another node", async () => {
    const { run, send, outcomes } = await newUser();
    const args = { ...book(), arguments: { questions: [FORM], hangs: true } };
    const to = await send(args);
    moveTo(other);
    const { body } = await postRound(node.url, run.token, args, { to, answer: named("Ada") });
    let heard = "";
    // Leaving the loop closes the request.
    for await (const chunk of body) {
      heard += Buffer.from(chunk);
      if (heard.includes('"progress":1')) break;
    }
    await vi.waitFor(async () => {
      expect(sources[era].signals.at(-1).aborted).toBe(true);
      expect(await outcomes()).toEqual(["outcome_unknown"]);
    }, SOON);
  });

  test("is not called again for the same key while its question is open", async () => {
    const { run, send } = await newUser();
    const to = await send(book());
    const { calls } = sources[era].server;
    const [before, { headers }] = [calls.length, calls.at(-1)];
    expect(codeOf(await send(book()))).toBe("call_in_progress");
    expect(calls).toHaveLength(before);
    await send(book(), { to, answer: named("Ada") });
    expect(calls.at(-1).headers["idempotency-key"]).toBe(headers["idempotency-key"]);
    const { body } = await run.call(`${era}.book`, book().arguments, { idempotencyKey: "k" });
    const callId = decodeJwt(calls.at(-1).headers["toolcrib-context"]).call;
    expect(body).toMatchObject({ status: "ok", replayed: true, callId });
  });

  test("never hears the answer of a user who has been suspended meanwhile", async () => {
    const { userId, send, outcomes } = await newUser();
    const to = await send(book());
    const suspend = (suspended) =>
      node.admin.ok("PUT", `tenants/tenant-a/users/${userId}`, { suspended });
    await suspend(true);
    moveTo(other);
    expect(codeOf(await send(book(), { to, answer: named(userId) }))).toBe("not_authorized");
    if (era === "sessions") {
      await vi.waitFor(() => expect(sources[era].signals.at(-1).aborted).toBe(true), SOON);
    }
    expect((await outcomes()).sort()).toEqual(["not_authorized", "outcome_unknown"]);
    await suspend(false);
    expect(codeOf(await send(book(), { to, answer: named(userId) }))).toBe("outcome_unknown");
    expect(effectsOf(userId)).toEqual([]);
  });

  test("does not go on with a call that has come to need an approval", async () => {
    const { send } = await newUser();
    const to = await send(book([FORM], "look"));
    await node.admin.patchTool(`${era}.look`, { approval: true });
    onTestFinished(() => node.admin.patchTool(`${era}.look`, { approval: null }));
    const refused = await send(book([FORM], "look"), { to, answer: named("Ada") });
    expect(codeOf(refused)).toBe("not_authorized");
  });

  test("leaves a write unknown, and a read free, when nobody answers", async () => {
    const { run, send } = await newUser();
    for (const tool of ["book", "look"]) await send(book([FORM], tool));
    await node.ctx.db.call.updateMany({
      where: { runId: run.id },
      data: { deadline: new Date(0) },
    });
    expect(codeOf(await send(book()))).toBe("outcome_unknown");
    expect((await send(book([FORM], "look"))).resultType).toBe("input_required");
  });

  test("gives a caller who cannot be asked an error that says so", async () => {
    const { run } = await newUser();
    const { body } = await run.call(`${era}.book`, { questions: [FORM] });
    const { call, seen } = await asking(run, "2.x at 2026-07-28", [], { form: {} });
    const result = await call("execute_tool", book([LINK]));
    expect([body.status, result.isError, seen]).toEqual(["tool_error", true, []]);
    for (const text of [textOf(body.result), textOf(result)]) {
      expect(text).toContain(`"${era}" asked for input, and its question was not put to the user`);
    }
  });
});

test("a write whose question could not be put is not sent again for its key", async () => {
  const { run, send } = await newUser();
  const args = { tool: "modern.book", arguments: { questions: [FORM] }, idempotencyKey: "k" };
  await run.call(args.tool, args.arguments, { idempotencyKey: "k" });
  expect(await send(args)).toMatchObject({ isError: true, _meta: { "toolcrib/replayed": true } });
});

test("long numbers in a form and in its answer keep every digit between nodes", async () => {
  const long = "9007199254740993";
  const raw = await startRawMcpBackend("sessions-events");
  onTestFinished(() => raw.close());
  const schema = `{"type":"object","properties":{"n":{"type":"integer","default":${long}}}}`;
  const params = `{"message":"How many?","requestedSchema":${schema}}`;
  raw.onCall = async ({ id, notify, answer }) => {
    notify(`{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":${params}}`);
    await vi.waitUntil(() => raw.received.some((text) => text.includes(`"n":${long}`)), SOON);
    answer(resultMessage(id, `{"content":[],"structuredContent":{"n":${long}}}`));
  };
  await node.admin.addSource("raw", { type: "mcp", ...raw.source });
  const { run } = await newUser();
  const post = async (answering) =>
    (await postRound(node.url, run.token, { tool: "raw.echo" }, answering)).text();
  const asked = await post();
  expect(asked).toContain(`"default":${long}`);
  moveTo(other);
  const to = JSON.parse(/\{.*\}/.exec(asked)[0]).result;
  const answer = { action: "accept", content: parseJson(`{"n":${long}}`) };
  expect(await post({ to, answer })).toContain(`"structuredContent":{"n":${long}}`);
});

test("a backend that tires of waiting has its own answer recorded, for the user who comes late", async () => {
  const { send, outcomes } = await newUser();
  const args = { tool: "sessions.book", arguments: { questions: [FORM], timeout: 200 } };
  const to = await send(args);
  await vi.waitFor(async () => expect(await outcomes()).toEqual(["tool_error"]), SOON);
  expect(textOf(await send(args, { to, answer: named("Ada") }))).toContain("timed out");
});

test("only a request that a lost node held open is lost with it", async () => {
  const { send } = await newUser();
  const calls = ERAS.map((era) => ({ tool: `${era}.book`, arguments: { questions: [FORM] } }));
  moveTo(other);
  const asked = [await send(calls[0]), await send(calls[1])];
  await node.ctx.pool.query(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' AND objid = $1",
    [await ownNodeLock(other.ctx)],
  );
  moveTo(node);
  const answer = named("Ada");
  expect(codeOf(await send(calls[0], { to: asked[0], answer }))).toBe("outcome_unknown");
  expect(textOf(await send(calls[1], { to: asked[1], answer }))).toBe("Ada");
});

test("calls that wait for their users take no place from calls at work, or from another tenant", async () => {
  const { url } = sources.sessions.server;
  await node.admin.addSource("small", { type: "mcp", url, maxConcurrentCalls: 2 });
  const [one, two] = [await newUser("tenant-a"), await newUser("tenant-b")];
  const args = { tool: "small.book", arguments: { questions: [FORM] } };
  const to = await one.send(args);
  expect(textOf(await one.send(args))).toContain("not put to the user");
  expect((await two.send(args)).resultType).toBe("input_required");
  expect((await one.run.call("small.book", { questions: [] })).body.status).toBe("ok");
  expect(textOf(await one.send(args, { to, answer: named("Ada") }))).toBe("Ada");
});

// Last, as the other node holds nothing afterwards.
test("a node that stops ends the requests that it holds, and records them as unknown", async () => {
  const { send, outcomes } = await newUser();
  moveTo(other);
  await send({ tool: "sessions.book", arguments: { questions: [FORM] } });
  beginStopping(other.ctx);
  moveTo(node);
  await vi.waitFor(async () => {
    expect(sources.sessions.signals.at(-1).aborted).toBe(true);
    expect(await outcomes()).toEqual(["outcome_unknown"]);
  }, SOON);
});
