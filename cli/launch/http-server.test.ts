import { expect, onTestFinished, test } from "vitest";
import { listen } from "./http-server";

async function start() {
  const server = await listen("127.0.0.1", 0);
  onTestFinished(server.drain);
  return { server, url: `http://127.0.0.1:${server.port}` };
}

test("answers 503 until there is something to serve", async () => {
  const { server, url } = await start();
  const early = await fetch(`${url}/api/health`);
  expect(early.status).toBe(503);
  expect((await early.json()).error).toMatchObject({
    code: "service_unavailable",
    retryable: true,
  });

  server.serve((_request, response) => response.end());
  expect((await fetch(`${url}/api/health`)).status).toBe(200);
});

test("a path or query that is not UTF-8 is the caller's mistake, and a query's bare % is not", async () => {
  const { server, url } = await start();
  server.serve((_request, response) => response.end());
  const reply = await fetch(`${url}/api/v1/tools/%E0%A4%A`);
  expect([reply.status, (await reply.json()).error.code]).toEqual([400, "invalid_request"]);
  expect((await fetch(`${url}/api/v1/runs?tenant=M%FCller`)).status).toBe(400);
  expect((await fetch(`${url}/api/v1/tools/a%2Fb?tenant=M%C3%BCller&q=100%`)).status).toBe(200);
});

test("draining finishes a request in flight and takes no new one", async () => {
  const { server, url } = await start();
  const held = [];
  server.serve((_request, response) => held.push(response));
  const reply = fetch(url).then((response) => response.text());
  await expect.poll(() => held.length).toBe(1);

  const drained = server.drain();
  await expect(fetch(url)).rejects.toThrow();
  held[0].end("finished");
  expect(await reply).toBe("finished");
  await drained;
});

test.each([
  { method: "GET", headers: { accept: "text/event-stream" } },
  { method: "POST", headers: { "mcp-method": "subscriptions/listen" } },
])("draining ends a $method subscription at once", async (request) => {
  const { server, url } = await start();
  const held = [];
  server.serve((_request, response) => held.push(response) && response.flushHeaders());
  const stream = await fetch(url, request);

  const drained = server.drain();
  expect(held[0].destroyed).toBe(true);
  await drained;
  await expect(stream.text()).rejects.toThrow();
});

test("a handler learns the peer's address, after whatever the request claims", async () => {
  const { server, url } = await start();
  server.serve((request, response) => response.end(request.headers["x-forwarded-for"]));
  const reply = await fetch(url, { headers: { "x-forwarded-for": "192.0.2.1" } });
  expect(await reply.text()).toBe("192.0.2.1, 127.0.0.1");
});
