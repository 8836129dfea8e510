import type { Page } from "@playwright/test";
import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import { startMcpBackend } from "../test/support/mcp-backend";
import { expect, expectAccessible, test, unique } from "./fixtures";

const HOSTILE = `<img src=x onerror="document.title='run'"><b>bold</b>`;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("adds an MCP server, edits it without its secret, forces a held sync and deletes it", async ({
  page,
}) => {
  const name = unique("desk");
  const sql = { type: "object", properties: { sql: { type: "string" } } };
  const backend = await startMcpBackend([{ name: "open" }, { name: "query", inputSchema: sql }]);
  const tokens: unknown[] = [];
  backend.intercept = ({ headers }) => !tokens.push(headers.authorization);

  await page.goto("/sources");
  await expectAccessible(page);
  await button(page, "Add source").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Server URL").fill(backend.url);
  await page.getByLabel("Credentials").selectOption("Bearer token");
  await page.getByLabel("Token", { exact: true }).fill("desk-secret");
  await button(page, "Add and sync").click();
  const history = page.getByRole("region", { name: "Sync history" });
  await expect(history).toContainText("2 added");
  await expect(page.getByText("Catch-all tools").locator("..")).toContainText(`${name}.query`);

  await expect(page.getByText("Nobody may use these tools yet")).toBeVisible();
  await button(page, "Edit rule").click();
  await page.getByRole("radio", { name: "Only those who match" }).click();
  await page.getByLabel("Roles").fill("support,");
  await expectAccessible(page);
  await button(page, "Save rule").click();
  await expect(page.getByRole("region", { name: "Who may use it" })).toContainText("roles support");

  await button(page, "Edit").click();
  await page.getByLabel("Only these tools").fill("open,");
  tokens.length = 0;
  await expect(page.getByRole("dialog")).toContainText("Saving will revoke 1 version");
  await button(page, "Save and sync").click();
  await expect(history).toContainText("1 removed");
  expect(new Set(tokens)).toEqual(new Set(["Bearer desk-secret"]));

  backend.setTools([], { notify: false });
  await button(page, "Sync now").click();
  await button(page, "Force sync").click();
  await page.getByRole("dialog").getByRole("button", { name: "Force sync" }).click();
  await expect(page.getByRole("link", { name: "See 0 tools" })).toBeVisible();

  await button(page, `Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("No live run holds its tools");
  await button(page, "Delete source").click();
  await expect(page.getByRole("row", { name: /^billing Config file/ })).toBeVisible();
  await expect(page.getByRole("row", { name })).toHaveCount(0);
  await backend.close();
});

test("takes a spec as a UTF-16 file, after refusing pasted text that is none", async ({
  page,
  api,
}) => {
  const name = unique("orders");
  const backend = await startHttpBackend();
  await page.goto("/sources?add=true");
  await page.getByRole("radio", { name: "OpenAPI spec" }).click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Base URL").fill(backend.url);
  await page.getByRole("radio", { name: "Paste" }).click();
  await page.getByLabel("Spec text").fill("title: not a spec");
  await page.getByText("Review, capture, filters").click();
  await page.getByLabel("Exclude names").fill("create*");
  await button(page, "Add and sync").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/openapi/i);
  await expectAccessible(page);

  const text = JSON.stringify(ordersSource(backend.url).spec).replace("an order", "a café order");
  const buffer = Buffer.from(`\ufeff${text}`, "utf16le");
  await page.getByRole("radio", { name: "Upload" }).click();
  await page
    .getByLabel("Spec file")
    .setInputFiles({ name: "orders.json", mimeType: "application/json", buffer });
  await button(page, "Add and sync").click();
  await expect(page.getByRole("region", { name: "Sync history" })).toContainText("1 added");
  const { items } = await api("GET", `/api/v1/tools?source=${name}`);
  expect(items[0].description).toContain("Get a café order");
  await api("DELETE", `/api/v1/sources/${name}`);
  await backend.close();
});

test("a source's hostile text stays text, and its failure is an alert", async ({ page, api }) => {
  const name = unique("hostile");
  const backend = await startMcpBackend([{ name: HOSTILE }]);
  await api("PUT", `/api/v1/sources/${name}`, { type: "mcp", url: backend.url });
  await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
  backend.list = () => {
    throw new Error(HOSTILE);
  };

  await page.goto(`/sources/${name}`);
  await expect(page.getByRole("region", { name: "Sync history" })).toContainText(HOSTILE);
  await expect(page.locator("main :is(img, b)")).toHaveCount(0);
  await button(page, "Sync now").click();
  await expect(page.locator("main").getByRole("alert")).toContainText("The last sync failed");

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("region", { name: "Open alerts" })).toContainText(name);
  await expect(page.getByRole("link", { name: /^Synchronizer/ })).toContainText(`${name}: failed`);
  await api("DELETE", `/api/v1/sources/${name}`);
  await backend.close();
});
