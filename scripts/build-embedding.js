// Copies what runs a local embedding model on a CPU to `dist/embedding`, so that the package holds it.
// As a dependency, onnxruntime-node would download GPU libraries while it installs, and npm drops it
// where that is blocked. Its WebAssembly build has no such script, but is slower and gives other vectors.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = path.join(root, "dist", "embedding");

/** Where each file goes in the folder, by its place in the checkout. */
const PLACED = {
  "node_modules/@huggingface/transformers/dist/transformers.node.mjs": "transformers.js",
  "node_modules/@huggingface/transformers/LICENSE": "LICENSE",
  "scripts/embedding-runtime/NOTICE": "NOTICE",
};

/** These keep their place, which is where the others look for them. */
const KEPT = [
  "node_modules/onnxruntime-common/package.json",
  "node_modules/onnxruntime-common/dist",
  "node_modules/onnxruntime-node/package.json",
  "node_modules/onnxruntime-node/dist",
  "node_modules/onnxruntime-node/bin",
];

/** Types, source maps, Windows, and a second copy of the macOS library under its full version. */
const UNUSED = /\.d\.ts$|\.map$|\/win32$|\.\d+\.\d+\.\d+\.dylib$/;

export function buildEmbedding() {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const copies = [...Object.entries(PLACED), ...KEPT.map((file) => [file, file])];
  if (!copies.every(([from]) => existsSync(path.join(root, from)))) {
    console.error(
      "The embedding runtime is not installed, so this build cannot run a local model.",
    );
    return;
  }
  const filter = (file) => !UNUSED.test(file);
  for (const [from, to] of copies) {
    cpSync(path.join(root, from), path.join(folder, to), { recursive: true, filter });
  }
  // The library insists on importing sharp, which only its image models use.
  const sharp = path.join(folder, "node_modules", "sharp");
  mkdirSync(sharp);
  writeFileSync(path.join(sharp, "index.js"), "module.exports = {};\n");
}
