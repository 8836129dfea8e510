import { expect, test } from "vitest";
import { UNASKED } from "@/lib/sources/question";
import { resultMessage } from "@/test/support/raw-mcp-backend";
import { MOST_ASKING } from "./callers-channels";
import { echo, setUp } from "./fixtures/set-up";
import { setUpRaw } from "./fixtures/set-up-raw";

const as = (userId, canAsk = ["form"]) => ({ principal: { tenantId: "t", userId }, canAsk });
const [NOTHING, FORMS] = [{}, { elicitation: { form: {} } }];
const BOTH = { elicitation: { form: {}, url: {} } };
const PARAMS = '{"message":"Which?","requestedSchema":{"type":"object","properties":{}}}';
const QUESTION = `{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":${PARAMS}}`;

const sent = (server, method) =>
  server.received.map((text) => JSON.parse(text)).filter((one) => one.method === method);
const declared = (server) => sent(server, "initialize").map(({ params }) => params.capabilities);

test.each([
  ["sessions-events", undefined, [NOTHING, FORMS, FORMS, BOTH]],
  ["sessions-events", false, [NOTHING]],
  ["sessions-events", true, [BOTH, FORMS, FORMS, BOTH]],
  ["stdio", undefined, [NOTHING, FORMS, BOTH]],
])("over %s with elicitation %s, sessions declare %j", async (transport, elicitation, sessions) => {
  const { server, backend, call } = await setUpRaw(transport, { elicitation });
  await backend.list();
  for (const caller of [{}, as("ann"), as("bob"), as("ann"), as("ann", ["form", "url"]), {}]) {
    expect((await call({}, caller)).kind).toBe("answered");
  }
  expect(declared(server)).toEqual(sessions);
  expect(new Set(sent(server, "tools/call").map(({ id }) => id)).size).toBe(6);
});

test("a source with elicitation off relays no question", async () => {
  const { server, call } = await setUpRaw("sessions-events", { elicitation: false });
  server.onCall = ({ id, notify, answer }) => {
    notify(QUESTION);
    answer(resultMessage(id, '{"content":[]}'));
  };
  expect(await call({}, as("ann"))).toMatchObject({ kind: "answered", unasked: UNASKED.caller });
});

test("a server of 2026-07-28 has one connection for all callers", async () => {
  const { server, call } = await setUpRaw("modern-json");
  for (const caller of [{}, as("ann"), as("bob")]) await call({}, caller);
  expect(sent(server, "server/discover")).toHaveLength(1);
});

test("a server that refuses a second session serves everyone in its first", async () => {
  const { server, call } = await setUp([echo]);
  await call("echo");
  server.intercept = ({ headers }, response) =>
    !headers["mcp-session-id"] && Boolean(response.writeHead(400).end());
  expect(await call("echo", {}, as("ann"))).toMatchObject({ kind: "answered", isError: false });
  expect(server.calls).toHaveLength(2);
});

test("the user who was asked first keeps their process, and no more start than the limit", async () => {
  const { server, call } = await setUpRaw("stdio");
  const { onCall } = server;
  server.onCall = ({ notify }) => notify(QUESTION);
  const ask = async (name) => (await call({}, as(name))).open;
  const held = [await ask("ann"), await ask("ann")];
  expect(declared(server)).toEqual([FORMS]);
  const others = Array.from({ length: MOST_ASKING.processes - 1 }, (_, index) => `user${index}`);
  held.push(...(await Promise.all(others.map(ask))));

  server.onCall = onCall;
  await call({}, as("late"));
  expect(declared(server).slice(MOST_ASKING.processes)).toEqual([NOTHING]);
  for (const open of held) open.end();
  await Promise.all(held.map(({ ended }) => ended));
  await call({}, as("late"));
  expect(declared(server).at(-1)).toEqual(FORMS);
});
