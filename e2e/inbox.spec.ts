import { startMcpBackend } from "../test/support/mcp-backend";
import { test as base, expect, expectAccessible, unique } from "./fixtures";

interface Shop {
  source: string;
  /** A word that no other search has used. */
  word: string;
  /** One run, which returns its last answer. A step with an underscore calls that tool. */
  act(...steps: string[]): Promise<string[]>;
}

const test = base.extend<{ shop: Shop }>({
  async shop({ api }, use) {
    const source = unique("garden");
    const backend = await startMcpBackend([
      { name: "water_fern", description: "Water a fern" },
      { name: "prune_fern", description: "Prune a fern" },
    ]);
    const access = { tenants: [source] };
    await api("PUT", `/api/v1/sources/${source}`, { type: "mcp", url: backend.url, access });
    await api("POST", `/api/v1/sources/${source}/sync?wait=true`);
    await api("PUT", `/api/v1/agents/${source}`, { discoverable_tools: [`${source}.*`] });
    async function act(...steps: string[]) {
      const principal = { tenantId: source, userId: "gardener" };
      const { id, token } = await api("POST", "/api/v1/runs", { principal, agent: source });
      const post = (path: string, body: object) =>
        api("POST", `/api/v1/runs/${id}/${path}`, body, token);
      let found = [];
      for (const step of steps) {
        if (step.includes("_")) await post("calls", { tool: `${source}.${step}`, arguments: {} });
        else found = (await post("search", { query: step })).tools;
      }
      return found.map((tool) => tool.id.slice(source.length + 1));
    }
    const word = unique("zq").replace(/[\d-]/g, (digit) => "ghjklmnpqr"[digit] ?? "");
    await use({ source, word, act });
    await api("DELETE", `/api/v1/agents/${source}`);
    await api("DELETE", `/api/v1/sources/${source}`);
    await backend.close();
  },
});

test("the demo's sample runs give the inbox an item of each kind", async ({ api }) => {
  const itemsOf = async (kind) => (await api("GET", `/api/v1/inbox?kind=${kind}&limit=200`)).items;
  expect(await itemsOf("missed")).toContainEqual(expect.objectContaining({ foundNothing: 1 }));
  expect(await itemsOf("phrase")).toContainEqual(
    expect.objectContaining({ calledId: "reporting.aged_receivables", rank: null }),
  );
  expect(await itemsOf("confusion")).toContainEqual(
    expect.objectContaining({ calledId: "billing.invoices_list" }),
  );
});

test("an owner replays and attaches a missed search, which then finds its tool", async ({
  page,
  shop,
}) => {
  expect(await shop.act(shop.word)).toEqual([]);
  await page.goto("/inbox");
  const row = page.getByRole("row", { name: shop.word });
  await row.getByRole("button", { name: "1 search" }).click();
  await expect(page.getByRole("menuitem")).toHaveAttribute("href", /^\/runs\/run_.+\?request=req_/);
  await page.keyboard.press("Escape");
  await expectAccessible(page);

  await row.getByRole("button", { name: "Dismiss" }).click();
  await expect(row).toHaveCount(0);
  await page.getByRole("button", { name: "Undo" }).click();

  await row.getByRole("button", { name: "Attach to tool" }).click();
  await page.getByRole("searchbox", { name: "Tool" }).fill(`${shop.source}.prune_fern`);
  await page.getByRole("radio", { name: `${shop.source}.prune_fern` }).check();
  await page.getByRole("button", { name: "Replay draft" }).click();
  const changes = page.getByRole("region", { name: "Searches that answer differently" });
  await expect(changes.getByRole("insertion")).toHaveText(`${shop.source}.prune_fern`);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Add phrase" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(row).toHaveCount(0);
  expect(await shop.act(shop.word)).toEqual(["prune_fern"]);
});

test("an owner edits and accepts phrases in bulk, and redirects a confusion", async ({
  page,
  shop,
  api,
}) => {
  const cardOf = async (name) => (await api("GET", `/api/v1/tools/${shop.source}.${name}`)).card;
  await shop.act(`${shop.word} for Acme`, "water the fern", "prune_fern");
  await shop.act("water a dry fern", "prune_fern");

  await page.goto("/inbox?tab=phrase");
  const rows = page.getByRole("row", { name: shop.source });
  await page.getByRole("row", { name: shop.word }).getByRole("textbox").fill(shop.word);
  const place = () => rows.first().evaluate((row) => row.getBoundingClientRect().top + scrollY);
  const before = await place();
  await rows.filter({ hasText: "Missed" }).getByRole("checkbox").check();
  expect(await place(), "a tick moves no row").toBe(before);
  await page.getByRole("checkbox", { name: `water the fern for ${shop.source}` }).check();
  await page.getByRole("button", { name: "Review and accept" }).click();
  await page.getByRole("button", { name: "Accept all" }).click();
  await expect(rows).toHaveCount(1);
  expect((await cardOf("prune_fern")).phrases.sort()).toEqual(["water the fern", shop.word]);

  await page.getByRole("tab", { name: "Confused tools" }).click();
  await rows.getByRole("button", { name: "Redirect" }).click();
  await page.getByRole("textbox", { name: "Not for" }).fill("a dry fern");
  await page.getByRole("button", { name: "Add to card" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(rows).toHaveCount(0);
  expect(await cardOf("water_fern")).toEqual({
    notFor: ["a dry fern"],
    useInstead: [`${shop.source}.prune_fern`],
  });

  await page.getByRole("tab", { name: "Proposed phrases" }).click();
  await expect(rows).toHaveCount(1);
  await expectAccessible(page);
  // The second half of a double click, on a row that has moved up under the pointer.
  await rows.getByRole("button", { name: "Accept" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await rows.getByRole("button", { name: "Reject" }).click();
  await expect(rows).toHaveCount(0);
  expect((await cardOf("prune_fern")).phrases).toHaveLength(2);
});

test.describe("a viewer", () => {
  test.use({ operator: "viewer" });

  test("reads the inbox, and is offered no way to change it", async ({ page }) => {
    await page.goto("/inbox?tab=phrase");
    const table = page.getByRole("table", { name: "Proposed phrases" });
    await expect(table.getByRole("link", { name: "reporting.aged_receivables" })).not.toHaveCount(
      0,
    );
    await expect(table.getByRole("checkbox").or(table.getByRole("textbox"))).toHaveCount(0);
    await expect(table.getByRole("button", { name: /Accept|Reject/ })).toHaveCount(0);
  });
});
