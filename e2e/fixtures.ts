import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { ADMIN as DEMO_ADMIN } from "../test/support/real-node";

export { expect };

/** The variables give the credentials of a demo at E2E_URL that was started with others. */
export const ADMIN = {
  key: process.env.E2E_ADMIN_KEY ?? DEMO_ADMIN.key,
  email: process.env.E2E_ADMIN_EMAIL ?? DEMO_ADMIN.email,
  password: process.env.E2E_ADMIN_PASSWORD ?? DEMO_ADMIN.password,
};

export interface Login {
  email: string;
  password: string;
}

/** A name that no other test, and no earlier run against the same server, has used. */
export function unique(prefix: string) {
  return `${prefix}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Signs the page's browser in without the form. */
export async function signIn(page: Page, { email, password }: Login) {
  const { csrfToken } = await (await page.request.get("/api/auth/csrf")).json();
  const answer = await page.request.post("/api/auth/callback/credentials", {
    form: { csrfToken, email, password },
    maxRedirects: 0,
  });
  expect(answer.headers().location).not.toContain("error=");
}

const PHONE = { width: 375, height: 740 };
/** The only rules whose verdict a theme can change, and most of the cost of a scan. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const COLOUR = { runOnly: COLOUR_RULES };
const ALL_BUT_COLOUR = {
  rules: Object.fromEntries(COLOUR_RULES.map((id) => [id, { enabled: false }])),
};

/** Scans the page, or only the elements that `within` matches. */
async function expectNoViolations(
  page: Page,
  look: string,
  options: axe.RunOptions,
  within = "html",
) {
  const violations = await page.evaluate(
    async ([options, within]) => {
      if (!document.querySelector(within)) return [];
      // A toast that is fading has, for that moment, less contrast than it is drawn with.
      const context = { include: within, exclude: "[data-sonner-toaster]" };
      const results = await window.axe.run(context, { ...options, resultTypes: ["violations"] });
      return results.violations;
    },
    [options, within] as const,
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(serious, look).toEqual([]);
}

async function show(page: Page, colorScheme: "light" | "dark", size: typeof PHONE) {
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme });
  await expect(page.locator("html")).toContainClass(colorScheme);
  const pageWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
  await expect
    .poll(pageWidth, `${colorScheme} at ${size.width}px does not scroll sideways`)
    .toBeLessThanOrEqual(size.width);
}

/**
 * Waits for the page to load and scans it in full once. In dark and at the width of a phone, it checks
 * again only what those can change.
 */
export async function expectAccessible(page: Page) {
  await expect(page.locator("h1")).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const desktop = page.viewportSize() ?? { width: 1440, height: 900 };

  await show(page, "dark", desktop);
  await expectNoViolations(page, "dark", COLOUR);
  const onDesktop = await page.evaluateHandle(
    () => new Set([...document.querySelectorAll("*")].filter((one) => one.checkVisibility())),
  );

  await show(page, "light", PHONE);
  await expectNoViolations(page, "on a phone", ALL_BUT_COLOUR);
  await onDesktop.evaluate((seen) => {
    for (const one of document.querySelectorAll("*")) {
      one.toggleAttribute("data-phone-only", one.checkVisibility() && !seen.has(one));
    }
  });
  await expectNoViolations(page, "only on a phone", COLOUR, "[data-phone-only]");

  await show(page, "light", desktop);
  await expectNoViolations(page, "light", {});
}

interface Fixtures {
  /** Who `page` is signed in as. Choose with `test.use({ operator: "viewer" })`. */
  operator: "admin" | "viewer" | "nobody";
  /** Sends a request that must succeed, by default with the admin key, and returns the reply. */
  api: (method: string, path: string, body?: unknown, key?: string) => ReturnType<Response["json"]>;
  addOperator: (role: "admin" | "viewer") => Promise<Login & { id: string }>;
}

let adminCookies: Awaited<ReturnType<ReturnType<Page["context"]>["cookies"]>> | undefined;

export const test = base.extend<Fixtures>({
  operator: ["admin", { option: true }],

  api: ({ request }, use) =>
    use(async (method, path, data, key = ADMIN.key) => {
      const headers = { authorization: `Bearer ${key}` };
      const answer = await request.fetch(path, { method, data, headers });
      expect(answer.ok(), `${method} ${path}: ${await answer.text()}`).toBe(true);
      return answer.json();
    }),

  addOperator: ({ api }, use) =>
    use(async (role) => {
      const login = { email: `${unique(role)}@example.com`, password: unique("password") };
      return { ...login, id: (await api("POST", "/api/v1/operators", { ...login, role })).id };
    }),

  async page({ page, operator, addOperator }, use) {
    if (operator === "viewer") await signIn(page, await addOperator("viewer"));
    if (operator === "admin") {
      // A password check is slow on purpose, so the admin's session is made once.
      if (adminCookies) await page.context().addCookies(adminCookies);
      else await signIn(page, ADMIN);
      adminCookies ??= await page.context().cookies();
    }
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    await use(page);
    expect(faults, "script errors, or loads from outside").toEqual([]);
  },
});
