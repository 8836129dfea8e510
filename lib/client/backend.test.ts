import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, describe, expect, it } from "vitest";
import { verifyContext } from "./backend";

const ours = await generateKeyPair("ES256");
const another = await generateKeyPair("ES256");
const keys = JSON.stringify({ keys: [await exportJWK(ours.publicKey)] });
const server = createServer((request, response) =>
  response.writeHead(request.url === "/.well-known/jwks.json" ? 200 : 503).end(keys),
).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close());

const options = { url: `http://127.0.0.1:${server.address().port}/`, source: "billing" };
const now = Math.floor(Date.now() / 1000);
const claims = {
  aud: "billing",
  sub: "u",
  tenant: "t",
  scopes: ["s"],
  run: "r",
  snapshot: "n",
  tool: "billing.a",
  version: 2,
  call: "c",
  exp: now + 600,
};
const sign = (changes = {}, key = ours.privateKey) =>
  new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg: "ES256" }).sign(key);

describe("verifyContext", () => {
  it.each([
    [
      "a web request",
      (token) => new Request(options.url, { headers: { "Toolcrib-Context": token } }),
    ],
    ["a Node request", (token) => ({ headers: { "toolcrib-context": token, get: "a header" } })],
    ["the token itself", (token) => token],
  ])("says who is asking, given %s", async (_name, carry) => {
    expect(await verifyContext(carry(await sign()), options)).toEqual({
      userId: "u",
      tenantId: "t",
      scopes: ["s"],
      runId: "r",
      snapshotId: "n",
      toolId: "billing.a",
      version: 2,
      callId: "c",
    });
  });

  it("says when an owner only named the user", async () => {
    const token = await sign({ run_kind: "playground", act: { sub: "op_1" } });
    expect(await verifyContext(token, options)).toMatchObject({
      runKind: "playground",
      ownerId: "op_1",
    });
  });

  it.each([
    ["no header", () => ({ headers: {} })],
    ["a null header value", () => null],
    ["text that is no token", () => "nonsense"],
    ["another source's context", () => sign({ aud: "support" })],
    ["an expired context", () => sign({ exp: now - 30 })],
    ["a context that never expires", () => sign({ exp: undefined })],
    ["a context without a tenant", () => sign({ tenant: undefined })],
    ["another key's signature", () => sign({}, another.privateKey)],
    ["no signature", () => new UnsecuredJWT(claims).encode()],
  ])("refuses %s", async (_name, make) => {
    await expect(verifyContext(await make(), options)).rejects.toMatchObject({
      code: "unauthenticated",
    });
  });

  it("checks the issuer only if it is given one", async () => {
    const token = await sign({ iss: "https://tools.example.com" });
    const from = (issuer?: string) => verifyContext(token, { ...options, issuer });
    expect(await from(undefined)).toMatchObject({ tenantId: "t" });
    expect(await from("https://tools.example.com/")).toMatchObject({ tenantId: "t" });
    await expect(from("https://staging.example.com")).rejects.toMatchObject({
      code: "unauthenticated",
    });
  });

  it("does not blame the caller when the keys cannot be fetched", async () => {
    const verifying = verifyContext(await sign(), { ...options, url: `${options.url}down` });
    await expect(verifying).rejects.toMatchObject({ code: "unreachable", retryable: true });
  });

  it("will not verify without a source to check the audience against", async () => {
    await expect(verifyContext(await sign(), { url: options.url })).rejects.toThrow(
      "needs `source`",
    );
  });
});
