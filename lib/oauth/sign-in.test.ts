import * as v2 from "@modelcontextprotocol/client";
import { auth as authV1 } from "@modelcontextprotocol/sdk/client/auth.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { REGISTRATIONS } from "@/lib/api/oauth-endpoints";
import { consume } from "@/lib/platform/rate-limit";
import { applyRetention } from "@/lib/worker/retention";
import { connectMcp } from "@/test/support/mcp-clients";
import {
  allowedBy,
  auditOf,
  browserOf,
  newUser,
  REDIRECT,
  register,
  registeredClient,
  SIGN_IN_ENV,
  statusAtMcp,
} from "@/test/support/oauth-client";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { recordHash } from "./access-token";
import { MOST_NEW_REGISTRATIONS, NEW_REGISTRATION_MS } from "./adapter";

let node: TestNode;
let desk: Awaited<ReturnType<typeof registeredClient>>;

beforeAll(async () => {
  node = await startTestNode(SIGN_IN_ENV);
  desk = await registeredClient(node);
});
afterAll(() => node.stop());

describe("clients as they are", () => {
  test.each([
    ["1.x", authV1, "127.0.0.1"],
    ["2.x", v2.auth, "localhost"],
  ] as const)(
    "the official client %s signs in from the URL, and refreshes, also for two requests at once",
    async (kind, auth, host) => {
      const kept = {};
      const keep = (name: string) => (value: unknown) =>
        void Object.assign(kept, { [name]: value });
      const client = {
        redirectUrl: REDIRECT,
        clientMetadata: { client_name: kind, redirect_uris: [REDIRECT] },
        clientInformation: () => kept.client,
        saveClientInformation: keep("client"),
        tokens: () => kept.tokens,
        saveTokens: keep("tokens"),
        codeVerifier: () => kept.verifier,
        saveCodeVerifier: keep("verifier"),
        discoveryState: () => kept.discovery,
        saveDiscoveryState: keep("discovery"),
        redirectToAuthorization: keep("url"),
      };
      const serverUrl = `${node.url.replace("127.0.0.1", host)}/api/mcp`;
      expect(await auth(client, { serverUrl })).toBe("REDIRECT");
      const { searchParams: back } = await (await browserOf(node, newUser())).decide(kept.url);
      const answer = { authorizationCode: back.get("code"), iss: back.get("iss") };
      expect(await auth(client, { serverUrl, ...answer })).toBe("AUTHORIZED");
      const first = kept.tokens;
      expect(first).toMatchObject({ expires_in: 900, scope: "mcp" });
      expect(await auth(client, { serverUrl })).toBe("AUTHORIZED");
      expect(kept.tokens.refresh_token).not.toBe(first.refresh_token);
      const { client: live, names } = await connectMcp(serverUrl, client, kind);
      expect(await names()).toEqual(["search_tools", "execute_tool", "read_result"]);

      await node.ctx.db.oauthRecord.updateMany({
        where: { hash: recordHash(node.ctx, "AccessToken", kept.tokens.access_token) },
        data: { expiresAt: new Date(0) },
      });
      await applyRetention(node.ctx);
      await Promise.all([live.ping(), live.ping()]);
      expect(await statusAtMcp(node, kept.tokens.access_token)).toBe(200);
    },
  );

  const CURSOR = "cursor://anysphere.cursor-mcp/oauth/callback";
  const HOSTED = "https://chat.example/api/mcp/auth_callback";
  test.each([
    ["an app's scheme among others", { redirect_uris: [CURSOR, HOSTED, REDIRECT] }, CURSOR],
    [
      "a secret, a site and a scope of its own",
      { redirect_uris: [HOSTED], token_endpoint_auth_method: "client_secret_post", scope: "chat" },
      HOSTED,
    ],
    [
      "grants that do not exist, empty fields, and another port than it registered",
      {
        redirect_uris: ["http://localhost/callback"],
        grant_types: ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"],
        application_type: "web",
        client_name: "",
        logo_uri: null,
      },
      "http://localhost:51000/callback",
    ],
  ])("one with %s gets tokens", async (_, metadata, redirect_uri) => {
    const client = await registeredClient(node, metadata);
    const scope = "openid offline_access chat";
    const asked = { redirect_uri, scope, prompt: "consent", nonce: "n" };
    const tokens = await client.signIn(newUser(), asked);
    expect(tokens).not.toHaveProperty("id_token");
    const { body } = await client.refresh(tokens.refresh_token, { scope });
    expect(await statusAtMcp(node, body.access_token)).toBe(200);
  });

  test("the resource may be named as localhost, and a foreign one is refused", async () => {
    const resource = `${node.url.replace("127.0.0.1", "localhost")}/api/mcp`;
    const { refresh_token } = await desk.signIn(newUser(), { resource });
    const foreign = await desk.refresh(refresh_token, {
      resource: "https://other.example/api/mcp",
    });
    expect(foreign.body.error).toBe("invalid_target");
    expect((await desk.refresh(refresh_token, { resource })).status).toBe(200);
  });

  test.each([
    "javascript:alert(1)",
    "data:text/html,x",
    "http://chat.example/callback",
    "ftp://chat.example/callback",
    "https://chat.example@other.example/",
    "https://chat.example/#x",
    "callback",
    "https://chat.example/a\r\nb",
  ])("a redirect to %j cannot be registered", async (uri) => {
    const { status, body } = await register(node, { redirect_uris: [uri] });
    expect([status, body.error]).toEqual([400, "invalid_redirect_uri"]);
  });

  test("a registration is bounded in size, and in number for each address", async () => {
    const large = await register(node, { client_name: "x".repeat(17_000) });
    expect([large.status, large.body.error_description]).toEqual([
      413,
      expect.stringContaining("16 KiB"),
    ]);
    const earlier = Array.from({ length: REGISTRATIONS.points - 1 });
    await Promise.all(earlier.map(() => consume(node.ctx, REGISTRATIONS, "192.0.2.1")));
    const from = (hops: string) => register(node, {}, { "x-forwarded-for": hops });
    expect((await from("192.0.2.1")).status).toBe(201);
    const { status, headers, body } = await from("192.0.2.2, 192.0.2.1");
    expect([status, body.error]).toEqual([429, "too_many_requests"]);
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await from("192.0.2.2")).status).toBe(201);
  });

  test("a flood of registrations pushes out the oldest that nobody allowed, and stops no new one", async () => {
    await desk.signIn(newUser());
    const unused = await registeredClient(node);
    await node.ctx.pool.query(
      `INSERT INTO oauth_records (hash, kind, sealed, expires_at)
       SELECT 'flood ' || n, 'Client', '', $2 FROM generate_series(1, $1) n`,
      [MOST_NEW_REGISTRATIONS, new Date(Date.now() + NEW_REGISTRATION_MS)],
    );
    const clients = [unused, desk, await registeredClient(node)];
    const browser = await browserOf(node, newUser());
    const pages = await Promise.all(clients.map((one) => browser.open(one.url())));
    expect(pages.map(({ status }) => status)).toEqual([400, 200, 200]);
    const flood = await node.ctx.db.oauthRecord.deleteMany({
      where: { hash: { startsWith: "flood " } },
    });
    expect(flood.count).toBe(MOST_NEW_REGISTRATIONS - 1);
  });
});

describe("consent", () => {
  test.each([
    [{ code_challenge: undefined, code_challenge_method: undefined }, "invalid_request", true],
    [{ code_challenge_method: "plain" }, "invalid_request", true],
    [{ response_type: "token" }, "unsupported_response_type", true],
    [{ resource: "https://other.example/api/mcp" }, "invalid_target", true],
    [{ redirect_uri: `${REDIRECT}/more` }, "invalid_redirect_uri", false],
    [{ redirect_uri: `${REDIRECT}?more` }, "invalid_redirect_uri", false],
    [{ client_id: "nobody" }, "invalid_client", false],
  ])("a request with %o gets a page and no redirect", async (params, error, linksBack) => {
    const page = await (await browserOf(node, newUser())).open(desk.url(params));
    expect([page.status, page.location]).toEqual([400, null]);
    expect(page.html).toContain(`${error}: `);
    expect(page.html.includes(`href="${REDIRECT}`)).toBe(linksBack);
  });

  test("names the user, the client as text, and where the code goes, each time", async () => {
    const user = newUser();
    const client = await registeredClient(node, { client_name: "<b>Desk</b>\u202e\n&amp;" });
    await client.signIn(user);
    const { html } = await (await browserOf(node, user)).open(client.url({ prompt: "none" }));
    expect(html).toContain("“&lt;b&gt;Desk&lt;/b&gt; &amp;amp;”");
    for (const words of [user.userId, "127.0.0.1:33418", "nobody has checked", "Any program"]) {
      expect(html).toContain(words);
    }
  });

  test.each(["browser:https://other.example/back", "browser://open?url=https://other.example/"])(
    "shows the site that an app's scheme wraps in %s",
    async (redirect_uri) => {
      const client = await registeredClient(node, { redirect_uris: [redirect_uri] });
      const { html } = await (await browserOf(node, newUser())).open(client.url({ redirect_uri }));
      expect(html).toContain(`<bdi>${redirect_uri}</bdi>`);
    },
  );

  test("a registered client cannot pass for one with a document", async () => {
    const redirect_uri = "https://other.example/back";
    const claims = { client_id: "https://127.0.0.1:1/client.json", redirect_uris: [redirect_uri] };
    const [client, user] = [await registeredClient(node, claims), newUser()];
    const { html } = await (await browserOf(node, user)).open(client.url({ redirect_uri }));
    expect(html).toMatch(/nobody has checked.*Any website could ask under this name/);
    await client.signIn(user, { redirect_uri });
    expect(await allowedBy(node, user)).toMatchObject([{ host: "other.example", verified: false }]);
  });

  test("Deny tells the client, and allows nothing", async () => {
    const user = newUser();
    const back = await (await browserOf(node, user)).decide(desk.url(), "deny");
    const told = { error: "access_denied", state: "the state", iss: node.url };
    expect(Object.fromEntries(back.searchParams)).toMatchObject(told);
    expect(await allowedBy(node, user)).toEqual([]);
  });

  test("a form counts only from our page, for its own user and its own request", async () => {
    const [user, other] = [newUser(), newUser()];
    const [browser, others] = [await browserOf(node, user), await browserOf(node, other)];
    const form = { ticket: (await browser.open(desk.url())).ticket, decision: "allow" };
    expect((await browser.post(desk.url(), form, "https://other.example")).status).toBe(403);
    for (const reply of [
      await browser.post(desk.url(), { decision: "allow" }),
      await browser.post(desk.url({ state: "another" }), form),
      await others.post(desk.url(), form),
    ]) {
      expect(reply.headers.get("location")).toMatch(/^\/api\/oauth\/authorize\?/);
    }
    expect([await allowedBy(node, user), await allowedBy(node, other)]).toEqual([[], []]);
  });

  test("a double click is one decision, and either answer works", async () => {
    const user = newUser();
    const browser = await browserOf(node, user);
    const form = { ticket: (await browser.open(desk.url())).ticket, decision: "allow" };
    for (const { headers } of await Promise.all([1, 2].map(() => browser.post(desk.url(), form)))) {
      expect((await desk.redeem(new URL(headers.get("location")))).status).toBe(200);
    }
    const [{ id }] = await allowedBy(node, user);
    expect(await auditOf(node, id)).toEqual([`user:acme/${user.userId} authorization.allow`]);
  });
});
