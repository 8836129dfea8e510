import { OAuth2Server } from "oauth2-mock-server";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { browserAt } from "@/test/support/session";
import { ADMIN, startTestNode } from "@/test/support/test-node";

const provider = new OAuth2Server();
let node;
let people = 0;

const settings = () => ({
  TOOLCRIB_OIDC_ISSUER: provider.issuer.url,
  TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
});
const pathOf = (group: string) => `groups/${encodeURIComponent(group)}`;
const map = (group: string, role: string, sources?: string[]) =>
  node.admin.ok("PUT", pathOf(group), { role, sources });
const someone = () => `person-${++people}@example.com`;

beforeAll(async () => {
  await provider.issuer.keys.generate("RS256");
  await provider.start(0, "127.0.0.1");
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  node = await startTestNode(settings());
  await map("staff", "viewer");
  await map("payments", "owner", ["billing"]);
  await map("sales", "owner", ["crm", "billing"]);
  await map("platform", "admin");
});

afterAll(async () => {
  await node.stop();
  await provider.stop();
});

async function signIn(userinfo: object, idToken: object = {}, at = node) {
  const { sub = "subject" } = userinfo as { sub?: string };
  provider.service
    .removeAllListeners("beforeUserinfo")
    .removeAllListeners("beforeTokenSigning")
    .on("beforeTokenSigning", ({ payload }) => Object.assign(payload, { sub }, idToken))
    .on("beforeUserinfo", ({ body }) => Object.assign(body, { sub, email: someone() }, userinfo));
  const browser = browserAt(at.url);
  const asked = await browser.submit("signin/oidc");
  const callback = (await fetch(asked, { redirect: "manual" })).headers.get("location");
  const landing = new URL((await browser.visit(callback)).headers.get("location"));
  const account = async () => (await browser.send("GET", "/api/v1/account")).body;
  const refusal = landing.searchParams.get("code");
  return { browser, account, refusal, scope: asked.searchParams.get("scope") };
}

const SIGNED_OUT = { error: { code: "unauthenticated" } };

describe("a mapping", () => {
  test.each([
    "/engineering/Payments Team",
    "CN=Ops\\, EU,OU=Groups,DC=example,DC=com",
    "3f2b8c1e-7a4d-4c55-9e0b-6d1f2a3b4c5d",
    "100% Zürich?#",
    "constructor",
  ])("lets in the group %s, sent as one string", async (name) => {
    await map(name, "owner", ["billing"]);
    const { account } = await signIn({ groups: name });
    expect(await account()).toMatchObject({ role: "owner", sources: ["billing"], groups: [name] });
  });

  test.each([
    ["x", { role: "owner" }, "sources"],
    ["x", { role: "owner", sources: [] }, "sources"],
    ["x", { role: "admin", sources: ["billing"] }, "sources"],
    ["x", { role: "owner", sources: ["billing", "*"] }, "sources.1"],
    ["x", { role: "root" }, "role"],
    ["x", { role: "viewer", source: "billing" }, "source"],
    [" x", { role: "viewer" }, "name"],
  ])("of %j to %j is refused, naming %s", async (name, grant, field) => {
    const { status, body } = await node.admin.send("PUT", pathOf(name), grant);
    expect([status, body.error.details.field]).toEqual([400, field]);
  });

  test("is not saved over someone else's change, and each real change is audited", async () => {
    const { browser } = await signIn({ groups: ["platform"] });
    const put = (grant, condition) =>
      browser.send("PUT", "/api/v1/groups/edited", grant, { origin: node.url, ...condition });
    const first = await put({ role: "viewer" }, { "if-none-match": "*" });
    const read = { "if-match": first.headers.get("etag") };
    expect((await put({ role: "viewer" }, read)).status).toBe(200);
    expect((await put({ role: "admin" }, read)).status).toBe(200);
    expect((await put({ role: "viewer" }, read)).status).toBe(412);
    const entries = await node.ctx.db.auditEntry.findMany({ where: { subject: "edited" } });
    expect(entries.map(({ after }) => after)).toEqual([{ role: "viewer" }, { role: "admin" }]);
  });
});

describe("someone in mapped groups", () => {
  test.each([
    [["staff", "unmapped"], "viewer", []],
    [["staff", "payments"], "owner", ["billing"]],
    [["payments", "sales"], "owner", ["billing", "crm"]],
    [["payments", "platform"], "admin", []],
  ])("%j is a %s", async (groups, role, sources) => {
    expect(await (await signIn({ groups })).account()).toMatchObject({ role, sources });
  });

  test("follows the mappings at every request", async () => {
    await map("first", "viewer");
    const { account, browser } = await signIn({ groups: ["first", "later"] });
    expect((await browser.send("GET", "/api/v1/keys")).status).toBe(200);
    await map("later", "owner", ["crm"]);
    expect((await browser.send("GET", "/api/v1/keys")).status).toBe(403);
    await node.admin.ok("DELETE", pathOf("later"));
    await node.admin.ok("DELETE", pathOf("first"));
    expect(await account()).toMatchObject(SIGNED_OUT);
  });

  test("loses in every session what the next sign-in no longer shows", async () => {
    const email = someone();
    const { account } = await signIn({ email, groups: ["platform"] });
    await signIn({ email, groups: ["staff"] });
    expect((await account()).role).toBe("viewer");
    expect((await signIn({ email })).refusal).toBe("no_groups");
    expect(await account()).toMatchObject(SIGNED_OUT);
    const entries = await node.ctx.db.auditEntry.findMany({
      where: { subject: email },
      orderBy: { id: "asc" },
    });
    expect(entries.map(({ after }) => after.role)).toEqual(["admin", "viewer", null]);
  });

  test("must see the provider again after a day, however the cookie was renewed", async () => {
    const email = someone();
    const { account } = await signIn({ email, groups: ["staff"] });
    const groupsReadAt = new Date(Date.now() - 25 * 3_600_000);
    await node.ctx.db.operator.update({ where: { email }, data: { groupsReadAt } });
    expect(await account()).toMatchObject(SIGNED_OUT);
  });

  test("does not get the groups of another account with the same address", async () => {
    const email = someone();
    const { account } = await signIn({ email, sub: "one", groups: ["staff"] });
    await signIn({ email, sub: "another", groups: ["platform"] });
    expect(await account()).toMatchObject(SIGNED_OUT);
  });

  test("has their sources' tools in a playground run, until the mapping goes", async () => {
    await node.admin.addSource("shop", sourceOf(SHOP, { access: { everyone: true } }));
    await map("shopkeepers", "owner", ["shop"]);
    const { browser } = await signIn({ groups: ["shopkeepers"] });
    const principal = { tenantId: "acme", userId: "u" };
    const { id } = (await browser.send("POST", "/api/v1/runs", { principal })).body;
    const search = () => node.admin.ok("POST", `runs/${id}/search`, { query: "refund a payment" });
    expect((await search()).tools[0].id).toBe("shop.createRefund");
    await node.admin.ok("DELETE", pathOf("shopkeepers"));
    expect((await search()).tools).toEqual([]);
  });

  test("can be given no password and no role of their own", async () => {
    const { id } = await (await signIn({ groups: ["staff"] })).account();
    const password = { password: "a long password" };
    expect((await node.admin.send("PUT", `operators/${id}/password`, password)).status).toBe(409);
    expect((await node.admin.send("PATCH", `operators/${id}`, { role: "admin" })).status).toBe(409);
  });

  test("stays what they are if they were added by hand", async () => {
    const email = someone();
    await node.admin.ok("POST", "operators", { email, role: "viewer" });
    for (const claims of [{ groups: ["platform"] }, {}]) {
      const { account } = await signIn({ email, ...claims });
      expect(await account()).toMatchObject({ role: "viewer", groups: null });
    }
  });
});

test.each([
  ["unverified", { groups: ["platform"], email_verified: false }, {}],
  ["unverified", { groups: ["platform"] }, { email_verified: "false" }],
  ["no_groups", {}, {}],
  ["no_groups", { groups: { platform: true } }, {}],
  ["too_many_groups", {}, { _claim_names: { groups: "src1" } }],
  ["too_many_groups", {}, { hasgroups: true }],
  ["no_mapped_group", { groups: ["Platform", "staff platform", ["platform"], "a\0"] }, {}],
  ["no_mapped_group", { groups: [] }, { groups: ["platform"] }],
])("a sign-in is refused as %s for %j and %j, and makes no operator", async (code, said, token) => {
  const email = someone();
  const { refusal, account } = await signIn({ email, ...said }, token);
  expect([refusal, await account()]).toMatchObject([code, SIGNED_OUT]);
  expect(await node.ctx.db.operator.count({ where: { email } })).toBe(0);
});

test("the claim and scopes can be set, and no mapping change locks out the last admin", async () => {
  const own = await startTestNode({
    ...settings(),
    TOOLCRIB_OIDC_GROUPS_CLAIM: "resource_access.tools.example.com.roles",
    TOOLCRIB_OIDC_SCOPES: "roles, email",
  });
  onTestFinished(own.stop);
  const { admin } = own;
  const first = (await admin.ok("GET", "operators")).items.find((one) => one.email === ADMIN.email);
  await admin.ok("PUT", "groups/root", { role: "admin" });
  expect((await admin.send("DELETE", `operators/${first.id}`)).status).toBe(409);

  const claims = { resource_access: { "tools.example.com": { roles: ["root", "next"] } } };
  expect((await signIn({}, claims, own)).scope).toBe("openid profile email roles");
  await admin.ok("DELETE", `operators/${first.id}`);
  expect((await admin.send("DELETE", "groups/root")).status).toBe(409);
  expect((await admin.send("PUT", "groups/root", { role: "viewer" })).status).toBe(409);

  await admin.ok("PUT", "groups/next", { role: "admin" });
  const both = await Promise.all(
    ["root", "next"].map((name) => admin.send("DELETE", pathOf(name))),
  );
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
});
