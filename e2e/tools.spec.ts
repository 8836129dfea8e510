import { SHOP, sourceOf } from "../test/support/catalog-spec";
import { ADMIN, test as base, expect, expectAccessible, unique } from "./fixtures";

const pathOf = (id) => `/tools/${encodeURIComponent(id)}`;

/** A source of its own, which only a tenant of its own may use. */
const test = base.extend({
  async shop({ api }, use) {
    const name = unique("shop");
    async function list(operations, more = {}) {
      const source = sourceOf(operations, { access: { tenants: [name] }, ...more });
      await api("PUT", `/api/v1/sources/${name}`, source);
      await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
    }
    await list(SHOP);
    const [invoices, cancel, refund, track] = Object.keys(SHOP).map((tool) => `${name}.${tool}`);
    await use({
      ...{ name, list, invoices, cancel, refund, track },
      read: (id, rest = "") => api("GET", `/api/v1${pathOf(id)}${rest}`),
      patch: (id, body) => api("PATCH", `/api/v1${pathOf(id)}`, body),
      startRun: () => api("POST", "/api/v1/runs", { principal: { userId: "u", tenantId: name } }),
    });
    await api("DELETE", `/api/v1/sources/${name}`);
  },
});

test("a missed search is mended by editing a card", async ({ page, api, shop }) => {
  // Fixed words: a random suffix moves the query's vector, now and then far enough to find a tool.
  const query = "has the pigeon landed";
  const run = await shop.startRun();
  const search = () => api("POST", `/api/v1/runs/${run.id}/search`, { query }, run.token);
  expect((await search()).status).toBe("no_relevant_tool");

  await page.goto(`/tools?source=${shop.name}`);
  await page.getByRole("searchbox", { name: "Search tools" }).fill("shipmnet");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: shop.track }).click();
  await page.getByRole("textbox", { name: "Request" }).fill(query);
  await expect(page.getByRole("figure", { name: "Saved card" })).toContainText("Not found");
  await page.getByRole("button", { name: "Add the request as a phrase" }).click();
  await expect(page.getByRole("figure", { name: "Your draft" })).toContainText("Offered first");
  expect((await search()).status).toBe("no_relevant_tool");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Save card" }).click();
  await expect(page.getByRole("figure", { name: "Saved card" })).toContainText("Offered first");
  expect((await search()).tools[0].id).toBe(shop.track);
});

test("nothing typed is lost to a reload or to someone else's save", async ({ page, shop }) => {
  const job = page.getByRole("textbox", { name: "Job" });
  const save = page.getByRole("button", { name: "Save card" });
  const card = async () => (await shop.read(shop.cancel)).card;
  await shop.patch(shop.cancel, { card: { job: "First" } });
  await page.goto(pathOf(shop.cancel));
  await job.fill("Mine");
  await expect(page.getByText("Unsaved changes")).toBeVisible();
  await page.getByLabel("Entities").fill("half typed");
  await page.reload();
  await expect(job).toHaveValue("Mine");
  await page.getByRole("button", { name: "Remove half typed" }).click();

  // Their save lands while ours is on its way, which no earlier look could have noticed.
  const theirs = { job: "Theirs", synonyms: ["<b>annul</b>"] };
  await page.route("**/api/v1/tools/*", async (route) => {
    if (route.request().method() === "PATCH") await shop.patch(shop.cancel, { card: theirs });
    await route.continue();
  });
  await save.click();
  const warning = page.getByRole("alert").filter({ hasText: "saved this card first" });
  await expect(warning).toContainText("<b>annul</b>");
  await expect(job).toHaveValue("Mine");
  expect(await card()).toEqual(theirs);
  await page.unrouteAll({ behavior: "wait" });
  await page.getByRole("button", { name: "Merge into my draft" }).click();
  await save.click();
  await expect.poll(card).toEqual({ ...theirs, job: "Mine" });

  await page.getByRole("button", { name: "History" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem").first()).toContainText(ADMIN.email);
  await page.getByRole("button", { name: "Restore revision 1" }).click();
  await save.click();
  await expect.poll(card).toEqual({ job: "First" });

  await page.getByLabel("Use instead").fill(`${shop.track}x`);
  await save.click();
  await expect(page.locator("main").getByRole("alert")).toContainText(
    `Did you mean "${shop.track}"`,
  );
  await page.getByRole("button", { name: "History" }).click();
  await page.getByRole("button", { name: "Restore the first state" }).click();
  await save.click();
  await expect.poll(card).toBeNull();
});

test("a version is reviewed, then deprecated with a replacement", async ({ page, api, shop }) => {
  await shop.list({ ...SHOP, "invoices/list": "GET List unpaid invoices" }, { review: "changes" });
  await page.goto(`/tools?status=pending&source=${shop.name}`);
  await page.getByRole("link", { name: shop.invoices }).click();
  const second = page.getByRole("listitem", { name: "Version 2" });
  const dialog = page.getByRole("dialog");
  await expect(second.getByRole("insertion")).toHaveText("unpaid");
  await second.getByRole("button", { name: "Activate" }).click();
  await dialog.getByRole("button", { name: "Activate" }).click();
  await expect(second).toContainText("Active");

  await shop.startRun();
  await second.getByRole("button", { name: "Deprecate" }).click();
  await expect(dialog).toContainText("1 live run holds it");
  await dialog.getByLabel("Replacement", { exact: true }).fill(shop.track);
  await dialog.getByLabel("Sunset").fill("2099-01-02T03:04");
  await dialog.getByRole("button", { name: "Deprecate" }).click();
  await expect(second).toContainText(`Replaced by ${shop.track}. Sunset: Jan 2, 2099, 3:04`);
  await expectAccessible(page);

  const theirs = { replacement: shop.track, sunsetAt: "2020-01-01T00:00:00.000Z" };
  await second.getByRole("button", { name: "Edit deprecation" }).click();
  await dialog.getByLabel("Reason").fill("Mine");
  await api("POST", `/api/v1${pathOf(shop.invoices)}/versions/2/deprecate`, theirs);
  await dialog.getByRole("button", { name: "Deprecate" }).click();
  await dialog.getByRole("button", { name: "Merge into my draft" }).click();
  await dialog.getByRole("button", { name: "Deprecate" }).click();
  await expect(dialog).toHaveCount(0);
  expect(await shop.read(shop.invoices, "/versions/2")).toMatchObject({
    ...theirs,
    status: "deprecated",
    reason: "Mine",
  });

  await page.goto(`/audit?subject=${shop.invoices}`);
  await page.getByRole("button", { name: "version.activate" }).click();
  await expect(dialog).toContainText(/Version2.*Its source is set to have changes reviewed/);
});

test("a condition's error is shown at its place", async ({ page, shop }) => {
  await page.goto(`${pathOf(shop.refund)}?tab=access`);
  const calls = page.getByRole("region", { name: "Call settings" });
  await calls.getByLabel("Allow only if").fill("arguments.amount < limit");
  await calls.getByRole("button", { name: "Save" }).click();
  await expect(calls.getByRole("alert")).toContainText("Unknown variable: limit");
  await expect(calls.locator("mark")).toHaveText("l");
  await page.getByRole("radio", { name: "Only those who match" }).click();
  await expectAccessible(page);

  await calls.getByLabel("Allow only if").fill("arguments.amount < 5");
  await calls.getByLabel("Needs approval").selectOption("For every call");
  await calls.getByRole("button", { name: "Save" }).click();
  await expect
    .poll(() => shop.read(shop.refund))
    .toMatchObject({ allowIf: "arguments.amount < 5", approval: true, access: null });
});

test("all matches, or the ticked rows, are changed at once", async ({ page, shop }) => {
  await page.goto(`/tools?source=${shop.name}`);
  const bar = page.getByRole("region", { name: "Selection" });
  const dialog = page.getByRole("dialog");
  await page.getByRole("checkbox", { name: `Select ${shop.cancel}` }).click();
  await bar.getByRole("button", { name: "Select all 4" }).click();
  await expectAccessible(page);
  await bar.getByRole("button", { name: "Set domain" }).click();
  await dialog.getByLabel("Domain", { exact: true }).fill(shop.name);
  await page.reload();
  await bar.getByRole("button", { name: "Set domain" }).click();
  await dialog.getByRole("button", { name: "Set domain" }).click();
  await expect(page.getByRole("group", { name: "Domain" })).toContainText(`${shop.name} 4`);

  await page.getByRole("checkbox", { name: "Read" }).click();
  await expect(page.getByRole("row")).toHaveCount(3);
  await page.getByRole("checkbox", { name: "Select all rows" }).click();
  await bar.getByRole("button", { name: "Disable" }).click();
  await dialog.getByRole("button", { name: "Disable" }).click();
  await expect(page.getByRole("cell", { name: "Disabled" })).toHaveCount(2);
  expect((await shop.read(shop.track)).enabled).toBe(false);
  expect((await shop.read(shop.refund)).enabled).toBe(true);
});

test.describe("a viewer", () => {
  test.use({ operator: "viewer" });

  test("finds a tool in the palette and can change nothing", async ({ page, shop }) => {
    await page.goto(`/tools?source=${shop.name}`);
    await expect(page.getByRole("row")).toHaveCount(5);
    await expect(page.getByRole("table").getByRole("checkbox")).toHaveCount(0);
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox").fill(`${shop.name} refund`);
    await page.getByRole("option", { name: shop.refund }).click();

    await expect(page.getByRole("textbox", { name: "Job" })).toBeDisabled();
    await page.getByRole("tab", { name: "Versions" }).click();
    await expect(page.getByRole("listitem", { name: "Version 1" })).toBeVisible();
    const changing = { name: /^(Save|Disable|Deprecate|Revoke)/, includeHidden: true };
    await expect(page.getByRole("button", changing)).toHaveCount(0);
    const refused = await page.request.patch("/api/v1/tools", {
      headers: { origin: new URL(page.url()).origin },
      data: { ids: [shop.refund], enabled: false },
    });
    expect(refused.status()).toBe(403);
    expect((await shop.read(shop.refund)).enabled).toBe(true);
  });
});
