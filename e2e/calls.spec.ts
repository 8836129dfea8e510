import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import { expect, expectAccessible, test, unique } from "./fixtures";

const shop = unique("orders");
const tenantId = unique("tenant");
const tool = `${shop}.createOrder`;
const CONDITION = "arguments.body.amount > 50";
let backend;

test.beforeAll(async ({ api }) => {
  backend = await startHttpBackend();
  const access = { tenants: [tenantId], roles: ["clerk"] };
  await api("PUT", `/api/v1/sources/${shop}`, ordersSource(backend.url, { access }));
  await api("POST", `/api/v1/sources/${shop}/sync?wait=true`);
  await api("PATCH", `/api/v1/tools/${tool}`, { approval: CONDITION });
  await api("PUT", `/api/v1/agents/${shop}`, { discoverable_tools: [`${shop}.*`] });
});
test.beforeEach(() => {
  backend.requests.length = 0;
});
test.afterAll(async ({ api }) => {
  await api("DELETE", `/api/v1/agents/${shop}`);
  await api("DELETE", `/api/v1/sources/${shop}`);
  await backend.close();
});

const sent = () => backend.requests.map(({ body }) => JSON.parse(body));

test("the list of approvals holds still, and a decision is made on one opened call", async ({
  page,
  api,
}) => {
  const principal = { tenantId, userId: "u", roles: ["clerk"] };
  const run = await api("POST", "/api/v1/runs", { principal, agent: shop });
  const call = (note: string) =>
    api("POST", `/api/v1/runs/${run.id}/calls`, {
      tool,
      arguments: { body: { amount: 60, note } },
    });
  const decide = (id: string, decision: string) =>
    api("POST", `/api/v1/approvals/${id}`, { decision });
  const ids: Record<string, string> = {};
  for (const note of ["unwanted", "<b>wanted</b>", "elsewhere"])
    ids[note] = (await call(note)).approvalId;

  await page.goto("/approvals");
  const row = (note: string) =>
    page.getByRole("row").filter({ hasText: tool }).filter({ hasText: note });
  await expect(row("<b>wanted</b>")).toContainText("Pending");
  const place = await row("<b>wanted</b>").boundingBox();
  await decide(ids.elsewhere, "deny");
  await call("late");
  await expect(row("elsewhere")).toContainText("Denied");
  await expect(page.getByRole("button", { name: "Show 1 new call" })).toBeVisible();
  expect(await row("<b>wanted</b>").boundingBox()).toEqual(place);

  await row("<b>wanted</b>").dblclick();
  const opened = page.getByRole("dialog");
  await expect(opened).toContainText(new RegExp(`Agent${shop}OriginAgent run`));
  await expect(opened.getByRole("figure", { name: "Condition" })).toHaveText(CONDITION);
  await expectAccessible(page);
  await opened.getByRole("button", { name: "Approve" }).dblclick();
  await expect(opened).toContainText("Approved by");
  await page.keyboard.press("Escape");
  await expect(row("<b>wanted</b>")).toContainText("Approved");
  expect(await row("<b>wanted</b>").boundingBox()).toEqual(place);

  await row("unwanted").click();
  await opened.getByRole("button", { name: "Deny" }).click();
  await expect(opened).toContainText("Denied by");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Show 1 new call" }).click();
  await expect(page.getByRole("row").filter({ hasText: tool })).toHaveText([/late.*Pending/]);
  expect(sent()).toEqual([]);
  expect((await call("<b>wanted</b>")).status).toBe("ok");

  await page.goto(`/approvals?approval=${ids.elsewhere}`);
  await expect(opened).toContainText(/elsewhere.*Denied by/s);
});

test("an approval says whom it waits for, which policy asked, who decided and why", async ({
  page,
  api,
}) => {
  const user = { tenantId, userId: "ana" };
  const approval = "arguments.body.amount == 13";
  await api("PUT", `/api/v1/policies/${shop}`, { tools: [tool], approval, approver: "user" });
  const run = await api("POST", "/api/v1/runs", { principal: { ...user, roles: ["clerk"] } });
  const ask = async (note: string) => {
    const call = { tool, arguments: { body: { amount: 13, note } } };
    return (await api("POST", `/api/v1/runs/${run.id}/calls`, call)).approvalId;
  };
  const [first] = [await ask("first"), await ask("second")];
  await api("DELETE", `/api/v1/policies/${shop}`);

  await page.goto("/approvals?approver=user");
  const rows = page.getByRole("row").filter({ hasText: tool });
  await expect(rows).toHaveText([/second.*for the user/, /first.*for the user/]);
  await rows.first().click();
  const opened = page.getByRole("dialog");
  await expect(opened).toContainText(`The policy ${shop} asked the user`);
  await opened.getByLabel("Reason").fill("Asked by phone");
  await expectAccessible(page);
  await opened.getByRole("button", { name: "Approve" }).click();
  await expect(opened.getByRole("blockquote")).toHaveText("Asked by phone");

  await api("POST", `/api/v1/approvals/${first}`, { decision: "deny", user, reason: "<b>No</b>" });
  await page.goto(`/approvals?approval=${first}`);
  await expect(opened).toContainText(/Denied by the user ana, through key:.*<b>No<\/b>/);
  await page.goto(`/audit?subject=${first}`);
  await expect(page.getByRole("table")).toContainText(/user:.*\/ana, through key:/);
});

test.describe("the playground", () => {
  async function fillIn(page, amount: string) {
    await page.goto(`/preview?tenant=${tenantId}&user=u&roles=clerk&agent=${shop}&tab=playground`);
    await page.getByLabel("What the agent wants to do").fill("create an order");
    await page.keyboard.press("Enter");
    const call = page.getByRole("region", { name: "Call" });
    await call.getByLabel("body.amount").fill(amount);
    return call;
  }

  async function send(page) {
    await page.getByRole("button", { name: "Call tool" }).click();
    await page.getByRole("button", { name: "Send the call" }).click();
  }

  test("sends a write once, however it is tried again after a lost reply", async ({ page }) => {
    const call = await fillIn(page, "5");
    await call.getByRole("button", { name: "Call tool" }).click();
    await page.getByRole("button", { name: "Send the call" }).hover();
    // The second half of a double click on "Call tool", where the dialog has opened under it.
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.getByRole("button", { name: "Cancel" }).click();

    await page.route("**/calls", (route) => route.fetch().then(() => route.abort()), { times: 2 });
    await send(page);
    await expect(call).toContainText("The call may have gone through");

    await page.reload();
    const lostAgain = page.waitForEvent("requestfailed", (one) => one.url().endsWith("/calls"));
    await send(page);
    await lostAgain;
    await call.getByRole("button", { name: "Try again" }).click();
    await expect(call).toContainText("This is its answer to the earlier try");
    expect(sent()).toEqual([{ amount: 5 }]);

    await send(page);
    await expect.poll(sent, "a call that was answered can be made anew").toHaveLength(2);
  });

  test("keeps its work through the trace and Approvals, and repeats a call once", async ({
    page,
  }) => {
    const call = await fillIn(page, "70");
    await page.getByRole("link", { name: "Open the trace" }).click();
    await expect(page).toHaveURL(/\/runs\//);
    await page.goBack();
    await expect(page.getByLabel("What the agent wants to do")).toHaveValue("create an order");
    await expect(call.getByLabel("body.amount")).toHaveValue("70");

    await send(page);
    await call.getByRole("link", { name: "Open the approval" }).click();
    const opened = page.getByRole("dialog");
    await expect(opened).toContainText("OriginPlayground");
    await opened.getByRole("button", { name: "Approve" }).click();
    await expect(opened).toContainText("Approved by");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Preview", exact: true }).click();
    await page.getByRole("link", { name: `Continue with u at ${tenantId}` }).click();

    await expect(call).toContainText("Repeating the call sends it, once");
    await call.getByRole("button", { name: "Repeat the call" }).dblclick();
    await expect(call.getByRole("figure", { name: "Result" })).toContainText('"ok": true');
    await expect(call).not.toContainText("Nothing was sent");
    expect(sent()).toEqual([{ amount: 70 }]);
  });
});

test("a user from a recent run is previewed with what the directory gives today", async ({
  page,
  api,
}) => {
  const record = (user: string, roles: string[]) =>
    api("PUT", `/api/v1/tenants/${tenantId}/users/${user}`, { roles });
  const start = () =>
    api("POST", "/api/v1/runs", { principal: { tenantId, userId: "user-0" }, agent: shop });
  for (let index = 0; index < 10; index++) await record(`user-${index}`, ["guest"]);
  expect((await start()).eligibleCount).toBe(0);
  await record("user-0", ["guest", "clerk"]);

  await page.goto("/preview");
  await page.getByLabel("Find a user or tenant").fill(tenantId);
  const directory = page.getByRole("list", { name: "In the directory" });
  await expect(directory.getByRole("button", { name: tenantId })).toHaveCount(8);
  await page.getByRole("button", { name: "Show 2 more" }).click();
  await expect(directory.getByRole("button", { name: tenantId })).toHaveCount(10);
  await page
    .getByRole("list", { name: "From recent runs" })
    .getByRole("button", { name: "user-0" })
    .click();
  const user = page.getByRole("region", { name: "First user" });
  expect((await start()).eligibleCount).toBe(2);
  await expect(user.getByText(/^2 of .* eligible$/)).toBeVisible();

  await user.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Workflow").fill("returns");
  await page.keyboard.press("Escape");
  await user.getByRole("button", { name: "Edit" }).click();
  await expect(page.getByLabel("Workflow")).toHaveValue("returns");
});
