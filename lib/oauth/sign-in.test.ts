import * as v2 from "@modelcontextprotocol/client";
import { auth as authV1 } from "@modelcontextprotocol/sdk/client/auth.js";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { REGISTRATIONS } from "@/lib/api/oauth-endpoints";
import { asSystem } from "@/lib/platform/change";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import { consume } from "@/lib/platform/rate-limit";
import { applyRetention } from "@/lib/worker/retention";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { connectMcp } from "@/test/support/mcp-clients";
import {
  browserOf,
  newUser,
  oauthClient,
  REDIRECT,
  register,
  registeredClient,
  statusAtMcp,
} from "@/test/support/oauth-client";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { listAuthorizations, revokeAuthorization } from "./authorizations";
import { DAY_MS } from "./grants";

let node: TestNode;
let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let desk: Awaited<ReturnType<typeof registeredClient>>;

beforeAll(async () => {
  provider = await startIdentityProvider();
  node = await startTestNode(provider.env);
  desk = await registeredClient(node);
});
afterAll(async () => {
  await node.stop();
  await provider.stop();
});

const allowed = async ({ tenantId, userId }) =>
  (await listAuthorizations(node.ctx, { tenantId, userId })).items;
const audited = async (subject: string) =>
  (await node.ctx.db.auditEntry.findMany({ where: { subject }, orderBy: { id: "asc" } })).map(
    ({ actor, action }) => `${actor} ${action}`,
  );
const runOf = ({ userId }) =>
  node.ctx.db.run.findFirstOrThrow({ where: { userId }, orderBy: { createdAt: "desc" } });

async function withSettings(settings: object, work: () => Promise<void>): Promise<void> {
  const before = { ...node.ctx.config };
  Object.assign(node.ctx.config, settings);
  await work().finally(() => {
    for (const name of Object.keys(settings)) node.ctx.config[name] = before[name];
  });
}

async function later(ms: number, work: () => Promise<void>): Promise<void> {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
  await work().finally(() => vi.useRealTimers());
}

describe("clients as they are", () => {
  test.each([
    ["1.x", authV1, "127.0.0.1"],
    ["2.x", v2.auth, "localhost"],
  ] as const)(
    "the official client %s signs in from the URL, and refreshes",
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
      const mcp = await connectMcp(node.url, kept.tokens.access_token, kind);
      expect(await mcp.names()).toEqual(["search_tools", "execute_tool", "read_result"]);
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
  ])("a redirect to %s cannot be registered", async (uri) => {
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

  test("Deny tells the client, and allows nothing", async () => {
    const user = newUser();
    const back = await (await browserOf(node, user)).decide(desk.url(), "deny");
    const told = { error: "access_denied", state: "the state", iss: node.url };
    expect(Object.fromEntries(back.searchParams)).toMatchObject(told);
    expect(await allowed(user)).toEqual([]);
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
    expect([await allowed(user), await allowed(other)]).toEqual([[], []]);
  });

  test("a double click is one decision, and either answer works", async () => {
    const user = newUser();
    const browser = await browserOf(node, user);
    const form = { ticket: (await browser.open(desk.url())).ticket, decision: "allow" };
    for (const { headers } of await Promise.all([1, 2].map(() => browser.post(desk.url(), form)))) {
      expect((await desk.redeem(new URL(headers.get("location")))).status).toBe(200);
    }
    const [{ id }] = await allowed(user);
    expect(await audited(id)).toEqual([`user:acme/${user.userId} authorization.allow`]);
  });
});

describe("tokens", () => {
  test("a code needs its verifier, its redirect and its client, and its reuse ends its tokens", async () => {
    const back = await (await browserOf(node, newUser())).decide(desk.url());
    for (const wrong of [
      { code_verifier: "x".repeat(43) },
      { code_verifier: undefined },
      { redirect_uri: "http://127.0.0.1:1/callback" },
      { client_id: (await registeredClient(node)).id },
    ]) {
      expect((await desk.redeem(back, wrong)).body.error).toBe("invalid_grant");
    }
    const { body } = await desk.redeem(back);
    expect(await statusAtMcp(node, body.access_token)).toBe(200);
    expect((await desk.redeem(back)).body.error).toBe("invalid_grant");
    expect(await statusAtMcp(node, body.access_token)).toBe(401);
  });

  test("a reused refresh token ends its family, and not that of the user's other computer", async () => {
    const user = newUser();
    const [first, elsewhere] = [await desk.signIn(user), await desk.signIn(user)];
    const { body: second } = await desk.refresh(first.refresh_token);
    expect((await desk.refresh(first.refresh_token)).body.error).toBe("invalid_grant");
    expect((await desk.refresh(second.refresh_token)).body.error).toBe("invalid_grant");
    expect(await statusAtMcp(node, second.access_token)).toBe(401);
    expect(await statusAtMcp(node, elsewhere.access_token)).toBe(200);
    const [{ id }] = await allowed(user);
    expect((await audited(id)).at(-1)).toBe("system authorization.revoke_tokens");
  });

  test("of requests that race for one code or refresh token, one wins", async () => {
    const back = await (await browserOf(node, newUser())).decide(desk.url());
    const { refresh_token } = await desk.signIn(newUser());
    for (const use of [() => desk.redeem(back), () => desk.refresh(refresh_token)]) {
      const replies = await Promise.all(Array.from({ length: 6 }, use));
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 400, 400, 400, 400, 400]);
      const { body } = replies.find(({ status }) => status === 200);
      expect(await statusAtMcp(node, body.access_token)).toBe(401);
    }
  });

  test("a client's secret is needed, and no secret is in the database or the log", async () => {
    const { body: made } = await register(node, { token_endpoint_auth_method: undefined });
    const client = oauthClient(node, made.client_id, { client_secret: made.client_secret });
    const back = await (await browserOf(node, newUser())).decide(client.url());
    expect((await client.redeem(back, { client_secret: "wrong" })).status).toBe(401);
    expect((await client.redeem(back, { client_secret: undefined })).status).toBe(401);
    const { body } = await client.redeem(back);
    const { rows } = await node.ctx.pool.query(
      "SELECT hash, encode(sealed, 'escape') FROM oauth_records UNION ALL SELECT '', a::text FROM audit_entries a",
    );
    const written = JSON.stringify([rows, node.logs]);
    const code = back.searchParams.get("code");
    for (const secret of [made.client_secret, code, body.access_token, body.refresh_token]) {
      expect(secret.length).toBeGreaterThan(40);
      expect(written).not.toContain(secret);
    }
  });

  test("an access token opens the MCP endpoint and nothing else, while sign-in is on", async () => {
    const { access_token, refresh_token } = await desk.signIn(newUser());
    expect((await node.as(access_token).send("GET", "tools")).status).toBe(401);
    expect(await statusAtMcp(node, refresh_token)).toBe(401);
    await withSettings({ TOOLCRIB_MCP_SIGN_IN: false }, async () => {
      expect(await statusAtMcp(node, access_token)).toBe(401);
      expect((await desk.refresh(refresh_token)).status).toBe(404);
      expect((await fetch(`${node.url}/.well-known/oauth-authorization-server`)).status).toBe(404);
    });
    expect(await statusAtMcp(node, access_token)).toBe(200);
  });

  test("the user or the client can revoke them, and nobody else", async () => {
    const user = newUser();
    const [own, rest] = [await desk.signIn(user), await desk.signIn(user)];
    await (await registeredClient(node)).post("revoke", { token: own.refresh_token });
    expect(await statusAtMcp(node, own.access_token)).toBe(200);
    expect((await desk.post("revoke", { token: own.refresh_token })).status).toBe(200);
    expect(await statusAtMcp(node, own.access_token)).toBe(401);

    const [{ id, lastUsedAt }] = await allowed(user);
    expect(lastUsedAt).not.toBeNull();
    const ctx = asSystem(node.ctx);
    await expect(revokeAuthorization(ctx, id, newUser())).rejects.toThrow("no authorization");
    await revokeAuthorization(ctx, id, user);
    expect(await statusAtMcp(node, rest.access_token)).toBe(401);
    expect((await desk.refresh(rest.refresh_token)).body.error).toBe("invalid_grant");
    expect((await audited(id)).slice(2)).toEqual([
      "client:Desk authorization.revoke_tokens",
      "system authorization.revoke",
    ]);
  });

  test.each(["user", "tenant"])("suspending the %s refuses everything at once", async (who) => {
    const user = newUser({ tenantId: `of-${who}` });
    const record = `tenants/${user.tenantId}${who === "user" ? `/users/${user.userId}` : ""}`;
    const tokens = await desk.signIn(user);
    const mcp = await connectMcp(node.url, tokens.access_token);
    await mcp.names();
    await node.admin.ok("PUT", record, { suspended: true });
    await expect(mcp.names()).rejects.toThrow("suspended");
    expect((await mcp.json("search_tools", { query: "a" })).error.code).toBe("not_authorized");
    expect((await mcp.execute("any.tool")).error.code).toBe("not_authorized");
    expect((await desk.refresh(tokens.refresh_token)).body.error).toBe("invalid_grant");
    const page = await (await browserOf(node, user)).open(desk.url());
    expect([page.status, page.ticket]).toEqual([403, undefined]);
    expect(page.html).toContain("Your access is suspended");
    await node.admin.ok("PUT", record, { suspended: false });
    expect((await desk.refresh(tokens.refresh_token)).status).toBe(200);
  });
});

describe("the user's runs", () => {
  const searchAs = async (token: string) => (await connectMcp(node.url, token)).search("anything");

  test("have the claims of the latest sign-in, and never the scope that a client asked for", async () => {
    const user = newUser({ roles: ["admin"] });
    const { access_token } = await desk.signIn(user, { scope: "billing:write" });
    await searchAs(access_token);
    expect((await runOf(user)).principal).toEqual(user);

    provider.claims = { sub: user.userId, tenant: "acme", roles: ["reader"] };
    const cookies: string[] = [];
    let url = desk.url();
    do {
      const reply = await fetch(url, {
        headers: { cookie: cookies.join("; ") },
        redirect: "manual",
      });
      cookies.push(...reply.headers.getSetCookie().map((line) => line.split(";")[0]));
      url = new URL(reply.headers.get("location"), url).href;
    } while (url !== desk.url());
    await searchAs(access_token);
    expect((await runOf(user)).principal).toEqual({ ...user, roles: ["reader"] });
  });

  test("have the suggested limits, under the setting's and then the agent's; a key's have none", async () => {
    const user = newUser();
    const { access_token } = await desk.signIn(user);
    const limitsWith = async (token: string) => searchAs(token).then(() => runOf(user));
    expect((await limitsWith(access_token)).limits).toEqual(SUGGESTED_LIMITS);
    const personal = { kind: "personal", name: "own", principal: user };
    const { key } = await node.admin.ok("POST", "keys", personal);
    expect((await limitsWith(key)).limits).toBeNull();
    await node.admin.ok("PUT", "agents/desk", { limits: { schemas: 4 } });
    const TOOLCRIB_RUN_LIMITS = { result_tokens: 2000, schemas: 2 };
    await withSettings({ TOOLCRIB_RUN_LIMITS, TOOLCRIB_JWT_AGENT: "desk" }, async () => {
      const limits = { result_tokens: 2000, schemas: 4 };
      expect(await limitsWith(access_token)).toMatchObject({ agent: "desk", limits });
    });
  });
});

test("a user's clients are listed in pages, newest first", async () => {
  const user = newUser();
  for (const client_name of ["a", "b", "c"]) {
    await (await registeredClient(node, { client_name })).signIn(user);
  }
  const first = await listAuthorizations(node.ctx, { ...user, limit: 2 });
  const second = await listAuthorizations(node.ctx, { ...user, cursor: first.nextCursor });
  expect([...first.items, ...second.items].map((one) => one.clientName)).toEqual(["c", "b", "a"]);
  const confined = { ...node.ctx, reach: { tenants: ["another"] } };
  expect((await listAuthorizations(confined, user)).total).toBe(0);
});

test("no refresh outlasts the authorization, and retention leaves only registrations in use", async () => {
  const [used, unused] = [await registeredClient(node), await registeredClient(node)];
  let tokens = await used.signIn(newUser());
  await later(13 * DAY_MS, async () => {
    expect(await statusAtMcp(node, tokens.access_token)).toBe(401);
    tokens = (await used.refresh(tokens.refresh_token)).body;
    expect(await statusAtMcp(node, tokens.access_token)).toBe(200);
  });
  await later(14 * DAY_MS, async () => {
    expect((await used.refresh(tokens.refresh_token)).body.error).toBe("invalid_grant");
  });
  await applyRetention(node.ctx, { now: new Date(Date.now() + 15 * DAY_MS) });
  expect(await node.ctx.db.authorization.count()).toBe(0);
  expect(await node.ctx.db.oauthRecord.count({ where: { kind: { not: "Client" } } })).toBe(0);
  const browser = await browserOf(node, newUser());
  expect((await browser.open(used.url())).status).toBe(200);
  expect((await browser.open(unused.url())).status).toBe(400);
});
