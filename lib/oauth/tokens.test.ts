import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { asSystem } from "@/lib/platform/change";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import { consume, forgive } from "@/lib/platform/rate-limit";
import { applyRetention } from "@/lib/worker/retention";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { connectMcp } from "@/test/support/mcp-clients";
import {
  allowedBy,
  auditOf,
  browserOf,
  newUser,
  oauthClient,
  register,
  registeredClient,
  statusAtMcp,
} from "@/test/support/oauth-client";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { listAuthorizations, revokeAuthorization } from "./authorizations";
import { accountIdOf, DAY_MS } from "./grants";
import { GRANTINGS } from "./provider";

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
    const [{ id }] = await allowedBy(node, user);
    expect((await auditOf(node, id)).at(-1)).toBe("system authorization.revoke_tokens");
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

  test("an outside issuer's tokens work beside them", async () => {
    const { access_token } = await desk.signIn(newUser());
    const jwt = await provider.server.issuer.buildToken({
      scopesOrTransform: (_, claims) =>
        Object.assign(claims, { sub: "other", tenant: "acme", aud: `${node.url}/api/mcp` }),
    });
    await withSettings({ TOOLCRIB_JWT_ISSUER: provider.server.issuer.url }, async () => {
      for (const token of [jwt, access_token]) expect(await statusAtMcp(node, token)).toBe(200);
    });
  });

  test("the user or the client can revoke them, and nobody else", async () => {
    const user = newUser();
    const [own, rest] = [await desk.signIn(user), await desk.signIn(user)];
    await (await registeredClient(node)).post("revoke", { token: own.refresh_token });
    expect(await statusAtMcp(node, own.access_token)).toBe(200);
    expect((await desk.post("revoke", { token: own.refresh_token })).status).toBe(200);
    expect(await statusAtMcp(node, own.access_token)).toBe(401);

    const [{ id, lastUsedAt }] = await allowedBy(node, user);
    expect(lastUsedAt).not.toBeNull();
    const ctx = asSystem(node.ctx);
    await expect(revokeAuthorization(ctx, id, newUser())).rejects.toThrow("no authorization");
    await revokeAuthorization(ctx, id, user);
    expect(await statusAtMcp(node, rest.access_token)).toBe(401);
    expect((await desk.refresh(rest.refresh_token)).body.error).toBe("invalid_grant");
    expect((await auditOf(node, id)).slice(2)).toEqual([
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

test("a user who refreshes too often is told to wait, and loses nothing", async () => {
  const user = newUser();
  const { refresh_token } = await desk.signIn(user);
  await Promise.allSettled(
    Array.from({ length: GRANTINGS.points }, () => consume(node.ctx, GRANTINGS, accountIdOf(user))),
  );
  const { status, headers } = await desk.refresh(refresh_token);
  expect([status, headers.has("retry-after")]).toEqual([429, true]);
  await desk.signIn(newUser());
  await forgive(node.ctx, GRANTINGS, accountIdOf(user));
  expect((await desk.refresh(refresh_token)).status).toBe(200);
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
