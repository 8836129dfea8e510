import { describe, expect, it } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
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
} from "../fixtures/set-up";
import { specWith } from "../fixtures/specs";

const outcomeOf = async (handle, config) => (await callServer(handle, config)).outcome;

describe("an answer's headers", () => {
  const shown = {
    link: '</things?page=2&q=a%20b,c>; rel="next"',
    "x-total-count": "50",
    "x-next-page": "2",
    "x-perpage": "30",
    "x-hasmore": "true",
    "x-wp-totalpages": "2",
    "x-next-cursor": "abc",
    "x-ms-continuation": "def",
    "x-pagination-next-token": "ghi",
    "content-range": "items 0-29/50",
    etag: 'W/"1"',
    location: "/things/1",
    "retry-after": "3",
    "x-ratelimit-reset": "9",
  };
  const hidden = {
    "set-cookie": "session=1",
    "x-next-session-token": "a",
    "www-authenticate": "Bearer",
    "x-account-id": "1",
    "x-country": "SE",
    server: "depot",
  };

  it.each([
    [200, "[]"],
    [204, ""],
    [404, "no"],
  ])("are its paging, location, etag and retry ones, for HTTP %i", async (status, body) => {
    const { http } = await outcomeOf(answer(status, { ...shown, ...hidden }, body));
    expect(http).toEqual({ status, headers: shown });
  });

  it("join a header that is sent twice, and read UTF-8", async () => {
    const location = Buffer.from("/Müller").toString("latin1");
    const { http } = await outcomeOf(answer(200, { link: ["<a>", "<b>"], location }));
    expect(http.headers).toEqual({ link: "<a>, <b>", location: "/Müller" });
  });

  it("never repeat a credential", async () => {
    const api = await serve((response, { url, headers }) => {
      const token = headers.authorization.slice("Bearer ".length);
      response.writeHead(201, {
        link: `<${url}&page=2>; rel="next", <//me:pw@example.com/?t=${token}&page=9>; rel="last"`,
        location: `/login?next=${encodeURIComponent(url)}&lang=de`,
        "x-next-page": url,
        "x-cursor": token,
      });
      response.end();
    });
    const backend = open({
      spec: specWith(PATHS),
      baseUrl: `${api.url}?sig=hush`,
      auth: SECRETS.auth,
      headers: { Authorization: "Bearer long-lived-token" },
    });
    const { http, result } = await backend.call(dispatchTo(api.url));
    expect(http.headers).toEqual({
      link: '</things?page=2>; rel="next", <//example.com/?page=9>; rel="last"',
      location: "/login?lang=de",
      "x-next-page": "/things",
    });
    expect(result).toEqual(text(`HTTP 201 Created\nLocation: ${api.url}/login?lang=de`));
  });
});

describe("a call is turned away", () => {
  it.each([
    ["write", 429, {}, true],
    ["write", 401, {}, true],
    ["write", 425, {}, true],
    ["write", 403, { "x-ratelimit-remaining": "0" }, true],
    ["write", 403, {}, undefined],
    ["write", 408, {}, undefined],
    ["write", 503, { "retry-after": "1" }, undefined],
    ["read", 503, {}, true],
    ["read", 404, {}, undefined],
  ])("as a %s with HTTP %i %j: %s", async (name, status, headers, turnedAway) => {
    const outcome = await outcomeOf(answer(status, headers), { name });
    expect([outcome.isError, outcome.turnedAway]).toEqual([true, turnedAway]);
  });

  it("not if it may have acted before it was redirected", async () => {
    const api = await serve((response, { url }) =>
      response.writeHead(url === "/things" ? 302 : 429, { location: "/done" }).end(),
    );
    const dispatch = dispatchTo(api.url);
    dispatch.definition.sideEffect = "write";
    const outcome = await open({ spec: specAt(api.url) }).call(dispatch);
    expect([outcome.http.status, outcome.turnedAway]).toEqual([429, undefined]);
  });
});

it.each([
  [301, "/things/1", false],
  [302, "/things/1", false],
  [302, "/things", false],
  [303, "/things/1", false],
  [301, "/things/", true],
  [302, "https://example.com/things", true],
  [307, "/things/1", true],
  [308, "/things/1", true],
])("takes a write's %i to %s as an error: %s", async (status, location, isError) => {
  const { api, outcome } = await callServer(answer(status, { location }), { name: "write" });
  expect(outcome).toMatchObject({ isError, http: { status, headers: { location } } });
  expect([api.requests.length, outcome.turnedAway]).toEqual([1, undefined]);
});

describe("a body", () => {
  const latin1 = Buffer.from("Müller", "latin1");

  it.each([
    ["application/pdf;charset=UTF-8", Buffer.from("%PDF-1.4")],
    ["application/octet-stream; charset=ISO-8859-1", latin1],
    ["application/x-depot; charset=ISO-8859-1", latin1],
    ["application/x-depot; charset=utf-8", Buffer.from([1, 0, 2])],
    ["text/plain; charset=utf-8", latin1],
    ["application/json", Buffer.from('{"name":"Müller"}', "latin1")],
    ["text/csv; charset=unheard-of", Buffer.from("a,b")],
  ])("of type %s keeps its bytes", async (type, bytes) => {
    const { result } = await outcomeOf(answer(200, typed(type), bytes));
    expect(result.content.map((block) => block.resource.blob)).toEqual([bytes.toString("base64")]);
  });

  it.each([
    ["text/csv", Buffer.from("\uFEFFMüller", "utf16le")],
    ['text/plain; charset="windows-1252"', latin1],
    ["application/vnd.depot.diff; charset=utf-8", "Müller"],
    ["application/json-seq", "Müller"],
  ])("of type %s is text", async (type, bytes) => {
    expect((await outcomeOf(answer(200, typed(type), bytes))).result).toEqual(text("Müller"));
  });

  it("of an error keeps its bytes too, and is never cut within a character", async () => {
    const garbled = await outcomeOf(answer(400, typed("text/plain"), latin1));
    expect(garbled.result.content[1].resource.blob).toBe(latin1.toString("base64"));
    const long = await outcomeOf(answer(400, typed("text/plain"), `a${"😀".repeat(9000)}`));
    expect(long.result.content[0].text).toMatch(/😀… \(cut\)$/u);
  });

  it.each([
    ["long numbers", '{"id":1234567890123456789,"rate":[0.12345678901234567890]}'],
    ["a key named __proto__", '{"__proto__":{"id":1234567890123456789}}'],
  ])("with %s is the same as structured content", async (_, json) => {
    const { result } = await outcomeOf(answer(200, typed("application/json"), json));
    expect(stringifyJson(result.structuredContent)).toBe(json);
  });

  it("nested 20,000 deep is an answer", async () => {
    const json = `${'{"a":'.repeat(20_000)}1234567890123456789${"}".repeat(20_000)}`;
    const { result } = await outcomeOf(answer(200, typed("application/json"), json));
    expect(result.content).toEqual(text(json).content);
  });
});
