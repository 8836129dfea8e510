import { sourceOf } from "../test/support/catalog-spec";
import { expect, expectAccessible, test, unique } from "./fixtures";

const OPERATIONS = { track: "GET Track a parcel", coupon: "POST Create a coupon" };
let name: string;
let principal: { tenantId: string; userId: string };

test.beforeEach(async ({ api }) => {
  name = unique("gate");
  principal = { tenantId: name, userId: "ana" };
  await api(
    "PUT",
    `/api/v1/sources/${name}`,
    sourceOf(OPERATIONS, { access: { tenants: [name] } }),
  );
  await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
});
test.afterEach(({ api }) => api("DELETE", `/api/v1/sources/${name}`));

test("an owner uploads a sheet, sees why a case fails, mends it and sees it fixed", async ({
  page,
}) => {
  const sheet = (tool: string) => ({
    name: `${name}.csv`,
    mimeType: "text/csv",
    buffer: Buffer.from(
      `\uFEFFQuery;Tenant;User;Acceptable\r\ntrack a <b>parcel</b>;${name};ana;${name}.${tool}`,
    ),
  });
  await page.goto("/evals");
  await page.getByRole("button", { name: "Upload dataset" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("File", { exact: true }).setInputFiles(sheet("coupn"));
  await dialog.getByRole("button", { name: "Upload" }).click();
  await expect(dialog.getByRole("listitem")).toHaveText(/^Line 2.*Did you mean ".*\.coupon"\?$/);
  await dialog.getByLabel("File", { exact: true }).setInputFiles(sheet("coupon"));
  await dialog.getByRole("button", { name: "Upload" }).click();
  await expect(page.getByRole("table", { name: "Cases" })).toContainText("track a <b>parcel</b>");
  await expectAccessible(page);

  await page.getByRole("button", { name: `Run ${name}` }).click();
  await expect(page.getByRole("button", { name: "Failed discovery" })).toContainText(
    "Recall 0.000",
  );
  await expect(page.getByRole("button", { name: "Skipped outcome" })).toBeVisible();
  const results = page.getByRole("list", { name: "Results" });
  await expect(results).toContainText(`Expected ${name}.coupon; got ${name}.track`);
  await expect(results.getByRole("link")).toHaveAttribute("href", /^\/runs\/run_/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Open dataset" }).click();
  await page.getByRole("button", { name: /^track a/ }).click();
  await dialog.getByRole("button", { name: `Remove ${name}.coupon` }).click();
  await dialog.getByLabel("Acceptable").fill(`${name}.track,`);
  await dialog.getByRole("button", { name: "Save case" }).click();
  await expect(dialog).toHaveCount(0);
  await page.getByRole("button", { name: `Run ${name}` }).click();
  await expect(page.getByRole("button", { name: "Passed discovery" })).toContainText("1 fixed");

  await page.getByRole("link", { name: "Open dataset" }).click();
  await page.getByRole("button", { name: `Actions for ${name}` }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await dialog.getByRole("button", { name: "Delete dataset" }).click();
  await expect(page.getByRole("table", { name: "Datasets" })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(name);
});

test("a traced search becomes a case, which can be removed again", async ({ page, api }) => {
  const run = await api("POST", "/api/v1/runs", { principal });
  const query = `track parcel ${name}`;
  await api("POST", `/api/v1/runs/${run.id}/search`, { query }, run.token);
  await page.goto(`/runs/${run.id}`);
  await page.getByRole("option").filter({ hasText: query }).click();
  await page.getByRole("button", { name: "Add as eval case" }).click();
  await page.getByRole("checkbox", { name: `${name}.track` }).check();
  await page.getByRole("button", { name: "Add case" }).click();
  await page.getByRole("link", { name: "In from-traces" }).click();
  const row = page
    .getByRole("table", { name: "Cases" })
    .getByRole("row")
    .filter({ hasText: query });
  await expect(row).toContainText(`${name}.track`);
  await row.getByRole("button", { name: /^Actions/ }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove case" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(row).toHaveCount(0);
});

test("after a look-up and then a write, the operator picks what the search should find", async ({
  page,
  api,
}) => {
  const run = await api("POST", "/api/v1/runs", { principal });
  await api("POST", `/api/v1/runs/${run.id}/search`, { query: `a coupon for parcel ${name}` });
  for (const tool of ["track", "coupon"]) {
    await api("PATCH", `/api/v1/tools/${name}.${tool}`, { approval: true });
    await api("POST", `/api/v1/runs/${run.id}/calls`, { tool: `${name}.${tool}` });
  }
  await page.goto(`/runs/${run.id}?show=searches`);
  await page.getByRole("button", { name: "Add as eval case" }).click();
  const called = page.getByRole("group", { name: "Called after it" });
  await expect(called.getByRole("checkbox")).toHaveCount(2);
  await called.getByRole("checkbox", { name: `${name}.coupon` }).check();
  await page.getByRole("button", { name: "Add case" }).click();
  await expect(page.getByRole("link", { name: "In from-traces" })).toBeVisible();
  const { items } = await api("GET", "/api/v1/datasets/from-traces");
  const added = items.find((item) => item.case.query.endsWith(name));
  expect(added.case.acceptable).toEqual([`${name}.coupon`]);
  await api("DELETE", `/api/v1/datasets/from-traces/cases/${added.key}`);
});

test("a new case keeps all that was typed, replaces none, and cautions if it proves nothing", async ({
  page,
  api,
}) => {
  const first = { query: "track a parcel", principal, acceptable: [`${name}.track`] };
  await api("PUT", `/api/v1/datasets/${name}`, { cases: [first] });
  await page.goto(`/evals/datasets/${name}`);
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Add case" }).click();
  await dialog.getByLabel("Query").fill(first.query);
  await dialog.getByText("More", { exact: true }).click();
  const more = { forbidden: [`${name}.coupon`], avoid: [`${name}.track`] };
  await dialog.getByLabel("Other fields").fill(JSON.stringify(more));
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Add case" }).click();
  await dialog.getByRole("button", { name: "Save case" }).click();
  await expect(dialog.getByRole("alert")).toContainText("already a case with this query");

  await dialog.getByLabel("Tenant").fill(`${name}-typo`);
  await dialog.getByRole("button", { name: "Save case" }).click();
  await expect(dialog).toHaveCount(0);
  const { items } = await api("GET", `/api/v1/datasets/${name}`);
  expect(items.map((item) => item.case)).toMatchObject([first, more]);

  await page.getByRole("button", { name: `Run ${name}` }).click();
  await expect(page.getByRole("button", { name: "Passed discovery" })).toContainText("1 caution");
  await expect(page.getByRole("list", { name: "Results" })).toContainText(
    `${name}-typo" has no tools`,
  );
  await api("DELETE", `/api/v1/datasets/${name}`);
});

test("thresholds are not saved over someone else's", async ({ page, api }) => {
  const path = `/api/v1/datasets/${name}`;
  await api("PUT", path, { cases: [] });
  await page.goto(`/evals/datasets/${name}`);
  await page.getByRole("button", { name: `Actions for ${name}` }).click();
  await page.getByRole("menuitem", { name: "Set thresholds" }).click();
  await page.getByLabel("Least precision").pressSequentially("0.05");
  await api("PUT", path, { thresholds: { recall: 1 } });
  await page.getByRole("button", { name: "Save thresholds" }).click();
  await page.getByRole("button", { name: "Merge into my draft" }).click();
  await page.getByRole("button", { name: "Save thresholds" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect((await api("GET", path)).thresholds).toEqual({ precision: 0.05, recall: 1 });
  await api("DELETE", path);
});

test("an upload names a workbook, and counts the mistakes that it does not list", async ({
  page,
}) => {
  await page.goto("/evals");
  await page.getByRole("button", { name: "Upload dataset" }).click();
  const dialog = page.getByRole("dialog");
  const choose = (file: string, text: string) =>
    dialog
      .getByLabel("File", { exact: true })
      .setInputFiles({ name: file, mimeType: "text/csv", buffer: Buffer.from(text) });
  await choose("cases.xlsx", "PK\u0003\u0004\0");
  await expect(dialog.getByRole("alert")).toContainText("save the sheet as CSV");
  await choose("cases.csv", `query,tenant,user,acceptable${"\nq,t,u,no.tool".repeat(23)}`);
  await dialog.getByRole("button", { name: "Upload" }).click();
  await expect(dialog.getByRole("alert")).toContainText("23 mistakes, and the first 20 are listed");
});

test("a dataset that sends a write asks before it runs", async ({ page, api }) => {
  const call = { tool: `${name}.coupon`, outcome: {} };
  await api("PUT", `/api/v1/datasets/${name}`, { cases: [{ query: "coupon", principal, call }] });
  await page.goto("/evals");
  await expectAccessible(page);
  await page.getByRole("button", { name: `Run ${name}` }).click();
  await expect(page.getByRole("dialog")).toContainText("sends 1 call that can change data");
  expect((await api("GET", `/api/v1/evals?name=${name}`)).total).toBe(0);
  await api("DELETE", `/api/v1/datasets/${name}`);
});

test.describe("a viewer", () => {
  test.use({ operator: "viewer" });

  test("reads cases and cannot run them", async ({ page }) => {
    await page.goto("/evals/datasets/billing?q=lisbon");
    await expect(page.getByRole("button", { name: "Run billing" })).toBeDisabled();
    await page.getByRole("button", { name: /Lisbon/ }).click();
    await expect(page.getByRole("dialog")).toContainText('"noTool": true');
    await page.goto("/evals/datasets/billing?case=gone");
    await expect(page.getByRole("dialog")).toContainText("There is no such case");
  });
});
