import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import tls from "node:tls";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { consume } from "@/lib/platform/rate-limit";
import {
  browserOf,
  newUser,
  oauthClient,
  REDIRECT,
  register,
  SIGN_IN_ENV,
  statusAtMcp,
} from "@/test/support/oauth-client";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { listAuthorizations } from "./authorizations";
import { FETCHES, isPrivateAddress } from "./fetch-document";

let node: TestNode;
let site: Server;
let host: string;
let connections = 0;
const pages = new Map<string, { status?: number; headers?: object; body?: object }>();

beforeAll(async () => {
  // The site proves itself with a shared key, since Node cannot make a certificate.
  const psk = randomBytes(32);
  const ciphers = "PSK-AES128-GCM-SHA256";
  site = createServer({ ciphers, pskCallback: () => psk }, (request, response) => {
    const { status = 200, headers, body } = pages.get(request.url) ?? { status: 404 };
    response.writeHead(status, { ...headers }).end(JSON.stringify(body));
  }).on("connection", () => connections++);
  await once(site.listen(0, "127.0.0.1"), "listening");
  host = `127.0.0.1:${(site.address() as AddressInfo).port}`;
  const { connect } = tls;
  const pskCallback = () => ({ psk, identity: "node" });
  const trust = { ciphers, pskCallback, checkServerIdentity: () => undefined };
  vi.spyOn(tls, "connect").mockImplementation((given) => connect({ ...given, ...trust }));
  node = await startTestNode(SIGN_IN_ENV);
});
beforeEach(() => {
  connections = 0;
  node.ctx.config.TOOLCRIB_PRIVATE_CLIENT_HOSTS = [host];
});
afterAll(async () => {
  vi.restoreAllMocks();
  site.close();
  await node.stop();
});

function publish(document: object = {}, page: object = {}) {
  const path = `/client-${pages.size}.json`;
  const client_id = `https://${host}${path}`;
  const body = { client_id, client_name: "Desk", redirect_uris: [REDIRECT], ...document };
  pages.set(path, { body, ...page });
  return oauthClient(node, client_id);
}

const pageFor = async (client: ReturnType<typeof oauthClient>) =>
  (await browserOf(node, newUser())).open(client.url());

test("only addresses of the public internet are not private", () => {
  const refused = `0.0.0.0 10.0.0.1 100.64.0.1 127.8.8.8 168.63.129.16 169.254.169.254 172.16.0.1
    192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 [::1] ::10.0.0.1
    ::ffff:10.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fc00::1 fd00:ec2::254
    fe80::1%eth0 fec0::1 ff02::1`.split(/\s+/);
  const reached = ["8.8.8.8", "172.32.0.1", "::ffff:8.8.8.8", "[2606:4700::1]", "example.com"];
  expect([...refused, ...reached].filter(isPrivateAddress)).toEqual(refused);
});

test.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])(
  "no connection is made to a document at %s",
  async (name) => {
    node.ctx.config.TOOLCRIB_PRIVATE_CLIENT_HOSTS = [];
    const client = oauthClient(node, publish().id.replace("127.0.0.1", name));
    expect((await pageFor(client)).status).toBe(400);
    expect((await client.refresh("any")).body.error).toBe("invalid_client");
    expect(connections).toBe(0);
    expect(node.logs.findLast((line) => line.includes("not fetched"))).toContain("not public");
  },
);

test("a client signs in by its document, which is fetched once and vouches for its name", async () => {
  const grant_types = ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"];
  const client = publish({ grant_types, scope: "own", redirect_uris: ["http://localhost/back"] });
  const user = newUser();
  const asked = { redirect_uri: "http://localhost:4000/back" };
  const { html } = await (await browserOf(node, user)).open(client.url(asked));
  expect(html).toContain(`As published by ${host}`);
  const { body } = await client.refresh((await client.signIn(user, asked)).refresh_token);
  expect(await statusAtMcp(node, body.access_token)).toBe(200);
  expect(connections).toBe(1);
  const { items } = await listAuthorizations(node.ctx, user);
  expect(items).toMatchObject([{ clientName: "Desk", host, verified: true }]);
});

test("a document is refused that is another's, too large, moved, or has other redirects", async () => {
  const moved = publish();
  const path = new URL(moved.id).pathname;
  pages.set("/moved.json", pages.get(path));
  pages.set(path, { status: 302, headers: { location: "/moved.json" } });
  for (const client of [
    moved,
    publish({ client_id: `https://${host}/another.json` }),
    publish({ padding: "x".repeat(17_000) }),
    publish({ redirect_uris: ["https://chat.example/back"] }),
    publish({ redirect_uris: [REDIRECT, "javascript:alert(1)"] }),
    publish({ token_endpoint_auth_method: "client_secret_post", client_secret: "public" }),
  ]) {
    expect(await pageFor(client)).toMatchObject({ status: 400, location: null });
  }
});

test("a client is told to try again, and not that it is invalid, while its site is down", async () => {
  const { status, body } = await publish({}, { status: 502 }).refresh("any");
  expect([status, body.error]).toEqual([503, "temporarily_unavailable"]);
});

test("a client's keys are fetched under the same guard, and each assertion counts once", async () => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  pages.set("/keys.json", { body: { keys: [await exportJWK(publicKey)] } });
  async function redeemWithKeysAt(at: string) {
    const { body } = await register(node, {
      token_endpoint_auth_method: "private_key_jwt",
      jwks_uri: `https://${at}/keys.json`,
      sector_identifier_uri: `https://${at}/sector.json`,
    });
    const id = body.client_id;
    const client = oauthClient(node, id, {
      client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
      client_assertion: await new SignJWT({ iss: id, sub: id, aud: node.url, jti: "once" })
        .setProtectedHeader({ alg: "ES256" })
        .setExpirationTime("1h")
        .sign(privateKey),
    });
    const back = await (await browserOf(node, newUser())).decide(client.url());
    return { client, reply: await client.redeem(back) };
  }
  const unlisted = await redeemWithKeysAt(host.replace("127.0.0.1", "localhost"));
  expect([unlisted.reply.body.access_token, connections]).toEqual([undefined, 0]);
  const { client, reply } = await redeemWithKeysAt(host);
  expect(reply.status).toBe(200);
  expect((await client.refresh(reply.body.refresh_token)).body.error).toBe("invalid_client");
});

test("an address that has named too many documents must wait", async () => {
  const earlier = Array.from({ length: FETCHES.points });
  await Promise.all(earlier.map(() => consume(node.ctx, FETCHES, "192.0.2.1")));
  const [client, headers] = [publish(), { "x-forwarded-for": "192.0.2.1" }];
  const form = { grant_type: "refresh_token", refresh_token: "any" };
  for (const reply of [
    await fetch(client.url(), { headers }),
    await client.post("token", form, headers),
  ]) {
    expect([reply.status, reply.headers.has("retry-after")]).toEqual([429, true]);
  }
  expect(connections).toBe(0);
});
