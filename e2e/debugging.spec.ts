import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import { ADMIN, expect, expectAccessible, signIn, test, unique } from "./fixtures";

const shop = unique("debugged");
const tenantId = unique("tenant");
const tool = `${shop}.createOrder`;
const AMOUNT = "9007199254740993";
let backend;

test.use({ operator: "nobody" });
test.beforeAll(async ({ api }) => {
  backend = await startHttpBackend();
  backend.answer = ({ body }, response) => {
    if (!body.includes(AMOUNT)) return { placed: true };
    response.statusCode = 422;
    return { problem: "<b>too much</b>" };
  };
  const access = { tenants: [tenantId] };
  await api("PUT", `/api/v1/sources/${shop}`, ordersSource(backend.url, { access }));
  await api("POST", `/api/v1/sources/${shop}/sync?wait=true`);
});
test.afterAll(async ({ api }) => {
  await api("DELETE", `/api/v1/sources/${shop}`);
  await backend.close();
});

test("an owner turns capture on, reads why a call failed, mends it and erases the capture", async ({
  page,
  api,
  request,
}) => {
  const owner = { email: `${unique("owner")}@example.com`, password: unique("password") };
  await api("POST", "/api/v1/operators", { ...owner, role: "owner", sources: [shop] });
  const pinned = { "/body/note": "principal.userId" };
  await api("PATCH", `/api/v1/tools/${tool}`, { overlay: { pinned } });
  await signIn(page, owner);
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await page.goto(`/sources/${shop}`);
  await button("Edit").click();
  await page.getByLabel("Capture for debugging").selectOption("Calls that fail");
  await expect(page.getByRole("dialog")).toContainText("kept encrypted for 7 days");
  await button("Save").click();
  await expect(page.getByRole("region", { name: "Captures" })).toContainText("Calls that fail");

  const run = await api("POST", "/api/v1/runs", { principal: { tenantId, userId: "dana" } });
  await request.post(`/api/v1/runs/${run.id}/calls`, {
    headers: { authorization: `Bearer ${ADMIN.key}` },
    data: Buffer.from(`{"tool":"${tool}","arguments":{"body":{"amount":${AMOUNT}}}}`),
  });
  const viewings = async () => (await api("GET", `/api/v1/audit?subject=${run.id}`)).items.length;
  await page.goto(`/runs/${run.id}`);
  const call = page.getByRole("region", { name: "Selected request" });
  await expect(call).toContainText("Backend answeredHTTP 422");
  expect(await viewings()).toBe(0);
  await button("Show values").dblclick();
  await expect(call.getByRole("figure", { name: "Result" })).toContainText("<b>too much</b>");
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await expectAccessible(page);
  expect(await viewings()).toBe(1);

  await api("PATCH", `/api/v1/tools/${tool}`, { overlay: { pinned, description: "Place one" } });
  await page.getByRole("link", { name: "Reopen in the playground" }).click();
  const amount = page.getByLabel("body.amount");
  await expect(amount).toHaveValue(AMOUNT);
  await expect(page.getByText("The tool has a newer version")).toBeVisible();
  expect([await viewings(), backend.requests.length]).toEqual([2, 1]);
  await amount.fill("9007199254740995");
  await button("Call tool").click();
  await button("Send the call").click();
  await expect(page.getByRole("region", { name: "Call", exact: true })).toContainText("placed");
  expect(backend.requests[1].body).toBe('{"amount":9007199254740995,"note":"dana"}');
  const held = await page.evaluate(() => JSON.stringify([location, sessionStorage, localStorage]));
  expect(held).not.toMatch(/90071992547|too much|placed/);

  await page.getByRole("link", { name: "Sources", exact: true }).click();
  await page.getByRole("row").filter({ hasText: shop }).click();
  await button("Erase").click();
  await button("Erase captures").click();
  await expect(page.getByRole("region", { name: "Captures" })).toContainText("0 calls");
  await page.goBack();
  await page.goBack();
  await expect(page.getByText("This capture has expired or was erased")).toBeVisible();
});
