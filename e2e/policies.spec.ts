import { test as base, expect, expectAccessible, unique } from "./fixtures";

/** A source of its own with two destructive tools. Nothing listens at its address. */
const test = base.extend({
  async forge({ api }, use) {
    const name = unique("forge");
    const operation = (operationId: string) => ({ operationId, responses: {} });
    const paths = {
      "/repos": { post: operation("create"), delete: operation("drop") },
      "/tags": { delete: operation("untag") },
    };
    await api("PUT", `/api/v1/sources/${name}`, {
      type: "openapi",
      baseUrl: "http://127.0.0.1:9",
      spec: { openapi: "3.1.0", paths },
      access: { tenants: [name] },
    });
    await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
    await use(name);
    await api("DELETE", `/api/v1/sources/${name}`);
  },
});

test("a source's destructive tools are guarded in one step, and the policy is followed to its end", async ({
  page,
  api,
  forge,
}) => {
  const name = `${forge}-destructive`;
  const button = (label: string) => page.getByRole("button", { name: label, exact: true });
  await page.goto(`/sources/${forge}`);
  await expect(page.getByText("Nothing guards 2 destructive tools")).toBeVisible();
  await button("Require approval").dblclick();
  await expect(page.getByText("Nothing guards")).toBeHidden();

  const run = await api("POST", "/api/v1/runs", { principal: { userId: "u", tenantId: forge } });
  await api("POST", `/api/v1/runs/${run.id}/calls`, { tool: `${forge}.drop` }, run.token);
  await page.goto(`/runs/${run.id}`);
  await page.getByRole("option").last().click();
  await page.getByRole("link", { name }).click();

  const covered = page.getByRole("region", { name: "Covered tools" });
  await expect(covered).toContainText("2 tools that nothing else guards");
  await page.getByRole("checkbox", { name: "Write" }).check();
  await expect(covered).toContainText(`${forge}.create`);
  await page.getByLabel("Ids or globs").fill(`${forge}.**,`);
  await expect(page.getByRole("alert").filter({ hasText: "holds **" })).toBeVisible();
  await button(`Remove ${forge}.**`).click();
  await page.getByLabel("Ids or globs").fill(`${forge}.a\\,b,`);
  await button(`Remove ${forge}.a,b`).click();
  await expect(covered).toContainText("3 tools");
  await expectAccessible(page);

  await page.getByLabel("Allow only if").fill("tool.class == 'wrote'");
  await button("Save policy").click();
  await expect(page.getByText("a class is read, write or destructive")).toBeVisible();
  await page.getByLabel("Allow only if").fill("'staff' in principal.roles");
  await button("Save policy").click();
  await expect(page.getByText("Unsaved changes")).toBeHidden();

  await covered.getByRole("link", { name: `${forge}.create` }).click();
  const applying = page.getByRole("region", { name: "Policies" });
  await expect(applying).toContainText("Allows only if 'staff' in principal.roles");
  await applying.getByRole("link", { name }).click();
  await button(`Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("3 tools will be unguarded");
  await button("Delete policy").click();
  await expect(page.getByRole("heading", { name: "Policies", exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name })).toBeHidden();
});
