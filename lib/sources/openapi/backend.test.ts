import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import {
  answer,
  callServer,
  dispatchTo,
  open,
  PATHS,
  SECRETS,
  serve,
  specAt,
  text,
  typed,
} from "./fixtures/set-up";
import { specWith } from "./fixtures/specs";

it("sends credentials, context, trace and a header-safe idempotency key", async () => {
  const api = await serve(answer(204));
  const headers = { ...SECRETS.headers, "Toolcrib-Context": "configured" };
  const backend = open({
    spec: specWith(PATHS),
    baseUrl: `${api.url}/v1/?v=2`,
    ...SECRETS,
    headers,
  });
  await backend.call(
    dispatchTo(`${api.url}/v1`, "write", { idempotencyKey: "é 1%\n", traceparent: "00-a-b-01" }),
  );
  expect(api.requests[0]).toMatchObject({
    method: "POST",
    url: "/v1/things?v=2&key=s3cret",
    headers: {
      "x-secret": "s3cret",
      "toolcrib-context": "signed",
      "idempotency-key": "%C3%A9%201%25%0A",
      traceparent: "00-a-b-01",
    },
  });
});

it("gives a write without an idempotency key one of its own, as a UUID", async () => {
  const api = await serve(answer(204));
  const backend = open({ spec: specAt(api.url) });
  const callId = "call_0123456789ab4def8123456789abcdef";
  await backend.call(dispatchTo(api.url, "write", { callId }));
  await backend.call(dispatchTo(api.url, "read"));
  expect(api.requests.map((request) => request.headers["idempotency-key"])).toEqual([
    "01234567-89ab-4def-8123-456789abcdef",
    undefined,
  ]);
});

describe("an OAuth token that is refused", () => {
  async function setUp(accepts) {
    const issuer = await serve((response) =>
      response.end(JSON.stringify({ access_token: `t${issuer.requests.length}` })),
    );
    const api = await serve((response, { headers }) =>
      response.writeHead(accepts(headers.authorization) ? 201 : 401).end(),
    );
    const auth = { type: "oauth2", tokenUrl: issuer.url, clientId: "a", clientSecret: "b" };
    const backend = open({ spec: specAt(api.url), auth });
    return { issuer, api, write: () => backend.call(dispatchTo(api.url, "write")) };
  }

  it("is replaced once for all the calls that carried it, and each is sent again", async () => {
    let valid = "Bearer t1";
    const { issuer, api, write } = await setUp((token) => token === valid);
    await write();
    valid = "Bearer t2";
    const outcomes = await Promise.all([write(), write(), write()]);
    expect(outcomes.map((outcome) => outcome.http.status)).toEqual([201, 201, 201]);
    expect([issuer.requests.length, api.requests.length]).toEqual([2, 7]);
    expect(new Set(api.requests.map((one) => one.headers["idempotency-key"])).size).toBe(4);
  });

  it("is the answer if the new one is refused too", async () => {
    const { api, write } = await setUp(() => false);
    expect(await write()).toMatchObject({ isError: true, turnedAway: true, http: { status: 401 } });
    expect(api.requests).toHaveLength(2);
  });

  it("is not tried again where credentials are fixed", async () => {
    const { api } = await callServer(answer(401), { name: "write", ...SECRETS });
    expect(api.requests).toHaveLength(1);
  });
});

describe("answers", () => {
  const bytes = Buffer.from([0, 255]);
  const object = { ...text('{"a":1}'), structuredContent: { a: 1 } };
  it.each([
    ["a JSON object", answer(200, typed("application/hal+json"), '{"a":1}'), object],
    ["a JSON list", answer(200, typed("application/json"), "[1]"), text("[1]")],
    ["broken JSON", answer(200, typed("application/json"), "{"), text("{")],
    [
      "gzip",
      answer(
        200,
        { ...typed("application/json"), "content-encoding": "gzip" },
        gzipSync('{"a":1}'),
      ),
      object,
    ],
    [
      "Latin-1 text",
      answer(200, typed("text/plain; charset=ISO-8859-1"), Buffer.from([0xe9])),
      text("é"),
    ],
    ["nothing", answer(204), text("HTTP 204 No Content")],
    [
      "a location",
      answer(201, { location: "https://example.com/1" }),
      text("HTTP 201 Created\nLocation: https://example.com/1"),
    ],
    [
      "an image",
      answer(200, typed("image/png"), bytes),
      { content: [{ type: "image", mimeType: "image/png", data: "AP8=" }] },
    ],
    [
      "a PDF",
      answer(200, typed("application/pdf"), bytes),
      {
        content: [
          {
            type: "resource",
            resource: {
              uri: expect.stringMatching(/\/things$/),
              mimeType: "application/pdf",
              blob: "AP8=",
            },
          },
        ],
      },
    ],
  ])("reads %s", async (_, handle, result) => {
    const { outcome } = await callServer(handle, SECRETS);
    expect([outcome.kind, outcome.isError, outcome.result]).toEqual(["answered", false, result]);
  });

  it.each([404, 500, 503])("reports HTTP %i as an error with its body", async (status) => {
    const { outcome } = await callServer(answer(status, typed("application/json"), '{"why":"x"}'));
    const report = expect.stringMatching(new RegExp(`^HTTP ${status} .*\\n{"why":"x"}$`));
    expect(outcome).toMatchObject({ isError: true, result: text(report), http: { status } });
  });

  it.each([
    ["announced", (response) => response.writeHead(200, { "content-length": 1e10 }).flushHeaders()],
    ["streamed without end", (response) => response.write(Buffer.alloc(MAX_ANSWER_BYTES + 1))],
    [
      "compressed",
      answer(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(MAX_ANSWER_BYTES + 1))),
    ],
  ])("names the limit for too large an answer, %s", async (_, handle) => {
    const { outcome } = await callServer(handle);
    expect(outcome).toEqual({
      kind: "answered",
      httpStatus: 200,
      isError: true,
      result: text(expect.stringContaining("10 MB")),
      http: { status: 200, headers: {} },
    });
  });
});

describe("a write with no answer", () => {
  it.each([
    ["a timeout", () => {}, 1000],
    ["a lost connection", (response) => response.destroy()],
    ["a body cut short", (response) => response.write("{", () => response.destroy())],
    ["HTTP 502", answer(502)],
    ["HTTP 504", answer(504)],
  ])("is no_answer after %s, and is sent once", async (_, handle, timeoutMs = 30_000) => {
    const { api, outcome } = await callServer(handle, { name: "write", timeoutMs });
    expect(outcome.kind).toBe("no_answer");
    expect(api.requests).toHaveLength(1);
  });

  it("is not_sent when the connection is refused, and the probe fails too", async () => {
    const api = await serve(answer(404));
    api.stop();
    const backend = open({ spec: specAt(api.url) });
    expect(await backend.call(dispatchTo(api.url, "write"))).toEqual({
      kind: "not_sent",
      reason: "the connection was refused",
    });
    expect(await backend.probe(api.url)).toBe(false);
  });

  it("is not_sent when TLS cannot be set up", async () => {
    const url = (await serve(answer(200))).url.replace("http", "https");
    expect((await open({ spec: specAt(url) }).call(dispatchTo(url, "write"))).kind).toBe(
      "not_sent",
    );
  });

  it("is not_sent when no token can be had", async () => {
    const issuer = await serve(answer(500));
    const auth = { type: "oauth2", tokenUrl: issuer.url, clientId: "a", clientSecret: "b" };
    const { api, outcome } = await callServer(answer(200), { name: "write", auth });
    expect([outcome.kind, api.requests.length]).toEqual(["not_sent", 0]);
  });
});

describe("redirects", () => {
  it("keep credentials within the origin and carry none out of it", async () => {
    const other = await serve(answer(200, {}, "moved"));
    const { api, outcome } = await callServer((response, { url }) => {
      const location = url.startsWith("/things") ? "/next" : other.url + url;
      response.writeHead(302, { location }).end();
    }, SECRETS);
    expect(outcome.result).toEqual(text("moved"));
    expect(api.requests[1]).toMatchObject({
      url: "/next?key=s3cret",
      headers: { "x-secret": "s3cret" },
    });
    expect(JSON.stringify([other.requests[0].url, other.requests[0].headers])).not.toMatch(
      /s3cret|signed/,
    );
  });

  it("never send a write again, nor show the API key", async () => {
    const { api, outcome } = await callServer(answer(307, { location: "/new?key=s3cret" }), {
      name: "write",
      ...SECRETS,
    });
    expect(outcome).toMatchObject({
      isError: true,
      result: text(`HTTP 307 Temporary Redirect\nLocation: ${api.url}/new`),
    });
    expect(api.requests).toHaveLength(1);
  });

  it("keep the base URL's query from another server and from the agent", async () => {
    const other = await serve(answer(200, {}, "moved"));
    const api = await serve((response, { url }) => {
      const location = url.startsWith("/things") ? "/next?token=s3cret&page=2" : other.url + url;
      response.writeHead(302, { location }).end();
    });
    const backend = open({ spec: specWith(PATHS), baseUrl: `${api.url}?token=s3cret` });
    await backend.call(dispatchTo(api.url, "read"));
    expect(api.requests[1].url).toBe("/next?token=s3cret&page=2");
    expect(other.requests[0].url).toBe("/next?page=2");
    const { result, http } = await backend.call(dispatchTo(api.url, "write"));
    expect(result.content[0].text).toContain(`HTTP 302 Found\nLocation: ${api.url}/next?page=2\n`);
    expect(http.headers).toEqual({ location: "/next?page=2" });
  });

  it("end when they loop", async () => {
    const { api, outcome } = await callServer(answer(302, { location: "/things" }));
    expect([outcome.isError, api.requests.length]).toEqual([true, 6]);
  });
});

describe("a source that was pointed elsewhere", () => {
  it.each(["baseUrl", "spec", "specUrl"])("by %s calls only its new server", async (way) => {
    const [old, current] = [await serve(answer(200)), await serve(answer(200))];
    const host = await serve(answer(200, {}, JSON.stringify(specAt(current.url))));
    const configs = {
      baseUrl: { spec: specAt(old.url), baseUrl: current.url },
      spec: { spec: specAt(current.url) },
      specUrl: { specUrl: host.url },
    };
    const backend = open({ ...configs[way], ...SECRETS });
    expect((await backend.call(dispatchTo(old.url))).kind).toBe("not_sent");
    expect((await backend.call(dispatchTo(current.url))).kind).toBe("answered");
    expect(old.requests).toEqual([]);
  });
});

it.each([
  ["any answer", true, answer(404)],
  ["a gateway's error", false, answer(502)],
  ["an open port that never answers", false, () => {}, 100],
])("takes %s to a probe as %s", async (_, expected, handle, timeoutMs = 30_000) => {
  const api = await serve(handle);
  expect(await open({ spec: specAt(api.url), timeoutMs }).probe(api.url)).toBe(expected);
});

it("lets a call in flight finish before it closes", async () => {
  const waiting = [];
  const api = await serve((response) => waiting.push(response));
  const backend = open({ spec: specAt(api.url) });
  const call = backend.call(dispatchTo(api.url));
  const closed = backend.close();
  await vi.waitUntil(() => waiting.length > 0, 10_000);
  waiting[0].end("done");
  expect((await call).result).toEqual(text("done"));
  await closed;
});
