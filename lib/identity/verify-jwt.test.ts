import { CompactSign, exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { outcomeOf } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

test("an issuer's outage is not blamed on the token, an unknown key is, and a numeric id is read whole", async () => {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  const keys = [{ ...(await exportJWK(publicKey)), kid: "known" }];
  const issuer = await startHttpBackend();
  const { admin, stop } = await startTestNode({
    TOOLCRIB_JWT_ISSUER: issuer.url,
    TOOLCRIB_JWT_AUDIENCE: "toolcrib",
  });
  onTestFinished(() => stop().then(issuer.close));
  async function startWith(kid: string) {
    const claims = { sub: "ana", tenant: "acme", iss: issuer.url, aud: "toolcrib" };
    const principalToken = await new SignJWT(claims)
      .setProtectedHeader({ alg: "ES256", kid })
      .setExpirationTime("1m")
      .sign(privateKey);
    return admin.send("POST", "runs", { principalToken });
  }

  const metadata = "/.well-known/openid-configuration";
  let broken: string | undefined;
  issuer.answer = ({ url }, response) => {
    if (url === broken) return void response.writeHead(502).end();
    return url === metadata ? { jwks_uri: `${issuer.url}/keys` } : { keys };
  };
  for (broken of [metadata, "/keys"]) {
    expect(outcomeOf(await startWith("known"))).toBe("503 service_unavailable");
  }
  broken = undefined;
  expect((await startWith("known")).status).toBe(201);
  expect(outcomeOf(await startWith("unknown"))).toBe("401 unauthenticated");

  const claims = `{"sub":"ana","tenant":1234567890123456789,"iss":"${issuer.url}","aud":"toolcrib","exp":9999999999}`;
  const principalToken = await new CompactSign(Buffer.from(claims))
    .setProtectedHeader({ alg: "ES256", kid: "known" })
    .sign(privateKey);
  const { id } = await admin.ok("POST", "runs", { principalToken });
  const { run } = await admin.ok("GET", `runs/${id}/trace`);
  expect(run.principal.tenantId).toBe("1234567890123456789");
});

test.each(["tenant=org.id", "tenantId", "roles="])(
  "refuses to start with the claims %s",
  (pair) => {
    expect(() => readConfig({ TOOLCRIB_JWT_CLAIMS: pair })).toThrow("must be field=claim pairs");
  },
);
