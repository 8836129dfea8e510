import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { startIdentityProvider, userCookie } from "@/test/support/identity-provider";
import { browserAt } from "@/test/support/session";
import { ADMIN, startTestNode } from "@/test/support/test-node";
import { sessionUser, USER_SIGN_OUT, userSignInPath } from "./user-session";

let provider;
let node;

beforeAll(async () => {
  provider = await startIdentityProvider();
  node = await startTestNode({ ...provider.env, TOOLCRIB_JWT_CLAIMS: "roles=groups" });
});

beforeEach(() => {
  provider.claims = { sub: "user-1", tenant: "acme", email: "User-1@example.com" };
  provider.userinfo = {};
});

afterAll(async () => {
  await node.stop();
  await provider.stop();
});

const isOurPage = ({ pathname }) => !/^\/(api\/auth|authorize)/.test(pathname);
const isCallback = ({ pathname }) => pathname === "/api/auth/callback/oidc";

function userIn({ cookies }, ctx = node.ctx) {
  const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
  return sessionUser(ctx, new Request(node.url, { headers: { cookie } }));
}

async function signIn(next = "/me", browser = browserAt(node.url)) {
  const { at, response } = await browser.follow(userSignInPath(next), isOurPage);
  return { browser, at: at.href, response, user: await userIn(browser) };
}

test("a link leads through the provider and back, with the principal of the claims", async () => {
  provider.userinfo = { groups: ["support"], name: "Support desk" };
  const { at, user } = await signIn("/me?approval=apr_1");
  expect(at).toBe(`${node.url}/me?approval=apr_1`);
  expect(user).toEqual({
    principal: { userId: "user-1", tenantId: "acme", roles: ["support"] },
    name: "Support desk",
    subject: "user-1",
    email: "user-1@example.com",
  });
});

test("an admin who signs in as a user has not opened the console", async () => {
  provider.claims.email = ADMIN.email;
  const { browser, user } = await signIn();
  expect(user.email).toBe(ADMIN.email);
  expect(await browser.whoAmI()).toBeUndefined();

  const [name, value] = await userCookie(node.ctx, user);
  browser.cookies.set(name.replace("user-", ""), value);
  expect(await browser.whoAmI()).toBeUndefined();
});

test("an operator's session is no user's, and each outlasts the other", async () => {
  const browser = browserAt(node.url);
  await browser.signIn(ADMIN);
  expect(await userIn(browser)).toBeUndefined();
  expect((await signIn("/me", browser)).user).toBeDefined();

  const foreign = await browser.send("POST", USER_SIGN_OUT, {}, { origin: "https://example.com" });
  expect(foreign.status).toBe(403);
  expect((await browser.send("POST", USER_SIGN_OUT)).body).toContain("You are signed out");
  expect(await userIn(browser)).toBeUndefined();
  expect(await browser.whoAmI()).toBe(ADMIN.email);
});

test("two tabs each return to their own page, and abandoned attempts do not pile up", async () => {
  const browser = browserAt(node.url);
  for (let tab = 0; tab < 8; tab++) await browser.visit(userSignInPath("/me"));
  expect(browser.cookies.size).toBe(12);
  const first = await browser.follow(userSignInPath("/me?tab=1"), isCallback);
  const second = await browser.follow(userSignInPath("/me?tab=2"), isCallback);
  expect((await browser.follow(first.at.href, isOurPage)).at.search).toBe("?tab=1");
  expect((await browser.follow(second.at.href, isOurPage)).at.search).toBe("?tab=2");
});

test("the provider's answer signs in only the browser that asked", async () => {
  const { at } = await browserAt(node.url).follow(userSignInPath("/me"), isCallback);
  const other = browserAt(node.url);
  expect((await other.visit(at.href)).status).toBe(400);
  expect(await userIn(other)).toBeUndefined();
});

test.each(["https://example.com/", "//example.com", "/\\example.com", "http://["])(
  "does not lead on to %s",
  async (next) => expect((await signIn(next)).at).toBe(`${node.url}/me`),
);

test("the log says why the provider refused, as it does a wrong secret", async () => {
  provider.server.service.once("beforeResponse", (response) =>
    Object.assign(response, { statusCode: 400, body: { error: "invalid_client" } }),
  );
  expect((await signIn()).user).toBeUndefined();
  expect(node.logs.findLast((line) => line.includes("a sign-in failed"))).toContain(
    "invalid_client",
  );
});

test("keeps hundreds of roles", async () => {
  provider.claims.groups = Array.from({ length: 200 }, () => crypto.randomUUID());
  expect((await signIn()).user.principal.roles).toEqual(provider.claims.groups);
});

test.each([
  [{ tenant: undefined }, {}, "TOOLCRIB_DEFAULT_TENANT is not set"],
  [{ tenant: undefined }, { tenant: 2 ** 60 }, "claim for tenantId."],
  [{ hasgroups: true }, {}, "too many groups"],
])("refuses %j %j and says why", async (claims, userinfo, why) => {
  Object.assign(provider.claims, claims);
  provider.userinfo = userinfo;
  const { response, user } = await signIn();
  expect([response.status, user]).toEqual([403, undefined]);
  expect(await response.text()).toContain(why);
});

test("refuses more roles than a browser could send back, and leaves it able to ask again", async () => {
  provider.userinfo.groups = Array.from({ length: 300 }, () => crypto.randomUUID());
  const { browser, response } = await signIn();
  expect(await response.text()).toContain("more than the 8,500 bytes");
  expect((await browser.send("GET", "/api/v1/me")).status).toBe(401);
});

test("behind an https proxy, every cookie is one that only this host can set", async () => {
  const { config } = node.ctx;
  const before = config.TOOLCRIB_PUBLIC_URL;
  config.TOOLCRIB_PUBLIC_URL = "https://127.0.0.1:1";
  onTestFinished(() => void Object.assign(config, { TOOLCRIB_PUBLIC_URL: before }));
  const browser = browserAt(node.url);
  const begun = await browser.visit(userSignInPath("/me"));
  const { at } = await browser.follow(begun.headers.get("location"), isCallback);
  const ended = await browser.visit(at.pathname + at.search);
  expect(ended.headers.get("location")).toBe("https://127.0.0.1:1/me");
  for (const line of [begun, ended].flatMap(({ headers }) => headers.getSetCookie())) {
    expect(line).toMatch(/^__Host-.*; Path=\/;.* Secure/);
  }
  expect(await userIn(browser)).toBeDefined();
});

test("a session counts for nothing once sign-in is turned off", async () => {
  const { browser } = await signIn();
  const config = { ...node.ctx.config, TOOLCRIB_MCP_SIGN_IN: false };
  expect(await userIn(browser, { ...node.ctx, config })).toBeUndefined();
});
