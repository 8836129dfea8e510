import { startMcpBackend } from "../test/support/mcp-backend";
import { startRawMcpBackend } from "../test/support/raw-mcp-backend";
import { expect, expectAccessible, test, unique } from "./fixtures";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const READ = { readOnlyHint: true };
const PARCELS = Array.from({ length: 200 }, (_, index) => ({
  id: `p${index}`,
  state: "in transit",
}));

const shop = unique("shop");
const tenantId = unique("tenant");
let backend;

test.beforeAll(async ({ api }) => {
  backend = await startMcpBackend([
    {
      name: "list_parcels",
      description: "List parcels",
      annotations: READ,
      handler: () => ({ content: [{ type: "text", text: JSON.stringify(PARCELS) }] }),
    },
    { name: "export_manifest", description: "Export the manifest of crates, pallets and parcels" },
    {
      name: "print_label",
      description: "Show a shipping label",
      annotations: READ,
      handler: () => ({ content: [{ type: "image", mimeType: "image/png", data: PIXEL }] }),
    },
    {
      name: "reroute_parcel",
      description: "Reroute a parcel",
      inputSchema: {
        type: "object",
        required: ["parcel"],
        properties: {
          parcel: { type: "string" },
          days: { type: "integer" },
          speed: { enum: ["slow", "fast"] },
        },
      },
    },
  ]);
  await api("PUT", `/api/v1/sources/${shop}`, {
    type: "mcp",
    url: backend.url,
    access: { tenants: [tenantId] },
  });
  await api("POST", `/api/v1/sources/${shop}/sync?wait=true`);
  await api("PATCH", `/api/v1/tools/${shop}.reroute_parcel`, {
    access: { roles: ["dispatcher"] },
    approval: "has(arguments.speed)",
  });
  await api("PUT", `/api/v1/tenants/${tenantId}/users/dispatcher-1`, { roles: ["dispatcher"] });
});
test.afterAll(async ({ api }) => {
  await api("DELETE", `/api/v1/sources/${shop}`);
  await backend.close();
});

async function startRun(api, principal) {
  const { id } = await api("POST", "/api/v1/runs", { principal: { tenantId, ...principal } });
  return { id, path: `/api/v1/runs/${id}` };
}

test("a refused call is found by filtering runs, and the inspector opens on why", async ({
  page,
  api,
}) => {
  const userId = unique("<b>clerk</b>");
  const run = await startRun(api, { userId, roles: ["dispatcher", "clerk"] });
  await startRun(api, { userId: "idle" });
  await api("POST", `${run.path}/search`, { query: "reroute a parcel" });
  await api("PUT", `/api/v1/tenants/${tenantId}/users/${encodeURIComponent(userId)}`, {
    roles: ["clerk"],
  });
  const refused = await page.request.post(`${run.path}/calls`, {
    headers: { origin: new URL(test.info().project.use.baseURL).origin },
    data: { tool: `${shop}.reroute_parcel`, arguments: { parcel: "p1" } },
  });
  expect((await refused.json()).error.code).toBe("not_authorized");

  await page.goto(`/runs?tenant=${tenantId}`);
  const rows = page.getByRole("table", { name: "Runs" }).locator("tbody tr");
  await expect(rows.first()).toContainText("idle");
  await expectAccessible(page);
  await page.getByLabel("Failing stage").selectOption("authorize");
  await expect(page).toHaveURL(/stage=authorize/);
  await expect(rows).toHaveText([new RegExp(`${userId}.*Failed at authorize`)]);
  await rows.click();

  const detail = page.getByRole("region", { name: "Selected request" });
  await expect(detail.getByRole("alert")).toContainText("Stopped at authorize");
  await expect(detail.getByRole("row", { name: "roles" }).getByRole("cell")).toHaveText([
    "dispatcher",
    "clerk",
  ]);
  await expectAccessible(page);

  await page.getByRole("listbox", { name: "Timeline" }).press("ArrowUp");
  await expect(page).toHaveURL(/request=req_/);
  await page.reload();
  const best = detail.getByRole("list", { name: "Candidates" }).getByRole("listitem").first();
  await expect(best).toContainText(`${shop}.reroute_parcel`);
  await expect(best.getByRole("definition").first()).toHaveText(/\d\.\d\d/);

  await api("POST", `${run.path}/calls`, { tool: `${shop}.list_parcels` });
  await page.getByRole("button", { name: "1 Executed" }).click();
  await expect(page.getByRole("dialog").getByRole("link")).toHaveText([`${shop}.list_parcels`]);
});

test.describe("as a viewer", () => {
  test.use({ operator: "viewer" });

  test("the inspector says why a tool was not offered, and leads to its user's preview", async ({
    page,
    api,
  }) => {
    const run = await startRun(api, { userId: "guest", roles: ["guest"] });
    await api("POST", `${run.path}/search`, { query: "list parcels", limit: 1 });
    await page.goto(`/runs/${run.id}`);
    const answer = page.getByRole("dialog");
    async function ask(tool) {
      await page.getByLabel("Why was a tool not offered?").fill(tool);
      await page.getByRole("button", { name: "Explain" }).click();
    }

    await ask(`${shop}.export_manifest`);
    await expect(answer).toContainText("It ranked below the 1 tool returned");
    await page.keyboard.press("Escape");
    await ask(`${shop}.reroute_parcel`);
    await expect(answer.getByRole("row", { name: "roles" }).getByRole("cell")).toHaveText([
      "dispatcher",
      "guest",
    ]);
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "Preview this user" }).click();
    await expect(page.getByRole("region", { name: "First user" })).toContainText(
      `guest at ${tenantId}`,
    );
    await page.getByRole("tab", { name: "Playground" }).click();
    await expect(page.getByText("The playground is for admins")).toBeVisible();
  });
});

test("two users are previewed side by side", async ({ page }) => {
  await page.goto("/preview");
  await page.getByLabel("Find a user or tenant").fill(tenantId);
  await page
    .getByRole("list", { name: "In the directory" })
    .getByRole("button", { name: "dispatcher-1" })
    .click();
  await page.getByRole("button", { name: "Compare with another user" }).click();
  await page.getByRole("button", { name: "Describe a user" }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("User", { exact: true }).fill("temp");
  await form.getByLabel("Roles").fill("packer,");
  await form.getByLabel("Context").fill("{shift: 1}");
  await form.getByRole("button", { name: "Preview" }).click();
  await expect(form.getByRole("alert")).toContainText("This is not JSON");
  await form.getByLabel("Context").fill('{"shift": "night"}');
  await form.getByRole("button", { name: "Preview" }).click();

  await page.getByLabel("Source").selectOption(shop);
  await page.getByRole("radio", { name: "Only differences 1" }).click();
  await expect(page).toHaveURL(/show=differences/);
  expect(page.url()).not.toContain("night");
  await page.reload();
  await expect(page.getByRole("region", { name: "Second user" })).toContainText("shift");
  await expect(page.getByRole("table", { name: "Snapshot" }).getByRole("cell")).toHaveText([
    `${shop}.reroute_parcel`,
    /^In.*role dispatcher/,
    /^Out.*Needs role dispatcher, has packer/,
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: `${shop}.reroute_parcel` }).click();
  await expect(
    page.getByRole("table", { name: "The tool's access rule is not met" }),
  ).toContainText("packer");
});

test("the playground searches as a user, and calls a write only once it is confirmed and approved", async ({
  page,
  api,
}) => {
  await page.goto(`/preview?tenant=${tenantId}&user=dispatcher-1&tab=playground`);
  const query = page.getByLabel("What the agent wants to do");
  const call = page.getByRole("region", { name: "Call" });
  const sent = () =>
    backend.calls.filter(({ name }) => name === "reroute_parcel").map((one) => one.arguments);
  async function send() {
    await call.getByRole("button", { name: "Call tool" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Send the call" }).click();
  }

  await query.fill("show a shipping label");
  await query.press("Enter");
  await call.getByRole("button", { name: "Call tool" }).click();
  await expect(call.getByRole("img", { name: "What the tool returned" })).toHaveJSProperty(
    "naturalWidth",
    1,
  );

  await query.fill("reroute a parcel");
  await query.press("Enter");
  await call.getByLabel("days").fill("2");
  await send();
  await expect(call.getByRole("alert")).toContainText("Stopped at select");
  await call.getByLabel("parcel").fill("007");
  await call.getByLabel("speed").selectOption("fast");
  await send();
  await expect(call).toContainText("Approval required");
  expect(sent()).toEqual([]);

  const { items } = await api("GET", `/api/v1/runs?tenant=${tenantId}&kind=playground`);
  expect(items).toMatchObject([{ searches: 2, calls: 3 }]);
  const { events } = await api("GET", `/api/v1/runs/${items[0].id}/trace`);
  await api("POST", `/api/v1/approvals/${events.at(-1).detail.approvalId}`, {
    decision: "approve",
  });
  await call.getByRole("button", { name: "Repeat the call" }).click();
  await expect(call.getByRole("figure", { name: "Result" })).toContainText('"parcel": "007"');
  expect(sent()).toEqual([{ parcel: "007", days: 2, speed: "fast" }]);
  await expectAccessible(page);

  await page.goto(
    await call.getByRole("link", { name: "See this call in the trace" }).getAttribute("href"),
  );
  await expect(page.getByRole("option", { selected: true, name: shop })).toContainText("execute");
});

test("with limits, the playground fetches a brief entry's schema and reads on in a shortened result", async ({
  page,
}) => {
  await page.goto(`/preview?tenant=${tenantId}&user=packer-1&tab=playground`);
  await page.getByRole("button", { name: "Use suggested limits" }).click();
  await expect(page.getByRole("region", { name: "Limits" })).toContainText("1,000 tokens");
  await page.getByLabel("What the agent wants to do").fill("export the manifest of parcels");
  await page.keyboard.press("Enter");
  const brief = page.getByRole("listitem").filter({ hasText: "one line each and no schema" });
  await brief.getByRole("button", { name: "list_parcels" }).dblclick();
  const call = page.getByRole("region", { name: "Call" });
  await expect(call.getByRole("heading")).toContainText("list_parcels");
  await call.getByRole("button", { name: "Call tool" }).click();
  await expect(call).toContainText("It is shortened");

  const reader = page.getByRole("region", { name: "Whole result" });
  await reader.getByLabel("Select").fill("[].id");
  await reader.getByLabel("Max tokens").fill("350");
  await reader.getByRole("button", { name: "Read" }).click();
  await reader.getByRole("button", { name: "Next" }).click();
  await expect(reader.getByRole("figure")).toContainText('"p199"');
  await expect(reader.getByRole("button", { name: "Next" })).toBeDisabled();
  await expectAccessible(page);

  await call.getByRole("link", { name: "See this call in the trace" }).click();
  await page.getByRole("link", { name: /^2 times/ }).click();
  await expect(page.getByRole("option", { selected: true })).toContainText("Read a result of");
  await expect(page.getByRole("radiogroup", { name: "Show" })).toHaveText(
    /Searches 2Calls 1Reads 2/,
  );
  await expectAccessible(page);
});

test("a long id keeps its digits in the playground, in its approval and in the result", async ({
  page,
  api,
}) => {
  const id = "1234567890123456789";
  const posts = unique("posts");
  const server = await startRawMcpBackend("modern-json");
  server.tools = `[{"name":"erase","description":"Erase a post","inputSchema":{"properties":{
    "post":{"type":"integer"},"board":{"enum":[${id}1,${id}2]}}}}]`;
  const access = { tenants: [posts] };
  await api("PUT", `/api/v1/sources/${posts}`, { type: "mcp", ...server.source, access });
  await api("POST", `/api/v1/sources/${posts}/sync?wait=true`);
  await api("PATCH", `/api/v1/tools/${posts}.erase`, { approval: `arguments.post == ${id}` });

  await page.goto(`/preview?tenant=${posts}&user=moderator&tab=playground`);
  await page.getByLabel("What the agent wants to do").fill(`${posts}.erase`);
  await page.keyboard.press("Enter");
  const call = page.getByRole("region", { name: "Call" });
  await call.getByLabel("post").fill(id);
  await call.getByLabel("board").selectOption(`${id}2`);
  await call.getByRole("button", { name: "Call tool" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Send the call" }).click();
  await expect(call).toContainText("Approval required");

  const approvals = await page.context().newPage();
  await approvals.goto(
    await call.getByRole("link", { name: "Open the approval" }).getAttribute("href"),
  );
  await expect(approvals.getByRole("dialog")).toContainText(`"post": ${id},`);
  const { items } = await api("GET", "/api/v1/approvals?status=pending");
  await api("POST", `/api/v1/approvals/${items[0].id}`, { decision: "approve" });
  await call.getByRole("button", { name: "Repeat the call" }).click();
  await expect(call.getByRole("figure", { name: "Structured result" })).toContainText(
    `"post": ${id},`,
  );
  expect(server.received.at(-1)).toContain(`"arguments":{"post":${id},"board":${id}2}`);
  await api("DELETE", `/api/v1/sources/${posts}`);
  server.close();
});
