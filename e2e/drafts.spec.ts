import { startMcpBackend } from "../test/support/mcp-backend";
import { expect, expectAccessible, signIn, test, unique } from "./fixtures";

test("cards are drafted, imported, reviewed and withdrawn", async ({ page, api, addOperator }) => {
  const source = unique("garden");
  // The demo's scripted model has no answer for a name with "garbled" in it.
  const names = ["water_fern", "prune_fern", "repot_fern", "garbled_fern"];
  const backend = await startMcpBackend(names.map((name) => ({ name, description: "For a fern" })));
  const access = { tenants: [source] };
  await api("PUT", `/api/v1/sources/${source}`, { type: "mcp", url: backend.url, access });
  await api("POST", `/api/v1/sources/${source}/sync?wait=true`);
  await api("PUT", `/api/v1/agents/${source}`, { discoverable_tools: [`${source}.*`] });
  const principal = { tenantId: source, userId: "gardener" };
  const run = await api("POST", "/api/v1/runs", { principal, agent: source });
  const query = "chase the aphids off";
  const found = async () =>
    (await api("POST", `/api/v1/runs/${run.id}/search`, { query }, run.token)).tools[0]?.id;
  const dialog = page.getByRole("dialog");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const rows = page.getByRole("table", { name: "Drafts" }).locator("tbody tr");
  expect(await found()).toBeUndefined();

  await test.step("the model drafts, after an estimate", async () => {
    await page.goto(`/sources/${source}`);
    await page.getByRole("link", { name: "Open the drafts" }).click();
    await button("Draft cards").click();
    await expect(dialog.getByRole("status", { name: "Estimate" })).toContainText("4 tools");
    await button("Start drafting").click();
    await expect(page.getByText("3 of 4 drafted, 1 failed")).toBeVisible();
    await expect(rows).toHaveCount(3);
  });

  await test.step("an assistant fills in the one that failed", async () => {
    await button("Export and import").click();
    await expect(dialog.getByRole("figure")).toContainText("garbled_fern |");
    await dialog.getByLabel("Paste its answer").fill(`garbled_fern | ${query}\nno_such | a b c`);
    await expect(dialog).toContainText("Line 2, no_such");
    await button("Import 1 draft").click();
    await expect(rows).toHaveCount(4);
    await expectAccessible(page);
  });

  await test.step("one is edited, one rejected, and the rest accepted after a replay", async () => {
    await rows.filter({ hasText: "water_fern" }).getByRole("button").click();
    await dialog.getByLabel("Phrases").fill("please water fern\nthe soil is dry");
    await button("Accept").click();
    await expect(rows).toHaveCount(3);
    await rows.filter({ hasText: "repot_fern" }).getByRole("checkbox").click();
    await expect(page).toHaveURL(/tick=/);
    await button("Reject").click();
    await dialog.getByRole("button", { name: "Reject" }).click();
    await button("Replay and accept all 2").click();
    await expect(dialog.getByRole("insertion").first()).toBeVisible({ timeout: 30_000 });
    await button("Accept 2 drafts").dblclick();
    await expect(page.getByText("No drafts here")).toBeVisible();
    expect(await found()).toBe(`${source}.garbled_fern`);
  });

  await test.step("a withdrawal leaves the owner's line", async () => {
    await page.goto(`/tools/${source}.water_fern`);
    const written = page.getByRole("region", { name: "Model-written phrases" });
    await expect(written.getByRole("listitem")).toHaveText(["please water fern"]);
    await written.getByRole("link").click();
    await button("Withdraw all").click();
    await expect(dialog).toContainText("of 3 tools");
    await dialog.getByRole("button", { name: "Withdraw" }).click();
    await expect(dialog).toBeHidden();
    expect(await found()).toBeUndefined();
    const { card } = await api("GET", `/api/v1/tools/${source}.water_fern`);
    expect(card).toEqual({ phrases: ["the soil is dry"] });
  });

  await test.step("a starter dataset is drafted, and a viewer can only replay", async () => {
    await button("Draft cases").click();
    await dialog.getByLabel("Tenant").fill(source);
    await dialog.getByLabel("User").fill("gardener");
    await button("Start drafting").click();
    await expect(page.getByRole("region", { name: "Starter dataset" })).toContainText("Done");

    await page.context().clearCookies();
    await signIn(page, await addOperator("viewer"));
    await page.goto(`/sources/${source}?tab=drafts&status=withdrawn`);
    await expect(rows).toHaveCount(3);
    const controls = page.getByRole("tabpanel").locator("button:not([data-row-opener])");
    await expect(controls).toHaveText(["Replay all 3"]);
    await page.getByRole("link", { name: `${source}-starter` }).click();
    await expect(page.getByText("Model-labelled")).toHaveCount(3);
  });

  await api("DELETE", `/api/v1/datasets/${source}-starter`);
  await api("DELETE", `/api/v1/agents/${source}`);
  await api("DELETE", `/api/v1/sources/${source}`);
  await backend.close();
});
