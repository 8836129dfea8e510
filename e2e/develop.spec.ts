import { expect, expectAccessible, test, unique } from "./fixtures";

test("the reference finds a route, opens its fields and keeps both in the URL", async ({
  page,
}) => {
  await page.goto("/reference");
  await page.getByRole("searchbox", { name: "Find a route" }).fill("post runs start");
  await page.getByRole("button", { name: /^POST \/api\/v1\/runs Start/ }).click();
  await expect(page).toHaveURL(/q=post.*operation=startRun/);
  await page.reload();

  await page.getByRole("button", { name: "principal", exact: true }).click();
  await expect(page.getByText("tenantId", { exact: true })).toBeVisible();
  await expect(page.getByRole("figure", { name: "Example request" })).toContainText("$SERVICE_KEY");
  await expect(page.getByRole("heading", { name: "Sources", exact: true })).toHaveCount(0);
  await expectAccessible(page);
});

test("the reference finds an option by its name, and a topic by a word", async ({ page }) => {
  await page.goto("/reference?q=put+baseurl");
  await page.getByRole("button", { name: /Create a source.*Takes .*baseUrl/ }).click();
  await expect(page.getByText("Where calls go.")).toBeVisible();
  await page.getByRole("radio", { name: "mcp" }).click();
  await expect(page.getByText("The server's endpoint.")).toBeVisible();

  await page.getByRole("searchbox", { name: "Find a route" }).fill("webhook");
  await expect(page.getByRole("listitem").filter({ hasText: "alert.raised" })).toBeVisible();
});

test("a key made in place completes a configuration that connects", async ({ page, request }) => {
  await page.goto("/connect?client=cursor&with=key");
  await page.getByRole("button", { name: "Create a personal key" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill(unique("laptop"));
  await dialog.getByLabel("Tenant").fill("acme");
  await dialog.getByLabel("User").fill(unique("user"));
  await dialog.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByText("is filled in below")).toBeVisible();
  await expectAccessible(page);

  const shown = async () =>
    JSON.parse(await page.getByRole("figure", { name: "Setup" }).locator("pre").innerText());
  const { url, headers } = (await shown()).mcpServers.toolcrib;
  const listing = await request.post(url, {
    headers: { ...headers, accept: "application/json, text/event-stream" },
    data: { jsonrpc: "2.0", id: 1, method: "tools/list" },
  });
  expect(await listing.text()).toContain("search_tools");

  await page.getByRole("tab", { name: "VS Code" }).click();
  await expect(page.getByRole("figure", { name: "Setup for VS Code" })).toBeVisible();
  expect(await shown()).toEqual({ servers: { toolcrib: { type: "http", url, headers } } });
});

test.describe("a viewer", () => {
  test.use({ operator: "viewer" });

  test("sees the configuration and no way to make a key", async ({ page }) => {
    await page.goto("/connect?with=key");
    await expect(page.getByRole("figure", { name: "Setup" })).toContainText("YOUR_PERSONAL_KEY");
    await expect(page.getByRole("button", { name: /^Create/ })).toHaveCount(0);
  });
});
