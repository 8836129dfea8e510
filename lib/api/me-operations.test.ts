import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { EVENTUALLY, outcomeOf, PRINCIPAL } from "@/test/support/api";
import { runCommand } from "@/test/support/command";
import { addConnectedSource, CONFIRM_URL, connect, seenAs } from "@/test/support/connected-source";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startIdentityProvider, userCookie } from "@/test/support/identity-provider";
import { statusAtMcp } from "@/test/support/oauth-client";
import { browserAt } from "@/test/support/session";
import { allowClient, usersBrowser } from "@/test/support/signed-in-user";
import { ADMIN, startTestNode, type TestNode } from "@/test/support/test-node";
import { makeLink } from "../sources/connections/attempts";

const ME = "/api/v1/me";
const OTHERS = [
  { ...PRINCIPAL, userId: "user-2" },
  { ...PRINCIPAL, tenantId: "tenant-b" },
];

let node: TestNode;
let company;
let backend;
let user;
let operator;

beforeAll(async () => {
  [company, backend] = await Promise.all([startIdentityProvider(), startHttpBackend()]);
  node = await startTestNode({ ...company.env, TOOLCRIB_JWT_CLAIMS: "tenantId=tenant" });
  user = await usersBrowser(node, PRINCIPAL);
  operator = browserAt(node.url);
  await operator.signIn(ADMIN);
  await node.admin.addSource("orders", ordersSource(backend.url));
  const overlay = { pinned: { "/body/note": "context.secret" } };
  await node.admin.patchTool("orders.createOrder", { overlay });
  const asks = {
    tools: ["orders.createOrder"],
    approver: "user",
    approval: "arguments.body.amount > 7",
  };
  await node.admin.ok("PUT", "policies/writes", asks);
  await node.admin.ok("PUT", "policies/reads", { tools: ["orders.getOrder"], approval: true });
});
afterAll(() => Promise.all([node.stop(), company.stop(), backend.close()]));

describe("calls", () => {
  const START = { context: { secret: "hush" } };
  async function waiting(tool = "orders.createOrder", started?: object) {
    const run = started ? node.admin.joinRun(started) : await node.admin.startRun({}, START);
    const call = () => run.call(tool, tool === "orders.getOrder" ? {} : { body: { amount: 8 } });
    const { approvalId: id } = (await call()).body;
    return { id, call, path: `${ME}/approvals/${id}` };
  }
  const listed = async (browser = user) =>
    (await browser.send("GET", `${ME}/approvals`)).body.items.map(({ id }) => id);

  test("a user sees what the model sent, without pinned values or conditions, and confirms it once", async () => {
    const { id, call, path } = await waiting();
    const { body } = await user.send("GET", path);
    expect([body.arguments, body.withheld]).toEqual([{ body: { amount: 8 } }, ["/body/note"]]);
    expect(JSON.stringify(body)).not.toMatch(/hush|context|> 7|writes/);
    expect(await listed()).toContain(id);

    const decide = async (decision) => outcomeOf(await user.send("POST", path, { decision }));
    expect([await decide("approve"), outcomeOf(await call())]).toEqual(["200 approved", "200 ok"]);
    expect([await decide("approve"), await decide("deny")]).toEqual(["200 used", "409 conflict"]);
    expect(await listed()).not.toContain(id);
    expect(await node.admin.ok("GET", `approvals/${id}`)).toMatchObject({
      decidedBy: "user:tenant-a/user-1",
      decidedVia: "page",
    });
  });

  test("the model is told why the user declined, and the user is not told an operator's why", async () => {
    const [own, operators] = [await waiting(), await waiting()];
    await user.send("POST", own.path, { decision: "deny", reason: "Too many" });
    expect((await own.call()).body.error.message).toContain('"Too many"');
    await operator.send("POST", `/api/v1/approvals/${operators.id}`, {
      decision: "deny",
      reason: "hush",
    });
    const { body } = await user.send("GET", operators.path);
    expect(body).toMatchObject({ status: "denied", decidedAs: "operator", reason: null });
  });

  test("one that waits for an operator, or has expired, is shown and cannot be decided", async () => {
    const [operators, late] = [await waiting("orders.getOrder"), await waiting()];
    await node.ctx.db.approval.update({ where: { id: late.id }, data: { expiresAt: new Date(0) } });
    const outcomes = [];
    for (const { path } of [operators, late]) {
      outcomes.push(outcomeOf(await user.send("POST", path, { decision: "approve" })));
      outcomes.push(outcomeOf(await user.send("GET", path)));
    }
    expect(outcomes).toEqual(["403 forbidden", "200 pending", "410 run_expired", "200 expired"]);
    expect(await listed()).toContain(operators.id);
    expect(await listed()).not.toContain(late.id);
  });

  test("another user's, another tenant's and the playground's do not exist", async () => {
    const borrowed = await operator.send("POST", "/api/v1/runs", {
      principal: PRINCIPAL,
      ...START,
    });
    const own = await waiting();
    const strangers = await Promise.all(OTHERS.map((one) => usersBrowser(node, one)));
    const cases = strangers.map((browser) => [browser, own]);
    cases.push([user, await waiting(undefined, borrowed.body)]);
    for (const [browser, { id, path }] of cases) {
      expect(await listed(browser)).not.toContain(id);
      expect((await browser.send("GET", path)).status).toBe(404);
      expect((await browser.send("POST", path, { decision: "approve" })).status).toBe(404);
      expect((await node.admin.ok("GET", `approvals/${id}`)).status).toBe("pending");
    }
  });

  test("another site cannot decide with the user's cookie", async () => {
    const { path } = await waiting();
    for (const headers of [{ origin: "https://example.com" }, {}])
      expect((await user.send("POST", path, { decision: "approve" }, headers)).status).toBe(403);
  });
});

describe("connections", () => {
  const addSource = (connections = {}, more = {}) =>
    addConnectedSource(node.admin, { confirmUrl: undefined, ...connections }, more);
  const rowOf = async (name) =>
    (await user.send("GET", `${ME}/connections`)).body.items.find(({ source }) => source === name);
  const linkTo = (name) => user.send("POST", `${ME}/connections/${name}/link`);
  const disconnect = (name) => user.send("DELETE", `${ME}/connections/${name}`);

  /** Agrees at the source's provider, and goes on to wherever that ends. */
  async function agree(browser, connectUrl: string) {
    const provider = (await browser.visit(connectUrl)).headers.get("location");
    const ends = ({ pathname }) => ["/me", "/sign-in", "/confirm"].includes(pathname);
    const { at, response } = await browser.follow(`${provider}&user=someone`, ends);
    return response.status >= 400 ? response.status : at.pathname + at.search;
  }

  test("a user connects with the session that they have, and disconnecting revokes the grant", async () => {
    const { name, read, provider } = await addSource();
    const call = async () => seenAs(await (await node.admin.startRun()).call(read));
    expect(await rowOf(name)).toMatchObject({ status: "missing", canDisconnect: false });
    expect(await agree(user, (await linkTo(name)).body.connectUrl)).toBe(`/me?connect=${name}`);
    expect([(await rowOf(name)).status, await call()]).toEqual(["connected", "someone"]);

    const twice = [await disconnect(name), await disconnect(name)].map(outcomeOf);
    expect([...twice, await call()]).toEqual([
      "200 missing",
      "200 missing",
      "409 connection_required",
    ]);
    await expect.poll(() => provider.grants[0].isRevoked, EVENTUALLY).toBe(true);
  });

  test("the session must be of the link's user and of their tenant", async () => {
    const { name } = await addSource();
    for (const other of OTHERS) {
      const browser = await usersBrowser(node, other);
      expect(await agree(browser, (await linkTo(name)).body.connectUrl)).toBe(403);
    }
    expect((await rowOf(name)).status).toBe("missing");
  });

  test("a link for their address or subject is theirs too, but only in their tenant", async () => {
    const { name, path } = await addSource();
    const browser = browserAt(node.url);
    const known = { principal: PRINCIPAL, email: "desk@example.com", subject: "00u1" };
    browser.cookies.set(...(await userCookie(node.ctx, known)));
    const follow = async (whose: string) =>
      agree(browser, (await node.admin.ok("POST", `${path}/${whose}/link`)).connectUrl);
    for (const userId of ["Desk@example.com", "00u1"]) {
      expect(await follow(`tenant-a/${userId}`)).toBe(`/api/connections/done?source=${name}`);
      expect(await follow(`tenant-b/${userId}`)).toBe(403);
    }
  });

  test("without a session, the user signs in on the way, also in an operator's browser", async () => {
    const { name } = await addSource();
    company.claims = { sub: PRINCIPAL.userId, tenant: PRINCIPAL.tenantId };
    const browser = browserAt(node.url);
    for (const cookie of operator.cookies) browser.cookies.set(...cookie);
    expect(await agree(browser, (await linkTo(name)).body.connectUrl)).toBe(`/me?connect=${name}`);
    const { userId } = (await browser.send("GET", ME)).body;
    expect([userId, await browser.whoAmI()]).toEqual([PRINCIPAL.userId, ADMIN.email]);
  });

  test("an operator still confirms a link for their own address, and a confirmUrl stays", async () => {
    const [own, product] = [await addSource(), await addSource({ confirmUrl: CONFIRM_URL })];
    const link = async () =>
      (await node.admin.ok("POST", `${own.path}/acme/${ADMIN.email}/link`)).connectUrl;
    expect(await agree(browserAt(node.url), await link())).toMatch(/^\/sign-in\?next=/);
    expect(await agree(operator, await link())).toBe(`/api/connections/done?source=${own.name}`);
    expect(await agree(user, (await linkTo(product.name)).body.connectUrl)).toMatch(
      /^\/confirm\?code=/,
    );
  });

  test("a hidden source is answered like one that does not exist", async () => {
    const { name, push } = await addSource({}, { access: { roles: ["finance"] } });
    await push("tenant-a/user-1", "user-1");
    const said = async (source) =>
      [await linkTo(source), await disconnect(source)].map(
        ({ status, body }) => `${status} ${body.error.message.replace(source, "it")}`,
      );
    expect([await rowOf(name), await said(name)]).toEqual([undefined, await said("absent")]);
  });

  test("a tenant's connection is shown, and is not the user's to remove or replace", async () => {
    const { name, push } = await addSource({ per: "tenant" });
    await push("tenant-a", "shared");
    expect([(await disconnect(name)).status, (await linkTo(name)).status]).toEqual([403, 403]);
    expect(await rowOf(name)).toMatchObject({ status: "connected", canDisconnect: false });
  });

  test("disconnecting keeps the address that the product gave the user", async () => {
    const { name, push, list, api } = await addSource({ baseUrls: ["http://127.0.0.1:*"] });
    await push("tenant-a/user-1", "user-1", { baseUrl: api.url });
    await disconnect(name);
    expect(await list()).toMatchObject([
      { status: "missing", credential: "none", baseUrl: api.url },
    ]);
  });

  test("the page asks for the scopes that a refused call lacked", async () => {
    const { name } = await addSource({ confirmUrl: CONFIRM_URL });
    await connect(node.admin, name);
    await makeLink(node.ctx, { sourceName: name, ...PRINCIPAL }, ["delete"]);
    expect((await rowOf(name)).needsMoreAccess).toBe(true);
    await linkTo(name);
    const links = await node.ctx.db.connectAttempt.findMany({ where: { sourceName: name } });
    const { credentials } = node.ctx.keyring.privileged();
    expect(links.map((one) => credentials.unseal(one.sealedState))).toEqual([
      ["delete"],
      ["delete"],
    ]);
    await connect(node.admin, name);
    expect((await rowOf(name)).needsMoreAccess).toBe(false);
  });
});

test("a user lists and revokes only their own clients, and an admin anyone's", async () => {
  const [own, ...others] = await Promise.all(
    [PRINCIPAL, ...OTHERS].map((one) => allowClient(node, one)),
  );
  expect((await user.send("GET", `${ME}/authorizations`)).body.items).toMatchObject([
    { id: own.id },
  ]);
  const revoke = async ({ id }) => (await user.send("DELETE", `${ME}/authorizations/${id}`)).status;
  expect(await Promise.all([own, ...others].map(revoke))).toEqual([200, 404, 404]);
  const atMcp = ({ token }) => statusAtMcp(node, token);
  expect(await Promise.all([own, ...others].map(atMcp))).toEqual([401, 200, 200]);

  expect((await runCommand(node, ["clients", "revoke", others[0].id])).stdout).toContain("user-2");
  const { stdout } = await runCommand(node, ["clients", "list", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject([{ id: others[1].id }]);
});

test("a suspension closes the page at once", async () => {
  await node.admin.ok("PUT", "tenants/tenant-a/users/user-1", { suspended: true });
  for (const path of ["", "/approvals", "/connections", "/authorizations"])
    expect(outcomeOf(await user.send("GET", ME + path))).toBe("403 not_authorized");
});
