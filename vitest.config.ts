import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const FOLDERS = ["app", "lib", "cli", "components", "examples", "bench", "test"];

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

const alias = { "@": here("."), "./password-cost": here("test/support/password-cost.ts") };

const mocking = FOLDERS.flatMap((folder) =>
  readdirSync(here(folder), { recursive: true, encoding: "utf8" })
    .map((file) => `${folder}/${file}`)
    .filter((file) => file.endsWith(".test.ts"))
    .filter((file) => /\bvi\.(mock|doMock)\(/.test(readFileSync(here(file), "utf8"))),
);

function project(own: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  return {
    resolve: { alias },
    test: {
      setupFiles: "test/between-files.ts",
      // It imports `next/server` without an extension, which only a bundler resolves.
      server: { deps: { inline: ["next-auth"] } },
      testTimeout: 120_000,
      hookTimeout: 120_000,
      ...own,
    },
  };
}

export default defineConfig({
  resolve: { alias },
  test: {
    globalSetup: "test/global-setup.ts",
    // One more than the cores, since a worker often waits for a server.
    maxWorkers: Math.min(availableParallelism() + 1, 5),
    // Loading the product again for each file would take a third of the run, so files share a
    // process, except those that replace a module.
    projects: [
      project({
        name: "shared",
        include: [`{${FOLDERS.join()}}/**/*.test.ts`],
        exclude: mocking,
        isolate: false,
      }),
      project({ name: "alone", include: mocking }),
    ],
  },
});
