import { json } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
import { resultMessage } from "@/test/support/raw-mcp-backend";
import { answerNextPost } from "./fixtures/set-up";
import { setUpRaw } from "./fixtures/set-up-raw";

const CANCELLED = "its caller cancelled it";
const EVENTS = { "content-type": "text/event-stream" };
const received = (server) => server.received.map((text) => JSON.parse(text));
const methodsAt = (server) => received(server).map(({ method }) => method);

describe.each([
  ["sessions-events", true],
  ["modern-events", false],
  ["sse", true],
  ["stdio", true],
])("over %s", (transport, notifies) => {
  test("a cancelled call has no answer, the server is told, and the session goes on", async () => {
    const { backend, server, call } = await setUpRaw(transport);
    await backend.list();
    server.received.length = 0;
    const dropped = new Promise((resolve) => {
      server.intercept = ({ method }, response) =>
        void (method === "POST" && response.once("close", resolve));
    });
    const echo = server.onCall;
    const caller = new AbortController();
    server.onCall = () => caller.abort();
    const outcome = await call({}, { signal: caller.signal });
    expect(outcome).toEqual({ kind: "no_answer", reason: CANCELLED });

    if (transport !== "stdio") await dropped;
    if (notifies) {
      await vi.waitFor(() => expect(server.received).toHaveLength(2), 5000);
      const [{ id }, { params }] = received(server);
      expect(params).toEqual({ requestId: id });
    }
    server.onCall = echo;
    expect(await call()).toMatchObject({ isError: false });
    const told = notifies ? ["notifications/cancelled"] : [];
    expect(methodsAt(server)).toEqual(["tools/call", ...told, "tools/call"]);
  });

  test("a call that is cancelled before it is written is not sent", async () => {
    const { server, call } = await setUpRaw(transport);
    const notSent = { kind: "not_sent", reason: CANCELLED };
    const caller = new AbortController();
    const [whileConnecting, beside] = [call({}, { signal: caller.signal }), call()];
    caller.abort();
    expect(await whileConnecting).toEqual(notSent);
    expect(await beside).toMatchObject({ isError: false });
    expect(await call({}, { signal: caller.signal })).toEqual(notSent);
    await call();
    expect(methodsAt(server).filter((method) => method === "tools/call")).toHaveLength(2);
  });

  test("progress reaches its own call with every digit, and other requests are refused", async () => {
    const { server, call } = await setUpRaw(transport);
    const report = '"progress":1,"total":18446744073709551615,"message":"Halfway"';
    server.onCall = ({ id, notify, answer }) => {
      for (const token of [id, id + 1000]) {
        const params = `{"progressToken":${token},${report}}`;
        notify(`{"jsonrpc":"2.0","method":"notifications/progress","params":${params}}`);
      }
      notify('{"jsonrpc":"2.0","id":"s1","method":"roots/list"}');
      answer(resultMessage(id, '{"content":[]}'));
    };
    const events = [];
    await call({}, { onEvent: (event) => events.push(event) });
    expect(stringifyJson(events)).toBe(`[{"type":"progress","progress":{${report}}}]`);
    const refusal = { id: "s1", error: { code: -32601 } };
    await vi.waitFor(() => expect(received(server).at(-1)).toMatchObject(refusal), 5000);
  });
});

test("a call that is cancelled on its way to a socket is never written", async () => {
  const { backend, server, call } = await setUpRaw("sessions-json");
  await backend.list();
  server.received.length = 0;
  const caller = new AbortController();
  const outcome = call({}, { signal: caller.signal });
  caller.abort();
  expect((await outcome).kind).toBe("not_sent");
  await call();
  expect(methodsAt(server)).toEqual(["tools/call"]);
});

test("a stream that stays open after its answer is closed", async () => {
  const { backend, server, call } = await setUpRaw("modern-events");
  await backend.list();
  const closed = new Promise((resolve) => {
    server.intercept = (_, response) => void response.once("close", resolve);
  });
  server.onCall = ({ id, notify }) => notify(resultMessage(id, '{"content":[]}'));
  expect(await call()).toMatchObject({ isError: false });
  await closed;
});

test("a reply that answers another request ends the call at once", async () => {
  const { server, call } = await setUpRaw("modern-json");
  server.onCall = ({ answer }) => answer(resultMessage("null", "{}"));
  const reason = "its answer is not a JSON-RPC response";
  expect(await call()).toEqual({ kind: "no_answer", reason });
});

test("the stream for a session's notifications is taken up again when it ends", async () => {
  const { backend, server, onListChanged } = await setUpRaw("sessions-json");
  server.intercept = ({ method, headers }, response) => {
    if (method !== "GET") return false;
    response.writeHead(200, EVENTS);
    if (headers["last-event-id"] !== "7")
      return Boolean(response.end("retry: 1\nid: 7\ndata:\n\n"));
    response.write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n');
    return true;
  };
  await backend.list();
  await vi.waitFor(() => expect(onListChanged).toHaveBeenCalledOnce(), 5000);
});

test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01"])(
  "a server that chooses %s is spoken to in that revision, if it is known",
  async (revision) => {
    const { server, call } = await setUpRaw("sessions-json");
    const result = `{"protocolVersion":"${revision}","capabilities":{}}`;
    answerNextPost(server, (discovery) => {
      answerNextPost(server, async (response, request) =>
        response.end(resultMessage((await json(request)).id, result)),
      );
      discovery.writeHead(400).end();
    });
    server.onCall = vi.fn(server.onCall);
    await call();
    const spoken = server.onCall.mock.calls.map(([one]) => one.headers["mcp-protocol-version"]);
    expect(spoken).toEqual(revision.startsWith("20") ? [revision] : []);
  },
);

test("a legacy stream that names another origin is sent nothing", async () => {
  const { backend, server } = await setUpRaw("sse");
  const elsewhere = await setUpRaw("sse");
  server.intercept = (_, response) => {
    response
      .writeHead(200, EVENTS)
      .write(`event: endpoint\ndata: ${elsewhere.server.source.url}\n\n`);
    return true;
  };
  await expect(backend.list()).rejects.toMatchObject({ code: "invalid_source" });
  expect(elsewhere.server.received).toEqual([]);
});
