import type { Page } from "@playwright/test";
import { test as base, expect, expectAccessible, unique } from "./fixtures";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const part = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

/** A source of its own with one tool, whose first argument is required. Nothing listens at its address. */
const test = base.extend({
  async forge({ api }, use) {
    const name = unique("forge");
    async function list(...names: string[]) {
      const parameters = names.map((one, at) => ({
        name: one,
        in: "query",
        required: at === 0,
        schema: { type: "string" },
      }));
      const responses = { 200: { description: "Done" } };
      const get = { operationId: "repos", summary: "List repositories", parameters, responses };
      await api("PUT", `/api/v1/sources/${name}`, {
        type: "openapi",
        baseUrl: "http://127.0.0.1:9",
        spec: { openapi: "3.1.0", info: { title: name, version: "1" }, paths: { "/r": { get } } },
        access: { tenants: [name] },
      });
      await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
    }
    await list("owner", "branch", "debug");
    await use({ name, list, page: `/tools/${name}.repos`, path: `/api/v1/tools/${name}.repos` });
    await api("DELETE", `/api/v1/sources/${name}`);
  },
});

test("an overlay is previewed, merged with another's, and outlasts other saves", async ({
  page,
  api,
  forge,
}) => {
  await api("POST", "/api/v1/runs", { principal: { userId: "u", tenantId: forge.name } });
  await page.goto(`${forge.page}?tab=overlay`);
  const seen = page.getByRole("region", { name: "What the model sees" });
  await expect(seen).toContainText('"owner"');

  await button(page, "Pin an argument").click();
  await page.getByRole("menuitem", { name: "/owner" }).click();
  await page.getByLabel("Value of /owner").selectOption("A CEL expression");
  await page.getByLabel("Expression for /owner").fill("principal.usrId");
  await expect(part(page, "Pinned arguments").getByRole("alert")).toContainText("at position");
  await page.getByLabel("Value of /owner").selectOption("The user's id");
  await page.getByRole("checkbox", { name: "/debug" }).check();
  await expect(seen).not.toContainText(/"owner"|"debug"/);
  await expect(seen).toContainText(/\d+ fewer/);
  await expectAccessible(page);

  // Another's save comes while this one is on its way, so no earlier read can notice it.
  await page.route(`**${forge.path}`, async (route) => {
    if (route.request().method() === "PATCH" && !(await api("GET", forge.path)).overlay) {
      await api("PATCH", forge.path, { overlay: { select: "[].name" } });
    }
    await route.continue();
  });
  await button(page, "Save overlay").click();
  await expect(page.getByRole("dialog")).toContainText("1 live run holds this tool");
  await button(page, "Save and revoke").click();
  await button(page, "Merge into my draft").click();
  await button(page, "Save overlay").click();
  await button(page, "Save and revoke").click();
  await expect(page.getByText("Overlay saved")).toBeVisible();

  await page.getByRole("tab", { name: "Card" }).click();
  await page.getByLabel("Job").fill("Lists my repositories");
  await button(page, "Save card").click();
  await expect(page.getByText("Card saved")).toBeVisible();
  expect((await api("GET", forge.path)).overlay).toEqual({
    pinned: { "/owner": "principal.userId" },
    hidden: ["/debug"],
    select: "[].name",
  });
});

test("an overlay that no longer fits says where, and can be removed", async ({
  page,
  api,
  forge,
}) => {
  await api("PATCH", forge.path, { overlay: { pinned: { "/branch": '"main"' } } });
  await forge.list("owner", "ref");
  await page.goto(forge.page);
  await page.getByRole("link", { name: "Mend or remove the overlay" }).click();
  await expect(page.getByLabel("Fixed text for /branch")).toHaveValue("main");
  await expect(part(page, "Pinned arguments").getByRole("alert")).toContainText("not an argument");

  await button(page, "Remove overlay").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove overlay" }).click();
  await expect(page.getByText("no longer fits")).toHaveCount(0);
  await expect(page.getByRole("listitem", { name: "Pin /branch" })).toHaveCount(0);
  expect(await api("GET", forge.path)).toMatchObject({
    overlay: null,
    activeVersion: expect.any(Number),
  });
});
