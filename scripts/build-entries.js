// Bundles each `<name>.entry.ts`, the code that runs outside Next, to `dist/<name>.js`.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

// What an installed package can import. Any other package, such as one that only the demo uses, is
// bundled.
const { dependencies } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));

const isChunk = (output) => path.basename(path.dirname(output.path)) === "chunks";

async function buildEntry(file) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: { [path.basename(file, ".entry.ts")]: file },
    outdir: "dist",
    // Node needs them to import a package's JSON, and has them since before the oldest we support.
    supported: { "import-attributes": true },
    bundle: true,
    // What is behind an `import()` loads only when needed, which keeps commands quick.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: Object.keys(dependencies),
    platform: "node",
    format: "esm",
    target: "node20",
    write: false,
  });
  // Chunks first, each renamed into place, because another instance may be starting from them.
  for (const output of outputFiles.sort((a, b) => isChunk(b) - isChunk(a))) {
    const partial = `${output.path}.${process.pid}`;
    writeFileSync(partial, output.contents);
    renameSync(partial, output.path);
  }
}

export async function buildEntries() {
  mkdirSync(path.join(root, "dist", "chunks"), { recursive: true });
  const files = ["cli", "lib"].flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true })
      .filter((file) => file.endsWith(".entry.ts"))
      .map((file) => path.join(root, folder, file)),
  );
  const failed = (await Promise.allSettled(files.map(buildEntry))).find((one) => one.reason);
  if (failed) throw failed.reason;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildEntries();
