import { startUserApi } from "../test/support/connected-source";
import { ordersSource } from "../test/support/http-backend";
import { startIdentityProvider } from "../test/support/identity-provider";
import { startOAuthProvider } from "../test/support/oauth-provider";
import { expect, expectAccessible, test, unique } from "./fixtures";

test.use({ operator: "nobody" });

test("a user signs in, allows a client, connects an account and confirms a call", async ({
  page,
  api,
}) => {
  const issuer = process.env.E2E_OIDC_ISSUER ?? "";
  test.skip(!issuer, "The demo at E2E_URL has no provider of ours.");
  const company = await startIdentityProvider(Number(new URL(issuer).port));
  const provider = await startOAuthProvider();
  const backend = await startUserApi(provider);
  const [source, userId] = [unique("shop"), unique("user")];
  const [path, tool] = [`/api/v1/sources/${source}`, `${source}.createOrder`];
  try {
    company.claims = { sub: userId };
    const connections = { per: "user", oauth: provider.settings };
    await api("PUT", path, ordersSource(backend.url, { access: { everyone: true }, connections }));
    await api("POST", `${path}/sync?wait=true`);
    await api("PUT", `/api/v1/policies/${source}`, {
      tools: [tool],
      approval: true,
      approver: "user",
    });

    const redirect_uri = `${backend.url}/callback`;
    const { client_id } = await (
      await page.request.post("/api/oauth/register", { data: { redirect_uris: [redirect_uri] } })
    ).json();
    const asked = new URLSearchParams({
      ...{ client_id, redirect_uri, response_type: "code" },
      ...{ code_challenge: "c".repeat(43), code_challenge_method: "S256" },
    });
    await page.goto(`/api/oauth/authorize?${asked}`);
    await page.getByRole("button", { name: "Allow" }).dblclick();
    await page.waitForURL(`${redirect_uri}?code=**`);

    await page.goto(`/me?connect=${source}`);
    await page.getByRole("button", { name: `Connect ${source}` }).click();
    await expect(page.getByText(`Connected to ${source}`)).toBeVisible();

    const run = await api("POST", "/api/v1/runs", { principal: { tenantId: "acme", userId } });
    const body = { tool, arguments: { body: { note: "<b>pay\u202e01" } } };
    const call = () => api("POST", `/api/v1/runs/${run.id}/calls`, body, run.token);
    await call();
    await page.getByRole("button", { name: "Your tools" }).click();
    await page.getByRole("button", { name: `Review ${tool}` }).click();
    await expect(page.getByRole("region", { name: "Arguments" })).toContainText('"<b>payU+202E01"');
    await expectAccessible(page);
    await page.getByRole("button", { name: "Confirm" }).dblclick();
    await expect(page.getByText("You confirmed this call")).toBeVisible();
    expect((await call()).status).toBe("ok");

    await page.goBack();
    await expect(page.getByText("Nothing waits for your confirmation")).toBeVisible();
    await expect(page.getByText("Name not verified")).toBeVisible();
    expect((await page.request.get("/api/v1/account")).status()).toBe(401);
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page.getByText("You are signed out")).toBeVisible();
  } finally {
    await Promise.all([company.stop(), provider.close(), backend.close()]);
    await api("DELETE", `/api/v1/policies/${source}`);
    await api("DELETE", path);
  }
});
