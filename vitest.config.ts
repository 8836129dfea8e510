import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

export default defineConfig({
  resolve: { alias: { "@": here("."), "./password-cost": here("test/support/password-cost.ts") } },
  test: {
    include: ["{app,lib,cli,components,examples,bench,test}/**/*.test.ts"],
    globalSetup: "test/global-setup.ts",
    // It imports `next/server` without an extension, which only a bundler resolves.
    server: { deps: { inline: ["next-auth"] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
