import { OAuth2Server } from "oauth2-mock-server";
import { ordersSource } from "../test/support/http-backend";
import { ADMIN, expect, expectAccessible, signIn, test, unique } from "./fixtures";

test.use({ operator: "nobody" });

test("signs in, returns to the page that was asked for, and signs out", async ({ page }) => {
  await page.goto("/audit?noun=source");
  await page.getByLabel("Email").fill(ADMIN.email);
  await page.getByLabel("Password").fill("not the password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("do not match")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Password").fill(ADMIN.password);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/audit?noun=source");
  await page.getByRole("button", { name: ADMIN.email }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  expect((await page.request.get("/api/v1/account")).status()).toBe(401);
});

test("single sign-on says why it refuses, and then leads to the page that was asked for", async ({
  page,
  api,
}) => {
  const issuer = process.env.E2E_OIDC_ISSUER ?? "";
  test.skip(!issuer, "The demo at E2E_URL has no provider of ours.");
  const email = `${unique("sso")}@example.com`;
  await api("POST", "/api/v1/operators", { email, role: "viewer" });
  const button = page.getByRole("button", { name: "Continue with single sign-on" });
  const problem = page.locator("form").getByRole("alert");

  await page.goto("/audit?noun=key");
  await button.click();
  await expect(problem).toContainText("provider does not answer");

  const provider = new OAuth2Server();
  await provider.issuer.keys.generate("RS256");
  await provider.start(Number(new URL(issuer).port), "127.0.0.1");
  provider.issuer.url = issuer;
  function continueAs(profile: object) {
    provider.service.once("beforeUserinfo", ({ body }) => Object.assign(body, profile));
    return button.click();
  }
  try {
    await continueAs({ email: "stranger@example.com", email_verified: true });
    await expect(problem).toContainText("is not an operator here");
    await continueAs({ email, email_verified: false });
    await expect(problem).toContainText("has not verified");
    expect((await page.request.get("/api/v1/account")).status()).toBe(401);

    await continueAs({ email, email_verified: true });
    await expect(page).toHaveURL("/audit?noun=key");
    await expect(page.getByRole("button", { name: email })).toBeVisible();
  } finally {
    await provider.stop();
  }
});

test("an operator changes their password, and is signed out once removed", async ({
  page,
  api,
  addOperator,
}) => {
  const operator = await addOperator("viewer");
  await signIn(page, operator);
  await page.goto("/account");
  await page.getByLabel("Current password").fill(operator.password);
  await page.getByLabel("New password", { exact: true }).fill(unique("password"));
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Password changed")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Operators" }).click();
  await expect(page.getByRole("row", { name: operator.email })).toContainText("You");

  await api("DELETE", `/api/v1/operators/${operator.id}`);
  await page.getByRole("link", { name: "Keys" }).click();
  await expect(page).toHaveURL(/\/sign-in\?next=/);
});

test.describe("a viewer", () => {
  test.use({ operator: "viewer" });

  test("is shown no way to change anything, and is refused by the server", async ({
    page,
    api,
  }) => {
    const name = unique("orders");
    const path = `/api/v1/sources/${name}`;
    await api("PUT", path, ordersSource(new URL("/orders", process.env.E2E_URL).href));
    const changes = /^(Add|Create|New|Edit|Sync now|Save|Revoke|Actions for|Deny$|Approve$)/;
    const pages = ["/sources?add=true", "/keys?add=true", "/agents/collections", "/directory"];
    for (const address of [...pages, "/operators", `/sources/${name}`]) {
      await page.goto(address);
      await expect(page.locator("h1")).toBeVisible();
      await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
      await expect(page.getByRole("button", { name: changes }), address).toHaveCount(0);
    }

    const remove = (url: string) => fetch(url, { method: "DELETE" }).then(({ status }) => status);
    expect(await page.evaluate(remove, path)).toBe(403);
    await api("DELETE", path);
  });
});
