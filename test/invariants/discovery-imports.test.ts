import { readdirSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** Every file of ours that the files under `folder` load, directly or through others. */
async function loadedBy(folder: string) {
  const entryPoints = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .map((file) => `${folder}/${file}`);
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    metafile: true,
    write: false,
    outdir: "unused",
  });
  return Object.keys(metafile.inputs);
}

const nearCredentials = (files: string[]) =>
  files.filter((file) => /^lib\/(sources|execution)\//.test(file));

// This is about the code, and not the process: a discovery node loads the whole server. What keeps
// credentials from that node is that it has no key to them (lib/platform/keyring.test.ts).
test("7: lib/discovery imports nothing of lib/sources or lib/execution, even indirectly", async () => {
  const loaded = await loadedBy("lib/discovery");
  expect(loaded).toContain("lib/runs/allowed-now.ts");
  expect(nearCredentials(loaded)).toEqual([]);
  expect(nearCredentials(await loadedBy("lib/execution"))).toContain("lib/sources/backends.ts");
});
