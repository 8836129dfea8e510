import { expect, expectAccessible, test, unique } from "./fixtures";

test("the overview shows the demo's runs, and the keyboard leads everywhere", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByText("searches a run")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Searches over time" })).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("opera");
  await expect(page.getByRole("option", { name: "Operators", selected: true })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Operators" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.type("gs");
  await page.getByRole("link", { name: /^billing Config file/ }).focus();
  await page.keyboard.press("Enter");
  await expect(page.getByText("Declared in the server’s config file")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Edit/ })).toHaveCount(0);
});

test("builds an agent, showing what each pattern matches and costs", async ({ page, api }) => {
  const name = unique("agent");
  await page.goto("/agents");
  await expectAccessible(page);
  await page.getByRole("button", { name: "New agent" }).click();
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");

  const upfront = page.getByRole("region", { name: "Upfront tools" });
  await upfront.getByRole("button", { name: "Add pattern" }).click();
  await page.keyboard.type("billing.invoices_ge");
  await expect(upfront).toContainText("Matches no tool");
  await page.keyboard.type("t");
  await expect(page.getByRole("region", { name: "Upfront cost" })).toContainText("1 tool,");
  await upfront.getByRole("button", { name: "Add condition" }).click();
  await upfront.getByLabel("Condition for").fill("context.paid ==");
  await expect(upfront.getByRole("alert")).toBeVisible();
  await expectAccessible(page);
  await upfront.getByLabel("Condition for").fill("context.paid == true");
  await expect(page.getByRole("region", { name: "Upfront cost" })).toContainText("read3 tools,");
  await page.getByLabel("Schemas in a search result").fill("0");
  await page.getByRole("button", { name: "Save agent" }).click();
  await expect(page.getByText(`Saved ${name}`)).toBeVisible();

  expect((await api("GET", "/api/v1/agents")).items).toContainEqual({
    name,
    tools: [{ "billing.invoices_get": "context.paid == true" }],
    discoverable_tools: ["*"],
    limits: { result_tokens: 1000, schemas: 0 },
  });
  await api("DELETE", `/api/v1/agents/${name}`);
});

test("shows a new key until its owner has it, and revokes it", async ({ page, request }) => {
  const name = unique("app");
  await page.goto("/keys?add=true");
  await page.getByLabel("Name").fill(name);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByLabel("Name")).toHaveValue(name);
  await page.getByLabel("Expires").selectOption("In 30 days");
  // Both halves of a double click, with no time between them for the button to be disabled.
  await page
    .getByRole("dialog")
    .getByRole("button", { name: "Create key" })
    .evaluate((button) => {
      for (const detail of [1, 2]) {
        button.dispatchEvent(new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
      }
    });
  const shown = page.getByRole("figure", { name: "Key" });
  const key = await shown.locator("pre").innerText();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "How to connect with it" }).click();
  await expect(page.getByRole("heading", { name: "Connect" })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Keys" })).toBeVisible();
  await expect(shown).toHaveText(key);
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain(
    key,
  );
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("row", { name })).toContainText("expires in");
  await expect(page.locator("body")).not.toContainText(key);
  await expectAccessible(page);

  const startRun = () =>
    request.post("/api/v1/runs", {
      data: { principal: { userId: "u", tenantId: name } },
      headers: { authorization: `Bearer ${key}` },
    });
  expect((await startRun()).status()).toBe(201);
  await page.getByRole("button", { name: `Revoke ${name}` }).click();
  await page.getByRole("button", { name: "Revoke key" }).click();
  await expect(page.getByRole("row", { name })).toContainText("Revoked");
  expect((await startRun()).status()).toBe(401);

  await page.goto(`/audit?q=${name}`);
  await expect(page.getByRole("row", { name })).toContainText(["key.revoke", "key.create"]);
});

test("a link opens an audit entry that is not on the page", async ({ page }) => {
  await page.goto("/audit?entry=1");
  await expect(page.getByRole("dialog")).toContainText("config file");
  await page.goto("/audit?entry=99999999");
  await expect(page.getByRole("dialog")).toContainText("has no entry 99999999");
});

test("a new record only caps, is trimmed, and cannot land on another", async ({ page, api }) => {
  const tenant = unique("tenant");
  const path = `/api/v1/tenants/${tenant}`;
  await page.goto(`/directory?q=${tenant}`);
  await page.getByRole("button", { name: "Add record" }).click();
  const dialog = page.getByRole("dialog");
  const box = (name: string) => dialog.getByRole("textbox", { name, exact: true });
  await box("Tenant").fill(` ${tenant} `);
  await box("Roles").fill("admin,");
  await box("Plan").pressSequentially("pro plus ");
  await expect(dialog).toContainText("Nobody gains");
  await dialog.getByLabel("These lists").selectOption("grant");
  await expect(dialog).toContainText("Every user of this tenant gains roles admin");
  await dialog.getByLabel("These lists").selectOption("cap");

  await box("User").fill("..");
  await dialog.getByRole("button", { name: "Save record" }).click();
  await expect(dialog.getByRole("alert")).toContainText('".." cannot be an id');
  await box("User").fill("x".repeat(257));
  await dialog.getByRole("button", { name: "Save record" }).click();
  await expect(dialog.getByRole("alert")).toHaveText("user: must have at most 256 characters.");
  await box("User").clear();
  await dialog.getByRole("button", { name: "Save record" }).click();
  await expect(page.getByRole("row", { name: tenant })).toContainText("Cap only");
  expect((await api("GET", path)).facts).toEqual({
    roles: ["admin"],
    plan: "pro plus",
    capOnly: true,
  });
  await api("DELETE", path);
});

test("on a phone an id breaks between its words, and the palette says that it stops", async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto("/audit?q=support.draft_cancellation_message");
  const id = page.getByRole("table").getByText("support.draft_cancellation_message").first();
  const linesOfWords = await id.evaluate(({ childNodes }) =>
    [...childNodes]
      .filter((node) => node instanceof Text)
      .map((word) => {
        const range = document.createRange();
        range.selectNode(word);
        return range.getClientRects().length;
      }),
  );
  expect(linesOfWords).toEqual([1, 1, 1, 1]);

  await page.getByRole("button", { name: "Jump to" }).click();
  await page.keyboard.type("billing");
  await expect(page.getByText(/^Tools: the best 6 of \d+$/)).toBeVisible();
});

test("takes a user's last role away, which the audit log shows", async ({ page, api }) => {
  const tenant = unique("tenant");
  await api("PUT", `/api/v1/tenants/${tenant}/users/u1`, { roles: ["finance"] });
  await page.goto(`/directory?q=${tenant}`);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Actions for u1" }).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await page.getByRole("button", { name: "Remove finance" }).click();
  await page.getByRole("button", { name: "Save record" }).click();
  await expect(page.getByRole("row", { name: tenant })).toContainText("roles (none)");

  await page.goto(`/audit?noun=directory&q=${tenant}`);
  await expectAccessible(page);
  await page.getByRole("button", { name: "directory.put" }).first().click();
  const change = page.getByRole("dialog").getByRole("definition");
  await expect(change).toContainText(['Before["finance"]', "After[]"]);
  await api("DELETE", `/api/v1/tenants/${tenant}/users/u1`);
});
