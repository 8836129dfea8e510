import { sourceOf } from "../test/support/catalog-spec";
import { ADMIN, expect, test, unique } from "./fixtures";

const name = unique("depot");
const OPERATIONS = {
  track: "GET Track a parcel",
  reroute: "POST Reroute a parcel",
  insure: "POST Insure a parcel",
};

test.beforeAll(async ({ api }) => {
  const access = { tenants: [name] };
  await api("PUT", `/api/v1/sources/${name}`, sourceOf(OPERATIONS, { access }));
  await api("POST", `/api/v1/sources/${name}/sync?wait=true`);
  await api("PATCH", `/api/v1/tools/${name}.reroute`, {
    access: { roles: ["dispatcher"] },
    approval: true,
  });
  await api("PATCH", `/api/v1/tools/${name}.insure`, { access: { when: "context.teir > 1" } });
});
test.afterAll(({ api }) => api("DELETE", `/api/v1/sources/${name}`));

async function startRun({ api, request }, userId: string) {
  const principal = { tenantId: name, userId, roles: ["dispatcher", "clerk"] };
  const { id } = await api("POST", "/api/v1/runs", { principal, context: { tier: 2 } });
  const headers = { authorization: `Bearer ${ADMIN.key}` };
  const send = (what: string, data: object) =>
    request.post(`/api/v1/runs/${id}/${what}`, { headers, data });
  return {
    id,
    search: (query: string) => send("search", { query }),
    call: (tool: string) => send("calls", { tool: `${name}.${tool}` }),
    setUser: (facts: object) => api("PUT", `/api/v1/tenants/${name}/users/${userId}`, facts),
  };
}

test("a filter finds a suspended user's call, and the trace opens on that one", async ({
  page,
  api,
  request,
}) => {
  const run = await startRun({ api, request }, "ana");
  await run.call("insure");
  await run.call("reroute");
  await run.setUser({ suspended: true });
  await run.call("track");

  await page.goto(`/runs?tenant=${name}&tool=${name}.track`);
  const row = page.getByRole("table", { name: "Runs" }).locator("tbody tr");
  await expect(row).toContainText("Waiting for approval");
  await row.click();
  const detail = page.getByRole("region", { name: "Selected request" });
  await expect(detail.getByRole("heading")).toHaveText(`${name}.track`);
  await expect(detail).toContainText("User suspended");

  await page.getByRole("button", { name: /^2 Selected.*1 not in the snapshot/ }).click();
  await page.getByRole("table", { name: "Not in the snapshot" }).getByRole("link").click();
  await expect(page.getByRole("dialog")).toContainText(
    "Could not be evaluated: context.teir is missing",
  );
});

test("why-not gives each search its own cause, with the values of that time", async ({
  page,
  api,
  request,
}) => {
  const run = await startRun({ api, request }, "ben");
  for (const facts of [{ roles: ["clerk"] }, { suspended: true }]) {
    await run.setUser(facts);
    await run.search("reroute a parcel");
  }
  await page.goto(`/runs/${run.id}?why=${name}.reroute&request=req_gone`);
  await expect(page.getByText("is not in this trace, so another is shown")).toBeVisible();
  const searches = page.getByRole("list", { name: "Searches" }).getByRole("listitem");
  await expect(searches.getByRole("cell")).toHaveText(["dispatcher", "clerk"]);
  await expect(searches.last()).toContainText(/refused.*The user is suspended/);
});
