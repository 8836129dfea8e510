import type { Principal } from "@/lib/identity/principal";
import { userCookie } from "./identity-provider";
import { registeredClient } from "./oauth-client";
import { browserAt } from "./session";
import type { TestNode } from "./test-node";

/** A browser in which this user has signed in. */
export async function usersBrowser(node: TestNode, principal: Principal) {
  const browser = browserAt(node.url);
  browser.cookies.set(...(await userCookie(node.ctx, { principal })));
  return browser;
}

/** The authorization and the access token of a new client that this user allows. */
export async function allowClient(node: TestNode, principal: Principal) {
  const client = await registeredClient(node);
  const { access_token: token } = await client.signIn(principal);
  const { id } = await node.ctx.db.authorization.findFirstOrThrow({
    where: { clientId: client.id },
  });
  return { id, token };
}
