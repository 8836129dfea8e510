import { auth } from "@modelcontextprotocol/client";
import { auth as authV1 } from "@modelcontextprotocol/sdk/client/auth.js";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { signIn } from "@/cli/doctor/sign-in";
import { readConfig } from "@/lib/platform/config";
import { startHttpBackend } from "@/test/support/http-backend";
import { connectMcp, postMcp } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";
import { challengeOf } from "./protected-resource";

let server;
let issuer;
let keyPair;
let node;

beforeAll(async () => {
  keyPair = await generateKeyPair("ES256");
  const keys = [await exportJWK(keyPair.publicKey)];
  server = await startHttpBackend();
  issuer = `${server.url}/company`;
  server.answer = ({ url }, response) => {
    if (url === "/keys") return { keys };
    if (url !== "/.well-known/oauth-authorization-server/company") {
      return void response.writeHead(404).end("<html>");
    }
    return {
      issuer,
      jwks_uri: `${server.url}/keys`,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    };
  };
  node = await startTestNode({
    TOOLCRIB_JWT_ISSUER: issuer,
    TOOLCRIB_JWT_SCOPES: "tools.use, billing:read",
    TOOLCRIB_DEFAULT_TENANT: "acme",
  });
});

afterAll(() => node.stop().then(server.close));

/** The address to which the official client sends its user. */
async function authorizationUrl(
  signInWith,
  origin: string,
  client = { client_id: "desk", issuer },
) {
  let sentTo: URL;
  const provider = {
    redirectUrl: "http://127.0.0.1/callback",
    clientMetadata: { redirect_uris: ["http://127.0.0.1/callback"] },
    clientInformation: () => client,
    saveClientInformation() {},
    tokens() {},
    saveCodeVerifier() {},
    redirectToAuthorization(url: URL) {
      sentTo = url;
    },
  };
  await signInWith(provider, { serverUrl: `${origin}/api/mcp` });
  return sentTo;
}

function jwt(audience: string, claims = {}) {
  return new SignJWT({ sub: "user-1", iss: issuer, aud: audience, ...claims })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("1m")
    .sign(keyPair.privateKey);
}

test.each(["127.0.0.1", "localhost"])(
  "a client at %s is sent to an issuer with only OAuth metadata, and its token works",
  async (host) => {
    const origin = node.url.replace("127.0.0.1", host);
    const resource = `${origin}/api/mcp`;
    expect((await postMcp(origin, undefined, "{}")).headers.get("www-authenticate")).toBe(
      `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource/api/mcp", scope="tools.use billing:read"`,
    );
    const atRoot = await fetch(`${origin}/.well-known/oauth-protected-resource`);
    expect(await atRoot.json()).toMatchObject({ resource, authorization_servers: [issuer] });
    for (const signInWith of [auth, authV1]) {
      const url = await authorizationUrl(signInWith, origin);
      expect(url.origin + url.pathname).toBe(`${issuer}/authorize`);
      const scope = "tools.use billing:read";
      expect(Object.fromEntries(url.searchParams)).toMatchObject({ resource, scope });
    }
    expect(await (await connectMcp(origin, await jwt(resource))).names()).toContain("search_tools");
  },
);

test("a token for another port of this machine is refused", async () => {
  const token = await jwt("http://localhost:1/api/mcp");
  expect((await postMcp(node.url, token, "{}")).status).toBe(401);
});

test("the default tenant is for a token that names none, not for one that names a bad one", async () => {
  const start = async (claims) =>
    node.admin.send("POST", "runs", { principalToken: await jwt(`${node.url}/api/mcp`, claims) });
  const tenantOf = async (claims) =>
    (await node.admin.ok("GET", `runs/${(await start(claims)).body.id}/trace`)).run.principal
      .tenantId;
  expect(await tenantOf({})).toBe("acme");
  expect(await tenantOf({ tenant: "other" })).toBe("other");
  for (const tenant of ["", ["other"]]) expect((await start({ tenant })).status).toBe(401);
});

test("the doctor says where clients are sent, and when nothing is found there", async () => {
  expect(await signIn(node.ctx.config)).toMatchObject({ status: "ok" });
  const mistyped = readConfig({
    TOOLCRIB_MCP_SIGN_IN: "True",
    TOOLCRIB_OIDC_ISSUER: server.url,
    TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
  });
  expect(JSON.stringify(await signIn(mistyped))).toContain("Check TOOLCRIB_OIDC_ISSUER");
});

test.each([
  [undefined, ', scope="openid"'],
  ["none", ""],
])("with the scopes set to %s, a 401 ends in '%s'", (TOOLCRIB_JWT_SCOPES, ending) => {
  const config = readConfig({ TOOLCRIB_JWT_ISSUER: issuer, TOOLCRIB_JWT_SCOPES });
  expect(challengeOf(config, new Request(node.url)).split('/api/mcp"')[1]).toBe(ending);
});

test("sign-in without a provider does not start", () => {
  expect(() => readConfig({ TOOLCRIB_MCP_SIGN_IN: "true" })).toThrow("needs TOOLCRIB_OIDC_ISSUER");
});

test("with no issuer, nothing is advertised and a client's user is told to use a key", async () => {
  node.ctx.config.TOOLCRIB_JWT_ISSUER = undefined;
  const refused = await postMcp(node.url, undefined, "{}");
  expect(refused.headers.get("www-authenticate")).toBe('Bearer realm="Toolcrib"');
  expect((await fetch(`${node.url}/.well-known/oauth-protected-resource`)).status).toBe(404);
  for (const signInWith of [auth, authV1]) {
    await expect(authorizationUrl(signInWith, node.url, null)).rejects.toThrow(
      "Send a personal key",
    );
  }
});
