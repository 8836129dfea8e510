import { setImmediate } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import { MAX_ROUNDS, UNASKED } from "@/lib/sources/question";
import { resultMessage } from "@/test/support/raw-mcp-backend";
import { setUp } from "./fixtures/set-up";
import { setUpRaw } from "./fixtures/set-up-raw";
import { readInputRequests, readQuestion } from "./read-questions";

const BOTH = ["form", "url"];
const FORM = { message: "Which?", requestedSchema: { type: "object", properties: {} } };
const ACCEPT = { question: { action: "accept", content: {} } };
const DONE = '{"content":[]}';
const as = (userId, more) => ({ principal: { tenantId: "t", userId }, canAsk: BOTH, ...more });

/** A server whose every move the test makes. */
async function scripted(transport, config) {
  const { server, call } = await setUpRaw(transport, config);
  let lastId = 0;
  const replyTo = (id) =>
    vi.waitFor(
      () => {
        const text = server.received.find((one) => JSON.parse(one).id === id);
        return text ?? Promise.reject(new Error("No reply yet"));
      },
      { interval: 5 },
    );
  async function begin(extra) {
    const arrival = new Promise((resolve) => (server.onCall = resolve));
    const outcome = call({}, extra);
    const sent = await arrival;
    function ask(params = JSON.stringify(FORM), method = "elicitation/create") {
      const id = `q${++lastId}`;
      sent.notify(`{"jsonrpc":"2.0","id":"${id}","method":"${method}","params":${params}}`);
      return () => replyTo(id);
    }
    return { outcome, ask, finish: () => sent.answer(resultMessage(sent.id, DONE)) };
  }
  return { server, begin };
}

describe.each(["sessions-events", "sse", "stdio"])("over %s", (transport) => {
  test("a question and its answer keep every digit, and a fresh context goes only in a header", async () => {
    const { server, begin } = await scripted(transport);
    const contexts = [];
    server.intercept = ({ headers }) => void contexts.push(headers["toolcrib-context"]);
    const call = await begin(as("ann"));
    const schema =
      '{"type":"object","properties":{"n":{"type":"integer","maximum":9007199254740993}}}';
    const reply = call.ask(`{"message":"How many?","requestedSchema":${schema}}`);
    const asked = await call.outcome;
    expect(stringifyJson(asked.questions.question.requestedSchema)).toBe(schema);

    const content = parseJson('{"n":9007199254740993}');
    const next = asked.open.resume({ question: { action: "accept", content } }, { context: "new" });
    const text = await reply();
    expect(text).toContain('"content":{"n":9007199254740993}');
    expect(Object.keys(JSON.parse(text).result)).toEqual(["action", "content"]);
    expect(contexts.at(-1)).toBe(transport === "stdio" ? undefined : "new");
    call.finish();
    expect(await next).toMatchObject({ kind: "answered", isError: false });
  });
});

test("calls of two users each get the question that came on their own stream", async () => {
  const { begin } = await scripted("sessions-events");
  const calls = { ann: await begin(as("ann")), bob: await begin(as("bob")) };
  for (const name of ["bob", "ann"]) calls[name].ask(JSON.stringify({ ...FORM, message: name }));
  for (const [name, call] of Object.entries(calls)) {
    const { questions, open } = await call.outcome;
    expect(questions.question.message).toBe(name);
    open.end();
  }
});

test("a question that names no call is refused while two calls are at work", async () => {
  const { begin } = await scripted("sse");
  const calls = [await begin(as("ann")), await begin(as("ann"))];
  expect(await calls[0].ask()()).toContain(UNASKED.unattributed);
  for (const call of calls) call.finish();
  for (const call of calls) expect((await call.outcome).kind).toBe("answered");
});

describe.each(["sse", "stdio"])("over %s, a question that comes after its call", (transport) => {
  test.each([
    ["another user", as("bob")],
    ["a playground run in the user's name", as("ann", { trial: {}, runId: "run" })],
  ])("does not reach %s, who can be asked in their next call", async (_, other) => {
    const { begin } = await scripted(transport);
    const ann = await begin(as("ann"));
    ann.finish();
    await ann.outcome;
    const next = await begin(other);
    expect(await ann.ask()()).toContain(UNASKED.unattributed);
    next.finish();
    expect((await next.outcome).kind).toBe("answered");

    const again = await begin(other);
    again.ask();
    const { kind, open } = await again.outcome;
    open.end();
    expect(kind).toBe("asked");
  });
});

test.each(["sessions", "sse"])("users are asked side by side over %s", async (protocol) => {
  const handler = async ({ message }, _call, _progress, { ask }) =>
    (await ask({ ...FORM, message }, { unrelated: true })).content.name;
  const { call } = await setUp([{ name: "ask", handler }], { protocol });
  async function talk(name) {
    const { questions, open } = await call("ask", { message: name }, as(name));
    const answers = { question: { action: "accept", content: { name } } };
    const { result } = await open.resume(answers, { context: "c" });
    expect([questions.question.message, result.content[0].text]).toEqual([name, name]);
  }
  await Promise.all(["ann", "bob"].map(talk));
});

test("the time limit stands still while the user thinks, and runs again after", async () => {
  const { begin } = await scripted("sessions-events", { timeoutMs: 5000 });
  const warm = await begin(as("ann"));
  warm.finish();
  await warm.outcome;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    const call = await begin(as("ann"));
    call.ask();
    const { open } = await call.outcome;
    vi.advanceTimersByTime(60_000);
    const next = open.resume(ACCEPT, { context: "c" });
    expect(await Promise.race([open.ended, setImmediate()])).toBeUndefined();
    vi.advanceTimersByTime(5000);
    expect((await next).kind).toBe("no_answer");
  } finally {
    vi.useRealTimers();
  }
});

test("a tool that never stops asking is refused, as are sampling and roots", async () => {
  const { begin } = await scripted("sessions-events");
  const call = await begin(as("ann"));
  for (const method of ["sampling/createMessage", "roots/list"]) {
    expect(await call.ask("{}", method)()).toContain("Method not found");
  }
  let next = call.outcome;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    call.ask();
    next = (await next).open.resume(ACCEPT, { context: "c" });
  }
  expect(await call.ask()()).toContain(UNASKED.many);
  call.finish();
  expect(await next).toMatchObject({ kind: "answered", unasked: UNASKED.many });
});

test.each([
  [undefined, {}],
  [["url"], { elicitation: { url: {} } }],
])("a server of 2026-07-28 is told what this caller can be asked: %j", async (canAsk, declared) => {
  const { server, call } = await setUpRaw("modern-json");
  await call({}, as("ann", { canAsk }));
  const { _meta } = JSON.parse(server.received.at(-1)).params;
  expect(_meta["io.modelcontextprotocol/clientCapabilities"]).toEqual(declared);
});

const link = (url) => ({ mode: "url", message: "Open", url });

test.each([
  [link("javascript:alert(1)"), UNASKED.malformed],
  [link("file:///etc/passwd"), UNASKED.malformed],
  [link("https://bank.example@evil.example/"), UNASKED.malformed],
  [link("https://a.example/\nAlso"), UNASKED.malformed],
  [{ message: "Which?" }, UNASKED.malformed],
  [{ ...FORM, requestedSchema: { type: "array" } }, UNASKED.malformed],
  [{ ...FORM, message: "x".repeat(64_001) }, UNASKED.large],
])("unusable question %# is not relayed", (params, why) => {
  expect(readQuestion(params, BOTH)).toBe(why);
});

test("one request that cannot be relayed stops its whole round", () => {
  const form = { method: "elicitation/create", params: FORM };
  const read = (inputRequests, modes = BOTH) => readInputRequests({ inputRequests }, modes);
  expect(read({ form, roots: { method: "roots/list" } })).toBe(UNASKED.other);
  expect(read({ form }, ["url"])).toBe(UNASKED.caller);
  expect(read({ ...Array(9).fill(form) })).toBe(UNASKED.many);
});
