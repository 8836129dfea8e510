import { readFile } from "node:fs/promises";
import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import { expect, expectAccessible, test, unique } from "./fixtures";

test("a failed call is found by its tool, exported, and opened in its trace", async ({
  page,
  api,
}) => {
  const [shop, tenantId] = [unique("logged"), unique("tenant")];
  const tool = `${shop}.getOrder`;
  const backend = await startHttpBackend();
  backend.answer = ({ url }, response) => {
    if (url?.includes("bad")) response.statusCode = 422;
    return {};
  };
  const access = { tenants: [tenantId] };
  await api("PUT", `/api/v1/sources/${shop}`, ordersSource(backend.url, { access }));
  try {
    await api("POST", `/api/v1/sources/${shop}/sync?wait=true`);
    const run = await api("POST", "/api/v1/runs", { principal: { tenantId, userId: "=<b>1</b>" } });
    for (const id of ["good", "bad", "good"]) {
      await api("POST", `/api/v1/runs/${run.id}/calls`, { tool, arguments: { id } });
    }

    await page.goto(`/calls?tab=tools&source=${shop}`);
    const rows = page.getByRole("row").filter({ hasText: tool });
    await expect(rows.getByRole("cell").nth(1)).toHaveText("3");
    await expect(rows).toContainText("33.3%");
    await rows.click();
    await expect(rows).toHaveCount(3);
    await expectAccessible(page);

    await page.getByLabel("Outcome").selectOption("failed");
    await expect(rows).toHaveText([/=<b>1<\/b>.*Tool error.*HTTP 422/]);
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Export CSV" }).click();
    const csv = await readFile(await (await download).path(), "utf8");
    expect(csv.trim().split("\r\n").slice(1)).toEqual([
      expect.stringContaining(`"'=<b>1</b>","${tool}",1,"tool_error","execute",422`),
    ]);

    await rows.click();
    await expect(page).toHaveURL(new RegExp(`/runs/${run.id}\\?request=req_`));
    await page.goBack();
    await expect(page.getByLabel("Outcome")).toHaveValue("failed");
    await page.getByLabel("Tenant").fill(` ${tenantId} `);
    await page.waitForResponse((answer) => answer.url().includes(`tenant=${tenantId}&`));
    await page.route("**/api/v1/calls?*", (route) => route.abort());
    await page.getByRole("button", { name: "Refresh" }).click();
    await expect(page.getByText("This list was not refreshed")).toBeVisible();
    await page.unrouteAll();
    await page.getByLabel("Until").pressSequentially("0101");
    await expect(page.getByText("Not applied").filter({ visible: true })).toHaveCount(1);
    await page.getByLabel("Until").fill("2020-01-01T00:00");
    await expect(page.getByText("No call matches")).toBeVisible();

    await page.goto(`/tools/${tool}?tab=calls`);
    await expect(rows).toHaveCount(3);

    await page.goto(`/audit?q=${shop}`);
    await expect(page.getByRole("row").filter({ hasText: "source.put" })).toBeVisible();
    await page.getByLabel("From").fill("2999-01-01T00:00");
    await expect(page.getByText("No change matches")).toBeVisible();
  } finally {
    await api("DELETE", `/api/v1/sources/${shop}`);
    await backend.close();
  }
});
