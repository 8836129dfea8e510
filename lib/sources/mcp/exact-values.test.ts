import { json } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { ExactNumber, parseJson, stringifyJson } from "@/lib/platform/json";
import { exactJsonText } from "@/test/support/exact-json";
import { RAW_TRANSPORTS, resultMessage } from "@/test/support/raw-mcp-backend";
import { answerNextPost } from "./fixtures/set-up";
import { setUpRaw } from "./fixtures/set-up-raw";

const ID = "1234567890123456789";
const DEEP = `${"[".repeat(20_000)}${ID}${"]".repeat(20_000)}`;
const latin1 = (text) => Buffer.from(text, "latin1");
const textOf = (outcome) => outcome.result.content[0].text;

describe.each(RAW_TRANSPORTS)("over %s", (transport) => {
  test("arguments, results and schemas keep every digit", async () => {
    const { backend, call, server } = await setUpRaw(transport);
    const property = fc.asyncProperty(exactJsonText, async (value) => {
      const args = `{"id":${ID},"value":${value}}`;
      const { result } = await call(parseJson(args));
      expect(server.received.at(-1)).toContain(`"arguments":${args}`);
      expect(stringifyJson(result.structuredContent)).toBe(args);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });

    const schema = `{"properties":{"id":{"maximum":9223372036854775807,"enum":[${ID}]}}}`;
    server.tools = `[{"name":"t","inputSchema":${schema},"outputSchema":${schema}}]`;
    const [{ inputSchema, outputSchema }] = (await backend.list()).tools;
    expect(stringifyJson([inputSchema, outputSchema])).toBe(`[${schema},${schema}]`);
  });

  test("an odd answer ends its call at once, and the next call is served", async () => {
    const { call, server } = await setUpRaw(transport);
    const answered = (message) => {
      server.onCall = ({ id, answer }) => answer(message(id));
      return call();
    };
    const error = (id, body) => `{"jsonrpc":"2.0","id":${id},"error":${body}}`;

    for (const message of [
      (id) => resultMessage(id, latin1('{"content":[{"type":"text","text":"Müller"}]}')),
      (id) => resultMessage(id, latin1('{"structuredContent":{"half":"\xf0\x9f"}}')),
      // In Shift JIS this character ends with the byte of a backslash.
      (id) => resultMessage(id, latin1('{"structuredContent":{"name":"\x95\x5c"}}')),
      (id) => latin1(error(id, '{"code":1,"message":"Müller"}')),
    ]) {
      const outcome = await answered(message);
      expect(outcome).toMatchObject({ kind: "answered", isError: true });
      expect(textOf(outcome)).toContain("not valid UTF-8");
    }
    expect(await answered((id) => resultMessage(id, '{"mean":NaN}'))).toEqual({
      kind: "no_answer",
      reason: "its answer is not valid JSON",
    });
    expect((await answered((id) => resultMessage(id, "null"))).reason).toContain("neither");
    expect(textOf(await answered((id) => error(id, `{"code":${ID},"message":"No."}`)))).toBe("No.");

    const deep = `{"isError":true,"content":[{"text":${DEEP}}],"structuredContent":${DEEP}}`;
    expect((await answered((id) => resultMessage(id, deep))).result.content).toHaveLength(1);

    const fine = '{"content":[{"type":"text","text":"\ufffd 😀"}]}';
    const withNullError = (id) => `{"result":${fine},"error":null,"id":"${id}","jsonrpc":"2.0"}`;
    expect(textOf(await answered(withNullError))).toBe("\ufffd 😀");
  });
});

test.each(["sessions-events", "sse", "stdio"])(
  "a ping with a long id is answered with that id (%s)",
  async (transport) => {
    const { call, server } = await setUpRaw(transport);
    const echo = server.onCall;
    server.onCall = (received) => {
      received.notify(`{"jsonrpc":"2.0","id":${ID},"method":"ping"}`);
      echo(received);
    };
    await call();
    await vi.waitFor(() => expect(server.received.at(-1)).toContain(`"id":${ID}`), 5000);
  },
);

test.each(["sse", "stdio"])(
  "a garbled answer on a shared stream costs only its own call (%s)",
  async (transport) => {
    const { call, server } = await setUpRaw(transport);
    const echo = server.onCall;
    const waiting = [];
    server.onCall = (received) => {
      if (waiting.push(received) < 2) return;
      const [bad, good] = waiting.sort((a, b) => a.id - b.id);
      bad.notify(latin1(`Grüße, "id":${good.id}`));
      bad.answer(latin1(`{"result":{"id":${good.id},"a":"\x95\x5c"},"id":${bad.id}}`));
      echo(good);
    };
    expect(await Promise.all([call(), call()])).toMatchObject([
      { isError: true },
      { isError: false },
    ]);
  },
);

test("a stream that breaks is resumed from its last event, and the answer is exact", async () => {
  const { backend, call, server } = await setUpRaw("sessions-events");
  await backend.list();
  const events = { "content-type": "text/event-stream" };
  let asked;
  server.intercept = (request, response) => {
    if (request.method === "POST") {
      asked = json(request);
      response.writeHead(200, events).end(`retry: 1\nid: ${ID}\ndata:\n\n`);
    } else if (request.headers["last-event-id"] !== ID) return false;
    else {
      asked.then(({ id }) => {
        const answer = resultMessage(id, `{"structuredContent":[${ID}]}`);
        response.writeHead(200, events).end(`data: ${answer}\n\n`);
      });
    }
    return true;
  };
  expect(stringifyJson((await call()).result.structuredContent)).toBe(`[${ID}]`);
});

test("an HTTP error whose body is not UTF-8 is reported without it", async () => {
  const { backend, call, server } = await setUpRaw("modern-json");
  await backend.list();
  const body = latin1('{"error":{"code":1,"message":"Müller"}}');
  answerNextPost(server, (response) => response.writeHead(500).end(body));
  expect(textOf(await call())).toBe("The backend answered HTTP 500.");
});

test("a mirrored header keeps every digit", async () => {
  const { call, server } = await setUpRaw("modern-json");
  server.onCall = vi.fn(server.onCall);
  const inputSchema = { properties: { id: { type: "integer", "x-mcp-header": "Id" } } };
  await call({ id: new ExactNumber(ID) }, { inputSchema });
  expect(server.onCall.mock.calls[0][0].headers["mcp-param-id"]).toBe(ID);
});

test.each([
  ['"result":{"content":"hello"}', '{"content":[{"type":"text","text":"hello"}]}'],
  [`"result":{"content":[${ID}]}`, `{"content":[{"type":"text","text":"${ID}"}]}`],
  ['"result":{"toolResult":{"a":1}}', '{"content":[],"structuredContent":{"a":1}}'],
  [
    `"error":{"code":1,"message":"No.","data":{"id":${ID}}}`,
    `{"content":[{"type":"text","text":"No."}],"structuredContent":{"data":{"id":${ID}}}}`,
  ],
])("nothing of the answer %s is dropped", async (member, result) => {
  const { call, server } = await setUpRaw("modern-json");
  server.onCall = ({ id, answer }) => answer(`{"jsonrpc":"2.0","id":${id},${member}}`);
  expect(stringifyJson((await call()).result)).toBe(result);
});

test("a description that ends in half of a character costs no tool", async () => {
  const { backend, server } = await setUpRaw("modern-json");
  server.tools = '[{"name":"t","description":"Party \\ud83c","inputSchema":{}}]';
  expect((await backend.list()).tools[0].description).toBe("Party \ufffd");
});
