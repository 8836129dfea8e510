import { defineConfig } from "@playwright/test";
import which from "which";

// The shell has no window to draw, which takes a third off each test.
const chromium = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find((found) => found !== null);

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./test/start-demo.ts",
  // The tests share one demo and change it.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: {
    // Workers read this file again, after the set-up has started the demo.
    baseURL: process.env.E2E_URL,
    viewport: { width: 1440, height: 900 },
    // A trace would be recorded for every test, to be kept for none. Ask for one with `--trace on`.
    screenshot: "only-on-failure",
    // Cookies, storage and routes are cleared between tests, which is cheaper than a new window.
    reuseContext: true,
    launchOptions: { executablePath: chromium },
  },
});
