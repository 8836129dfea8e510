import { OAuth2Server } from "oauth2-mock-server";
import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import { expect, expectAccessible, signIn, test, unique } from "./fixtures";

test("an owner runs their own source, and is offered nothing that they would be refused", async ({
  page,
  api,
}) => {
  const backend = await startHttpBackend();
  const shop = unique("orders");
  const tool = `${shop}.createOrder`;
  const access = { tenants: [shop] };
  await api("PUT", `/api/v1/sources/${shop}`, ordersSource(backend.url, { access }));
  await api("POST", `/api/v1/sources/${shop}/sync?wait=true`);
  await api("PATCH", `/api/v1/tools/${tool}`, { approval: "arguments.body.amount > 50" });
  const run = await api("POST", "/api/v1/runs", { principal: { tenantId: shop, userId: "u" } });
  await api("POST", `/api/v1/runs/${run.id}/calls`, { tool, arguments: { body: { amount: 60 } } });
  const login = { email: `${shop}@example.com`, password: unique("password") };
  await api("POST", "/api/v1/operators", { ...login, role: "owner", sources: [shop] });
  await signIn(page, login);
  const refused: string[] = [];
  page.on("response", (answer) => answer.status() === 403 && refused.push(answer.url()));
  const navigation = page.getByRole("navigation", { name: "Console" });
  const go = (name: string) => navigation.getByRole("link", { name, exact: true }).click();
  const dialog = page.getByRole("dialog");

  try {
    await page.goto("/");
    const own = page.getByRole("region", { name: "Your sources" }).getByRole("link");
    await expect(own).toHaveText([new RegExp(shop)]);
    await expect(navigation).not.toContainText(/Keys|Agents|Evals|Operators|Preview/);
    await page.getByRole("link", { name: /^Approvals.*1 open/ }).click();
    await page.getByRole("row").filter({ hasText: tool }).click();
    await dialog.getByRole("button", { name: "Approve" }).click();
    await expect(dialog).toContainText(`Approved by ${login.email}`);
    await dialog.getByRole("link", { name: "Open the trace" }).click();
    await expect(page.getByText("You see only the calls to your own sources.")).toBeVisible();
    await expect(page.getByRole("list", { name: "Funnel" })).not.toContainText("Candidates");

    await page.getByRole("link", { name: "Try as this user" }).click();
    await page.getByLabel("What the agent wants to do").fill("create an order");
    await page.keyboard.press("Enter");
    const call = page.getByRole("region", { name: "Call" });
    await call.getByLabel("body.amount").fill("5");
    await call.getByRole("button", { name: "Call tool" }).click();
    await page.getByRole("button", { name: "Send the call" }).click();
    await expect(call.getByRole("figure", { name: "Result" })).toContainText('"ok": true');

    await go("Overview");
    await page.getByRole("link", { name: tool }).click();
    await expect(page.getByRole("table", { name: "Calls", exact: true })).toContainText(tool);
    await page.getByLabel("Tool", { exact: true }).fill("ord");
    await expect(page.getByText("No call matches")).toBeVisible();

    await go("Tools");
    await page.getByRole("link", { name: tool }).click();
    await page.getByLabel("Job").fill("Place an order");
    await expect(page.getByRole("button", { name: "Replay draft" })).toHaveCount(0);
    await page.getByRole("button", { name: "Save card" }).click();
    await expect(page.getByText("Card saved")).toBeVisible();
    await go("Sources");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sources");
    await page.getByRole("link", { name: shop, exact: true }).click();
    await page.getByRole("tab", { name: "Drafts" }).click();
    await expect(page.getByRole("region", { name: /cards/i }).first()).toBeVisible();
    await expect(page.getByText("Starter dataset")).toHaveCount(0);

    for (const closed of ["/keys", "/sources/billing"]) {
      await page.goto(closed);
      await expect(page.getByText(`does not open this page. You own ${shop}.`)).toBeVisible();
    }
    expect(refused).toEqual([]);
  } finally {
    await api("DELETE", `/api/v1/sources/${shop}`);
    await backend.close();
  }
});

test("a group that is mapped in the console lets its members in, until it is removed", async ({
  page,
  api,
}) => {
  const issuer = process.env.E2E_OIDC_ISSUER ?? "";
  test.skip(!issuer, "The demo at E2E_URL has no provider of ours.");
  const group = `/engineering/${unique("Payments 100%")}`;
  await page.goto("/operators");
  await page.getByRole("button", { name: "Map group" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Group").fill(group);
  await dialog.getByLabel("Role").selectOption("owner");
  await dialog.getByRole("button", { name: "Map group" }).click();
  await expect(dialog.getByRole("alert")).toContainText("must name at least one source");
  await dialog.getByRole("button", { name: "Add billing" }).click();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Map group" }).click();
  await expect(page.getByRole("row").filter({ hasText: group })).toContainText("billing");

  const provider = new OAuth2Server();
  await provider.issuer.keys.generate("RS256");
  await provider.start(Number(new URL(issuer).port), "127.0.0.1");
  provider.issuer.url = issuer;
  function continueAs(claims: object) {
    const profile = { email: `${unique("member")}@example.com`, ...claims };
    provider.service.once("beforeUserinfo", ({ body }) => Object.assign(body, profile));
    return page.getByRole("button", { name: "Continue with single sign-on" }).click();
  }
  try {
    await page.context().clearCookies();
    await page.goto("/sign-in");
    await continueAs({});
    await expect(page.getByText("did not tell Toolcrib your groups")).toBeVisible();
    await continueAs({ groups: [group] });
    await expect(page.getByRole("region", { name: "Your sources" })).toContainText("billing");
  } finally {
    await api("DELETE", `/api/v1/groups/${encodeURIComponent(group)}`);
    await provider.stop();
  }
  await page.reload();
  await expect(page).toHaveURL(/\/sign-in/);
});
