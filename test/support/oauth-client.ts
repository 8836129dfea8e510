import { createHash, randomBytes } from "node:crypto";
import type { Principal } from "@/lib/identity/principal";
import { listAuthorizations } from "@/lib/oauth/authorizations";
import { userCookie } from "./identity-provider";
import { postMcp } from "./mcp-clients";
import type { TestNode } from "./test-node";

type Params = Record<string, string | undefined>;

/** For a node whose users come with `userCookie`, so that its provider is never asked. */
export const SIGN_IN_ENV = {
  TOOLCRIB_OIDC_ISSUER: "http://127.0.0.1:1",
  TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
  TOOLCRIB_MCP_SIGN_IN: "true",
};
export const REDIRECT = "http://127.0.0.1:33418/callback";

export function newUser(facts: Partial<Principal> = {}): Principal {
  return { tenantId: "acme", userId: `user-${randomBytes(4).toString("hex")}`, ...facts };
}

function formOf(params: Params): URLSearchParams {
  return new URLSearchParams(Object.entries(params).filter(([, value]) => value !== undefined));
}

/** A browser in which `principal` is signed in. It follows no redirect. */
export async function browserOf(node: TestNode, principal: Principal) {
  const cookie = (await userCookie(node.ctx, { principal })).join("=");
  async function open(url: string | URL) {
    const response = await fetch(url, { headers: { cookie }, redirect: "manual" });
    const html = await response.text();
    const ticket = /name="ticket" value="([^"]+)"/.exec(html)?.[1];
    return { status: response.status, location: response.headers.get("location"), html, ticket };
  }
  const post = (url: string | URL, form: Params, origin = node.url) =>
    fetch(url, {
      method: "POST",
      headers: { cookie, origin },
      body: formOf(form),
      redirect: "manual",
    });
  /** Where the browser is sent after that button. */
  async function decide(url: string | URL, decision = "allow"): Promise<URL> {
    const { ticket, html } = await open(url);
    if (!ticket) throw new Error(`No consent was asked: ${html.replace(/.*<main>/s, "")}`);
    return new URL((await post(url, { ticket, decision })).headers.get("location"), node.url);
  }
  return { open, post, decide };
}

async function replyOf(response: Response) {
  return { status: response.status, headers: response.headers, body: await response.json() };
}

export function register(node: TestNode, metadata: object = {}, headers: object = {}) {
  const usual = {
    client_name: "Desk",
    redirect_uris: [REDIRECT],
    token_endpoint_auth_method: "none",
  };
  return fetch(`${node.url}/api/oauth/register`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ ...usual, ...metadata }),
  }).then(replyOf);
}

/** An OAuth client that sends whatever it is told to. */
export function oauthClient(node: TestNode, client_id: string, always: Params = {}) {
  const verifier = randomBytes(32).toString("base64url");
  const post = (name: string, form: Params, headers: Record<string, string> = {}) =>
    fetch(`${node.url}/api/oauth/${name}`, {
      method: "POST",
      headers,
      body: formOf({ client_id, ...always, ...form }),
    }).then(replyOf);
  const url = (params: Params = {}) =>
    `${node.url}/api/oauth/authorize?${formOf({
      client_id,
      redirect_uri: REDIRECT,
      response_type: "code",
      code_challenge: createHash("sha256").update(verifier).digest("base64url"),
      code_challenge_method: "S256",
      state: "the state",
      ...params,
    })}`;
  const redeem = (back: URL, form: Params = {}) =>
    post("token", {
      grant_type: "authorization_code",
      code: back.searchParams.get("code"),
      code_verifier: verifier,
      redirect_uri: back.href.split("?")[0],
      ...form,
    });
  return {
    id: client_id,
    secret: always.client_secret,
    url,
    post,
    redeem,
    refresh: (refresh_token: string, form: Params = {}) =>
      post("token", { grant_type: "refresh_token", refresh_token, ...form }),
    /** The tokens that it gets when `principal` allows it. */
    async signIn(principal: Principal, params: Params = {}) {
      const back = await (await browserOf(node, principal)).decide(url(params));
      const { status, body } = await redeem(back, { resource: params.resource });
      if (status !== 200) throw new Error(JSON.stringify(body));
      return body;
    },
  };
}

export async function registeredClient(node: TestNode, metadata: object = {}) {
  const { body } = await register(node, metadata);
  if (!body.client_id) throw new Error(JSON.stringify(body));
  return oauthClient(node, body.client_id, { client_secret: body.client_secret });
}

/** The HTTP status that the MCP endpoint answers this token with. */
export async function statusAtMcp(node: TestNode, token: string): Promise<number> {
  const reply = await postMcp(node.url, token, '{"jsonrpc":"2.0","id":1,"method":"ping"}');
  await reply.text();
  return reply.status;
}

export async function allowedBy(node: TestNode, user: Principal) {
  return (await listAuthorizations(node.ctx, user)).items;
}

/** Who did what to an authorization, oldest first. */
export async function auditOf(node: TestNode, subject: string): Promise<string[]> {
  const rows = await node.ctx.db.auditEntry.findMany({
    where: { subject },
    orderBy: { id: "asc" },
  });
  return rows.map(({ actor, action }) => `${actor} ${action}`);
}
