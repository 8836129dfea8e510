import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { signIn } from "./sign-in";

test("warns while all clients behind a proxy share one address's limits", async () => {
  const provider = await startIdentityProvider();
  onTestFinished(provider.stop);
  const env = { ...provider.env, TOOLCRIB_PUBLIC_URL: "https://tools.example.com" };
  expect(await signIn(readConfig(env))).toEqual({
    status: "warning",
    detail: expect.stringContaining("TOOLCRIB_TRUSTED_PROXIES"),
  });
  expect((await signIn(readConfig({ ...env, TOOLCRIB_TRUSTED_PROXIES: "1" }))).status).toBe("ok");
});
