import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openCredentials } from "./credentials";

async function applied(credentials, address = "http://127.0.0.1/", headers = {}) {
  const url = new URL(address);
  await credentials.apply(url, headers);
  return { search: url.search, ...headers };
}

const open = (config) => openCredentials({ timeoutMs: 10_000, ...config });
const apiKey = (place) => ({ auth: { type: "apiKey", in: place, name: "Key", value: "a&b" } });

test.each([
  [{ headers: { "X-Team": "ours" } }, { "x-team": "ours" }],
  [{ headers: { Cookie: "lang=en" } }, { cookie: "Key=theirs; lang=en" }],
  [
    { auth: { type: "basic", username: "svc", password: "pä" } },
    { authorization: "Basic c3ZjOnDDpA==" },
  ],
  [apiKey("header"), { key: "a&b" }],
  [apiKey("cookie"), { cookie: "lang=de; Key=a&b" }],
  [apiKey("query"), { search: "?ids=1,2&Key=a%26b" }],
])("%j wins over what the request held and leaves the rest", async (config, expected) => {
  const held = { "x-team": "theirs", cookie: "Key=theirs; lang=de" };
  const search = "?Key=theirs&ids=1,2";
  expect(await applied(open(config), `http://127.0.0.1/${search}`, { ...held })).toEqual({
    search,
    ...held,
    ...expected,
  });
});

describe("OAuth 2 client credentials", () => {
  afterEach(() => vi.useRealTimers());

  const grant = (_, count) => [200, { access_token: `t${count}`, expires_in: 100 }];

  async function setUp(answer = grant, more = {}) {
    const requests = [];
    const server = createServer(async (request, response) => {
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      requests.push({ ...form, authorization: request.headers.authorization });
      const [status, body] = answer(form, requests.length);
      response.writeHead(status, { location: "/elsewhere" }).end(JSON.stringify(body));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close());
    const credentials = open({
      auth: {
        type: "oauth2",
        tokenUrl: `http://127.0.0.1:${server.address().port}/token`,
        clientId: "id",
        clientSecret: "s3cret",
        scopes: ["a", "b"],
        ...more,
      },
    });
    const bearer = async () => (await applied(credentials)).authorization;
    return { requests, credentials, bearer };
  }

  test("simultaneous requests share one token request", async () => {
    const { requests, bearer } = await setUp();
    expect(await Promise.all([bearer(), bearer()])).toEqual(["Bearer t1", "Bearer t1"]);
    expect(requests).toEqual([
      {
        grant_type: "client_credentials",
        scope: "a b",
        authorization: `Basic ${btoa("id:s3cret")}`,
      },
    ]);
  });

  test("a token is renewed before it expires, and never used after", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const { bearer } = await setUp();
    await bearer();
    vi.setSystemTime(Date.now() + 80_000);
    expect(await bearer()).toBe("Bearer t1");
    await vi.waitFor(async () => expect(await bearer()).toBe("Bearer t2"), 5000);
    vi.setSystemTime(Date.now() + 100_000);
    expect(await bearer()).toBe("Bearer t3");
  });

  test("a refused token is dropped", async () => {
    const { bearer, credentials } = await setUp();
    await bearer();
    credentials.invalidate();
    expect(await bearer()).toBe("Bearer t2");
  });

  test("a late refusal of an old token does not drop the new one", async () => {
    const { bearer, credentials } = await setUp();
    const refused = await bearer();
    credentials.invalidate(refused);
    await bearer();
    credentials.invalidate(refused);
    expect(await bearer()).toBe("Bearer t2");
  });

  test.each([
    { token_type: "BearerToken", expires_in: "3599" },
    { scope: ["a", "b"], refresh_token: null, expires_in: "never" },
    { id_token: "not a JWT", refresh_token: "", expires_in: 0 },
  ])("a token that comes with %j is taken and kept", async (fields) => {
    const { bearer } = await setUp((_, count) => [200, { access_token: `t${count}`, ...fields }]);
    expect([await bearer(), await bearer()]).toEqual(["Bearer t1", "Bearer t1"]);
  });

  test("an id and a secret that need no escaping get none", async () => {
    const { bearer, requests } = await setUp(grant, { clientId: "a-b.c", clientSecret: "d_e~" });
    await bearer();
    expect(requests[0].authorization).toBe(`Basic ${btoa("a-b.c:d_e~")}`);
  });

  test("a server that wants the secret in the body gets it there", async () => {
    const { bearer } = await setUp((form, count) =>
      form.client_secret ? grant(form, count) : [401, {}],
    );
    expect(await bearer()).toBe("Bearer t2");
  });

  test.each([
    [
      401,
      { error: "invalid_client", error_description: "s3cret" },
      "it answered HTTP 401 (invalid_client)",
    ],
    [400, { error: "bad secret s3cret" }, "it answered HTTP 400"],
    [204, {}, "it answered HTTP 204"],
    [200, { access_token: "s3cret\n" }, "its answer holds no access_token"],
    [307, {}, "it answered HTTP 307"],
    [200, { token: "s3cret" }, "its answer holds no access_token"],
  ])("HTTP %i %j is reported without the secret", async (status, body, why) => {
    const { bearer } = await setUp(() => [status, body]);
    await expect(bearer()).rejects.toMatchObject({
      code: "backend_unavailable",
      message: `The OAuth token endpoint gave no token: ${why}.`,
    });
  });
});
