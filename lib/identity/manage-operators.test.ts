import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runCommand } from "@/test/support/command";
import { browserAt } from "@/test/support/session";
import { startTestNode } from "@/test/support/test-node";
import { ensureFirstCredentials } from "./first-credentials";

const SINGLE_SIGN_ON = {
  TOOLCRIB_OIDC_ISSUER: "http://127.0.0.1:1",
  TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
};

async function twoAdmins(env: Record<string, string>, password?: string) {
  const node = await startTestNode(env);
  onTestFinished(node.stop);
  const { admin } = node;
  const [first] = (await admin.ok("GET", "operators")).items;
  const email = "second@example.com";
  const second = await admin.ok("POST", "operators", { email, role: "admin", password });
  const demote = ({ id }) => admin.send("PATCH", `operators/${id}`, { role: "viewer" });
  const remove = ({ id }) => admin.send("DELETE", `operators/${id}`);
  return { first, second, demote, remove };
}

test("an admin without a password does not stand in for the last who can sign in", async () => {
  const { first, second, demote, remove } = await twoAdmins({});
  expect([first.canSignIn, second.canSignIn]).toEqual([true, false]);
  for (const leave of [demote, remove]) {
    const { status, body } = await leave(first);
    expect([status, body.error.message]).toEqual([
      409,
      expect.stringContaining("no admin can sign in"),
    ]);
  }
  expect((await remove(second)).status).toBe(200);
});

test("with single sign-on they do", async () => {
  const { first, second, demote } = await twoAdmins(SINGLE_SIGN_ON);
  expect((await demote(first)).status).toBe(200);
  expect((await demote(second)).status).toBe(409);
});

test("of two admins who leave at once, one stays", async () => {
  const { first, second, demote, remove } = await twoAdmins({}, "a long password");
  const replies = await Promise.all([demote(first), remove(second)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
});

describe("an owner", () => {
  let node;
  beforeAll(async () => {
    node = await startTestNode();
  });
  afterAll(() => node.stop());

  test.each([
    { role: "owner" },
    { role: "owner", sources: [] },
    { role: "viewer", sources: ["billing"] },
    { role: "admin", sources: [] },
  ])("and nobody else has sources, so %j is refused", async (grant) => {
    const [{ id }] = (await node.admin.ok("GET", "operators")).items;
    for (const { status, body } of [
      await node.admin.send("POST", "operators", { email: "new@example.com", ...grant }),
      await node.admin.send("PATCH", `operators/${id}`, grant),
    ]) {
      expect([status, body.error.details.field]).toEqual([400, "sources"]);
    }
  });

  test("is added and changed from the command line, which an open session follows", async () => {
    const email = "owner@example.com";
    const run = (...args) => runCommand(node, ["operators", ...args, email, "--json"]);
    const added = await run("add", "--role", "owner", "--sources", "crm,billing,crm");
    const browser = browserAt(node.url);
    await browser.signIn(JSON.parse(added.stdout));
    const account = async () => (await browser.send("GET", "/api/v1/account")).body;
    const ask = async (name) => (await browser.send("GET", `/api/v1/sources/${name}`)).status;
    const { id, sources, routes } = await account();
    expect(sources).toEqual(["billing", "crm"]);
    expect(routes).not.toContain("GET /api/v1/keys");

    await run("set", "--sources", "billing");
    expect(await ask("crm")).toBe(403);
    await node.admin.ok("PATCH", `operators/${id}`, { role: "viewer" });
    expect((await account()).routes).toContain("GET /api/v1/keys");
    // Sources that were taken away with the role do not come back with it.
    expect((await node.admin.send("PATCH", `operators/${id}`, { role: "owner" })).status).toBe(400);

    const where = { subject: email };
    const entries = await node.ctx.db.auditEntry.findMany({ where, orderBy: { id: "asc" } });
    expect(entries.map(({ after }) => after)).toEqual([
      { role: "owner", sources: ["billing", "crm"] },
      { role: "owner", sources: ["billing"] },
      { role: "viewer" },
    ]);
  });

  test("has a key's counterpart, which an empty list never makes unlimited", async () => {
    const create = (sources) =>
      runCommand(node, ["keys", "create", "ci", "--kind", "admin", "--sources", sources]);
    const [empty] = await Promise.all([create(" "), create("billing")]);
    expect(empty.stderr).toContain("sources: must name at least one source");
    const { stdout } = await runCommand(node, ["keys", "list"]);
    expect(stdout.match(/ ci .*/g)).toEqual([expect.stringContaining("sources billing")]);
  });

  test("has a key that a start does not take for the admin key", async () => {
    const { id } = await node.admin.ok("POST", "keys", {
      kind: "admin",
      name: "x",
      sources: ["crm"],
    });
    await node.ctx.db.apiKey.deleteMany({ where: { id: { not: id } } });
    const config = { ...node.ctx.config, TOOLCRIB_ADMIN_KEY: undefined };
    const created = await ensureFirstCredentials({ ...node.ctx, config, actor: "system" });
    expect(created.adminKey).toMatch(/^tc_admin/);
  });
});
