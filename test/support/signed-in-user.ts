import { randomBytes } from "node:crypto";
import type { Principal } from "@/lib/identity/principal";
import { recordHash } from "@/lib/oauth/access-token";
import { newId } from "@/lib/platform/ids";
import { userCookie } from "./identity-provider";
import { browserAt } from "./session";
import type { TestNode } from "./test-node";

/** A browser in which this user has signed in. */
export async function browserOf(node: TestNode, principal: Principal) {
  const browser = browserAt(node.url);
  browser.cookies.set(...(await userCookie(node.ctx, { principal })));
  return browser;
}

/** Stores what is left once a user has allowed a client, without going through its sign-in. */
export async function storeAllowedClient(
  { ctx }: TestNode,
  principal: Principal,
  clientName = "Desk",
) {
  const { tenantId, userId } = principal;
  const [id, token] = [newId("auth"), randomBytes(32).toString("base64url")];
  const expiresAt = new Date(Date.now() + 3_600_000);
  const hash = recordHash(ctx, "AccessToken", token);
  const records = { create: { hash, kind: "AccessToken", sealed: Buffer.alloc(0), expiresAt } };
  const client = { clientId: id, clientName, host: "127.0.0.1" };
  const grants = { create: { id, expiresAt, records } };
  await ctx.db.authorization.create({
    data: { id, tenantId, userId, principal, expiresAt, grants, ...client },
  });
  return { id, token };
}
