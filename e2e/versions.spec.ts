import { readKept } from "../lib/platform/embedded/data-folder";
import { pidOf } from "../lib/platform/embedded/process-mark";
import { sourceOf } from "../test/support/catalog-spec";
import { test as base, expect, expectAccessible, unique } from "./fixtures";

/** A source of its own, which only a tenant of its own may use. */
const test = base.extend({
  async depot({ api }, use) {
    const name = unique("depot");
    await use({
      name,
      async list(operations, more = {}) {
        const source = sourceOf(operations, { access: { tenants: [name] }, ...more });
        await api("PUT", `/api/v1/sources/${name}`, source);
        await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
      },
      act: (tool, version, verb, body) =>
        api("POST", `/api/v1/tools/${name}.${tool}/versions/${version}/${verb}`, body),
      activeCount: async () =>
        (await api("GET", `/api/v1/tool-search?source=${name}&status=active`)).total,
      startRun: () => api("POST", "/api/v1/runs", { principal: { userId: "u", tenantId: name } }),
    });
    await api("DELETE", `/api/v1/sources/${name}`);
  },
});

const crates = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`t${n + 10}`, "GET Weigh a crate"]));

test("a source that moved shows in Health, and is reviewed at once", async ({ page, depot }) => {
  const moved = { review: "changes", baseUrl: "http://127.0.0.1:9/v2" };
  await depot.list(crates(5));
  await depot.act("t10", 1, "revoke", { reason: "It leaks addresses" });
  await depot.list(crates(5), moved);
  await page.goto("/");
  await page.getByRole("link", { name: new RegExp(`${depot.name}.* out of service`) }).click();
  await page.getByRole("combobox", { name: "Source" }).selectOption(depot.name);
  await expect(page.getByText("5 versions wait. 5 tools are out of service")).toBeVisible();
  await expect(page.getByRole("row", { name: /t11/ }).getByRole("insertion")).toHaveText(/\/v2$/);
  await page.getByRole("checkbox", { name: "Select all rows" }).click();
  await expectAccessible(page);

  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Activate" }).click();
  await expect(dialog).toContainText("It leaks addresses");
  await depot.list({ ...crates(5), t11: "GET Not what was reviewed" }, moved);
  await dialog.getByRole("button", { name: "Activate 4 versions" }).click();
  await expect(dialog.getByRole("alert")).toContainText("t11 no longer waits");
  await dialog.getByRole("button", { name: "Activate 3 versions" }).click();
  await expect(page.getByText("2 versions wait.")).toBeVisible();
  expect(await depot.activeCount()).toBe(3);
});

test("an open tool follows what happens to its versions", async ({ page, depot }) => {
  await page.clock.install();
  await depot.list({ find: "GET Find a crate" });
  await depot.startRun();
  await page.goto(`/tools/${depot.name}.find?tab=versions`);
  const version = (number) => page.getByRole("listitem", { name: `Version ${number}` });
  await expect(version(1)).toContainText("1 live run holds it");

  await depot.list({ find: "GET Find any crate" });
  await depot.act("find", 1, "deprecate", { terminal: true, sunsetAt: "2020-01-01T00:00:00Z" });
  await depot.act("find", 2, "revoke", { reason: "Dangerous" });
  await depot.list({ find: "GET Find any crate." });
  await page.clock.fastForward(5000);
  await expect(version(3)).toContainText("An owner revoked version 2 (“Dangerous”)");
  await expect(version(2).getByRole("button")).toHaveCount(0);
  await expect(version(1)).toContainText("past its sunset, so no run can call it");
});

test("ticks outlast a page, and all but one are changed", async ({ page, depot }) => {
  await depot.list(crates(81));
  await page.goto(`/tools?source=${depot.name}`);
  const bar = page.getByRole("region", { name: "Selection" });
  const box = (tool) => page.getByRole("checkbox", { name: `Select ${depot.name}.${tool}` });
  await box("t10").click();
  await page.getByRole("button", { name: "Next" }).click();
  await box("t90").click();
  await expect(bar).toContainText("2 tools selected");
  await bar.getByRole("button", { name: "Select all 81" }).click();
  await box("t89").click();
  await page.reload();
  await expect(bar).toContainText("80 tools selected");
  await bar.getByRole("button", { name: "Disable" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Disable" }).click();
  await expect(page.getByRole("group", { name: "Status" })).toContainText("Active 1Disabled 80");
  await expect(page.getByRole("row", { name: /t89/ })).toContainText("Active");

  await page.goto(`/tools/${depot.name}.t10?request=weigh+a+crate`);
  await expect(page.getByText("No search returns this tool")).toBeVisible();
  await expect(page.getByText("Active", { exact: true }).filter({ visible: true })).toHaveCount(0);
});

test("Tools works while Meilisearch hangs, and says so", async ({ page, depot }) => {
  const dataDir = process.env.E2E_DATA_DIR;
  test.skip(!dataDir, "It stops the demo's Meilisearch, which it finds through E2E_DATA_DIR.");
  await depot.list(crates(3));
  const pid = pidOf(readKept(dataDir, "meilisearch.pid"));
  const notice = page.getByText("Meilisearch does not answer, so this list may be incomplete");
  await page.clock.install();
  process.kill(pid, "SIGSTOP");
  try {
    await page.goto(`/tools?q=${depot.name}&source=${depot.name}`);
    await expect(notice).toBeVisible();
    await page.getByRole("checkbox", { name: `Select ${depot.name}.t10` }).click();
    await page.getByRole("button", { name: "Select all 3" }).click();
    await page.getByRole("button", { name: "Disable" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Disable" }).click();
    await expect(page.getByRole("cell", { name: "Disabled" })).toHaveCount(3);
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await page.clock.fastForward(10_000);
  await expect(page.getByText("Search index: in step")).toBeVisible();
  await expect(notice).toHaveCount(0);
  await expect(page.getByRole("group", { name: "Status" })).toContainText("Disabled 3");
});
