import { describe, expect, onTestFinished, test } from "vitest";
import manifest from "@/package.json";
import { startHttpBackend } from "@/test/support/http-backend";
import { answerNextPost } from "./fixtures/set-up";
import { setUpRaw } from "./fixtures/set-up-raw";

/** Its tokens name the resource that they were asked for. */
async function startIssuer(more = {}) {
  const issuer = await startHttpBackend();
  onTestFinished(issuer.close);
  const resourceOf = ({ body }) => new URLSearchParams(body).get("resource");
  issuer.answer = (request) => ({ access_token: resourceOf(request) ?? "default" });
  const auth = { type: "oauth2", tokenUrl: issuer.url, clientId: "id", clientSecret: "s", ...more };
  return { issuer, auth, resources: () => issuer.requests.map(resourceOf) };
}

function admitOnly(server, token) {
  server.intercept = ({ headers }, response) =>
    headers.authorization !== `Bearer ${token}` && Boolean(response.writeHead(401).end());
}

describe.each(["sessions-json", "modern-json", "sse"])("over %s", (transport) => {
  test.each([
    [undefined, `toolcrib/${manifest.version}`],
    [{ "User-Agent": "acme/1" }, "acme/1"],
  ])("with the headers %j, every request names %s", async (headers, agent) => {
    const { issuer, auth } = await startIssuer();
    const { backend, call, server } = await setUpRaw(transport, { auth, headers });
    const requests = [];
    server.intercept = (request) => void requests.push(request);
    await call();
    await backend.close();
    const agents = [...issuer.requests, ...requests].map((one) => one.headers["user-agent"]);
    expect(new Set(agents)).toEqual(new Set([agent]));
  });

  test("a call carries its trace context in _meta", async () => {
    const { call, server } = await setUpRaw(transport);
    await call({}, { traceparent: "00-t" });
    expect(JSON.parse(server.received.at(-1)).params._meta.traceparent).toBe("00-t");
  });

  test("HTTP 429 turns a call away and says when to return, and no other status does", async () => {
    const { backend, call, server } = await setUpRaw(transport);
    await backend.list();
    const refused = (status, headers, body) => {
      answerNextPost(server, (response) => response.writeHead(status, headers).end(body));
      return call();
    };
    const text = "The backend answered HTTP 429.\nThe tool did not run. Try again after 7 s.";
    expect(await refused(429, { "retry-after": "7" })).toEqual({
      httpStatus: 429,
      kind: "answered",
      isError: true,
      turnedAway: true,
      http: { status: 429, headers: { "retry-after": "7" } },
      result: { content: [{ type: "text", text }] },
    });
    const date = "Wed, 21 Oct 2026 07:28:00 GMT";
    const body = '{"error":{"code":-32603,"message":"Slow down"}}';
    expect((await refused(429, { "retry-after": date }, body)).result.content[0].text).toMatch(
      new RegExp(`Slow down.*after ${date}`, "s"),
    );
    expect((await refused(429)).turnedAway).toBe(true);
    expect((await refused(503, { "retry-after": "7" })).turnedAway).toBeUndefined();
  });

  test("a handshake that gets HTTP 429 says when to return", async () => {
    const { call, server } = await setUpRaw(transport);
    server.intercept = (_, response) =>
      Boolean(response.writeHead(429, { "retry-after": "7" }).end());
    expect(await call()).toEqual({
      kind: "not_sent",
      httpStatus: 429,
      reason: "it answered HTTP 429; try again after 7 s",
    });
  });

  test("a server that takes only the provider's default audience gets it", async () => {
    const { auth, resources } = await startIssuer();
    const { call, server } = await setUpRaw(transport, { auth });
    admitOnly(server, "default");
    expect(await call()).toMatchObject({ isError: false });
    expect(resources()).toEqual([server.source.url, null]);
  });
});

test("HTTP 429 for the rest of a call's stream does not say that the call did not run", async () => {
  const { backend, call, server } = await setUpRaw("sessions-events");
  await backend.list();
  answerNextPost(server, (stream) => {
    server.intercept = (_, response) => Boolean(response.writeHead(429).end());
    stream.writeHead(200, { "content-type": "text/event-stream" });
    stream.end('retry: 1\nid: 1\ndata: {"jsonrpc":"2.0","id":1,"method":"ping"}\n\n');
  });
  expect((await call()).kind).toBe("no_answer");
});

describe("a token's resource", () => {
  test("is the server, also after a token was withdrawn", async () => {
    const { auth, resources } = await startIssuer();
    const { backend, call, server } = await setUpRaw("modern-json", { auth });
    await backend.list();
    answerNextPost(server, (response) => response.writeHead(401).end());
    expect(await call()).toMatchObject({ isError: false });
    expect(resources()).toEqual([server.source.url, server.source.url]);
  });

  test.each([400, 403])(
    "is left out for a provider that answers it with HTTP %i",
    async (status) => {
      const { issuer, auth } = await startIssuer();
      const grant = issuer.answer;
      issuer.answer = (request, response) =>
        request.body.includes("resource=") ? void response.writeHead(status).end() : grant(request);
      const { call, server } = await setUpRaw("modern-json", { auth });
      admitOnly(server, "default");
      expect(await call()).toMatchObject({ isError: false });
    },
  );

  test.each([
    ["urn:support", "urn:support"],
    [false, null],
  ])("set to %j is never anything else", async (resource, sent) => {
    const { auth, resources } = await startIssuer({ resource });
    const { call, server } = await setUpRaw("modern-json", { auth });
    admitOnly(server, "another");
    expect((await call()).kind).toBe("not_sent");
    expect(resources()).toEqual([sent, sent]);
  });
});
