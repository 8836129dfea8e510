import { expect, onTestFinished, test } from "vitest";
import { startTestNode } from "@/test/support/test-node";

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
