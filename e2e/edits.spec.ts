import type { Page } from "@playwright/test";
import { SHOP, sourceOf } from "../test/support/catalog-spec";
import { expect, expectAccessible, test, unique } from "./fixtures";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const overtaken = (page: Page) =>
  page.getByRole("alert").filter({ hasText: "Your draft is untouched" });

async function mergeAndSave(page: Page, save: string) {
  await expect(button(page, save)).toBeDisabled();
  await button(page, "Merge into my draft").click();
  await button(page, save).click();
}

/** Runs `change` while the page's next save is on its way, which no earlier read could notice. */
function duringSave(page: Page, change: () => Promise<unknown>) {
  let done = false;
  return page.route("**/api/v1/**", async (route) => {
    if (!done && /^(PUT|PATCH)$/.test(route.request().method())) {
      done = true;
      await change();
    }
    await route.continue();
  });
}

test("a directory record keeps a suspension that came while its form was open", async ({
  page,
  api,
}) => {
  const tenant = unique("tenant");
  const path = `/api/v1/tenants/${tenant}`;
  await api("PUT", path, { region: "us" });
  await page.goto(`/directory?q=${tenant}`);
  await button(page, `Actions for ${tenant}`).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await expect(page.getByRole("textbox", { name: "Roles" })).toBeFocused();
  await page.getByLabel("Region").fill("eu");
  await api("PUT", path, { region: "us", suspended: true });
  await button(page, "Save record").click();
  await expect(overtaken(page)).toContainText("SuspendedYes");
  await expectAccessible(page);
  await button(page, "Merge into my draft").click();

  // Leaving the list moves the button, and the first click must still count.
  await page.getByRole("textbox", { name: "Roles" }).fill("support");
  await button(page, "Save record").click({ delay: 50 });
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const facts = { region: "eu", suspended: true, roles: ["support"] };
  expect((await api("GET", path)).facts).toMatchObject(facts);

  await button(page, "Add record").click();
  await page.getByLabel("Tenant", { exact: true }).fill(tenant);
  await button(page, "Save record").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("exists already");
  expect((await api("GET", path)).facts).toMatchObject(facts);
  await api("DELETE", path);
});

test("a source's rule and settings and a tool's rule are never saved over another's change", async ({
  page,
  api,
}) => {
  const name = unique("shop");
  const source = `/api/v1/sources/${name}`;
  const tool = `/api/v1/tools/${name}.createRefund`;
  const limited = { access: { roles: ["support"], tenants: ["acme"] } };
  const both = { roles: ["support", "finance"], tenants: ["acme"] };
  await api("PUT", source, sourceOf(SHOP, { access: { roles: ["support"] } }));
  await api("POST", `${source}/sync?wait=true`);
  await api("PATCH", tool, { access: { roles: ["support"] } });

  for (const [path, url] of [
    [tool, `/tools/${name}.createRefund?tab=access`],
    [source, `/sources/${name}`],
  ]) {
    await page.goto(url);
    if (path === source) await button(page, "Edit rule").click();
    await page.getByLabel("Roles").fill("finance");
    await duringSave(page, () => api("PATCH", path, limited));
    await button(page, "Save rule").click();
    await expect(overtaken(page)).toContainText("Tenantsacme");
    expect(await api("GET", path)).toMatchObject(limited);
    await mergeAndSave(page, "Save rule");
    await expect.poll(async () => (await api("GET", path)).access).toEqual(both);
  }

  await button(page, "Edit").click();
  await page.getByLabel("Timeout of a call").fill("5");
  await duringSave(page, () => api("PATCH", source, { review: "all" }));
  await button(page, "Save and sync").click();
  await expect(overtaken(page)).toContainText("Hold for review");
  // A change to a part that this form does not show stands in nobody's way.
  await duringSave(page, () => api("PATCH", source, limited));
  await mergeAndSave(page, "Save and sync");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await api("GET", source)).toMatchObject({
    ...limited,
    settings: { review: "all", timeoutMs: 5000 },
  });

  // Enter comes before the forecast, and must not save unwarned.
  await button(page, "Edit").click();
  await page.getByLabel("Base URL").fill("http://127.0.0.1:9/v2");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("4 tools will be out of service");
  await expect(button(page, "Save and sync")).toBeEnabled();
  expect((await api("GET", source)).settings.baseUrl).toBe("http://127.0.0.1:9");
  await button(page, "Save and sync").click();
  await expect(page.getByRole("region", { name: "Sync history" })).toContainText("4 changed");
  await api("DELETE", source);
});

test("an agent's draft outlasts a link, another's save and a lost reply", async ({ page, api }) => {
  const name = unique("agent");
  const path = `/api/v1/agents/${name}`;
  await page.goto("/agents");
  await button(page, "New agent").click();
  await api("PUT", path, { discoverable_tools: ["billing.*", "support.*"] });
  await page.getByLabel("Name").fill(name);
  await button(page, "Continue").click();
  await expect(page.getByRole("dialog")).toContainText("An agent has this name already");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toContainText("Closing discards what you typed");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.goto(`/agents/${name}`);
  await page.getByLabel("System prompt").fill("Be brief.");
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Overview");
  await api("PUT", path, { discoverable_tools: ["support.*"] });
  await page.goBack();
  await expect(page.getByLabel("System prompt")).toHaveValue("Be brief.");
  await expect(overtaken(page).getByRole("deletion")).toHaveText("billing.*");

  await page.route(`**${path}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await mergeAndSave(page, "Save agent");
  await expect(page.locator("main").getByRole("alert")).toContainText("did not answer");
  await button(page, "Save agent").click();
  await expect(page.getByText(`Saved ${name}`)).toBeVisible();
  expect(await api("GET", path)).toEqual({
    name,
    system_prompt: "Be brief.",
    discoverable_tools: ["support.*"],
  });
  await api("DELETE", path);
});

test("a new source outlasts Escape, keeps its token to itself and replaces none", async ({
  page,
  api,
}) => {
  const name = unique("taken");
  const path = `/api/v1/sources/${name}`;
  await page.goto("/sources");
  await button(page, "Add source").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Server URL").fill("http://127.0.0.1:9/mcp");
  await page.getByLabel("Credentials").selectOption("Bearer token");
  await page.getByLabel("Token", { exact: true }).fill("a-token");
  await page.getByRole("radio", { name: "Only those who match" }).click();
  await page.getByLabel("Roles").fill("support");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("a-token");

  await button(page, "Add source").click();
  await expect(page.getByLabel("Token", { exact: true })).toHaveValue("a-token");
  await expect(button(page, "Remove support")).toBeVisible();
  await page.getByLabel("Credentials").selectOption("basic");
  await expect(page.getByLabel("Password", { exact: true })).toHaveValue("");
  await page.getByLabel("Credentials").selectOption("None");

  await duringSave(page, () => api("PUT", path, sourceOf(SHOP)));
  await button(page, "Add and sync").click();
  await expect(page.getByRole("dialog")).toContainText("exists already");
  expect((await api("GET", path)).type).toBe("openapi");
  await page.getByLabel("Name", { exact: true }).fill(`${name}-2`);
  await page.route(`**${path}-2`, (route) => route.abort());
  await button(page, "Add and sync").click();
  await expect(page.getByRole("dialog")).toContainText("may or may not have been done");
  await button(page, "Cancel").click();
  await button(page, "Add source").click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("");
  await api("DELETE", path);
});
