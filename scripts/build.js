// Builds the named parts, or all of them, unless their inputs are unchanged:
//   node scripts/build.js [prisma] [embedding] [entries] [client] [web]
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import lockfile from "proper-lockfile";

const root = fileURLToPath(new URL("..", import.meta.url));
const webFolder = process.env.TOOLCRIB_DIST_DIR || ".next";

/** Runs a program of node_modules/.bin, showing what it wrote only if it fails. */
async function run(program, args, env = {}) {
  const child = spawn(process.execPath, [path.join(root, "node_modules/.bin", program), ...args], {
    cwd: root,
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = [];
  child.stdout.on("data", (chunk) => output.push(chunk));
  child.stderr.on("data", (chunk) => output.push(chunk));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${program} failed.\n${Buffer.concat(output)}`);
}

const COMMON_INPUTS = [
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "prisma/schema.prisma",
];

// Each stamp sits beside what it vouches for, so deleting one deletes the other.
const PARTS = {
  prisma: {
    notice: "Generating the database client…",
    inputs: ["prisma/schema.prisma", "node_modules/prisma/package.json"],
    stamp: "lib/platform/generated/.stamp",
    // Generating never runs the schema engine, but Prisma downloads it unless one is named.
    make: () => run("prisma", ["generate"], { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath }),
  },
  embedding: {
    inputs: [
      "node_modules/@huggingface/transformers/package.json",
      "node_modules/onnxruntime-node/package.json",
      "scripts/build-embedding.js",
    ],
    stamp: "dist/embedding/.stamp",
    make: async () => (await import("./build-embedding.js")).buildEmbedding(),
  },
  entries: {
    inputs: [...COMMON_INPUTS, "cli", "lib", "examples", "scripts/build-entries.js"],
    stamp: "dist/.stamp",
    make: async () => (await import("./build-entries.js")).buildEntries(),
  },
  client: {
    inputs: [...COMMON_INPUTS, "lib/client", "tsconfig.client.json"],
    stamp: "dist/client/.stamp",
    make: () => run("tsc", ["--project", "tsconfig.client.json"]),
  },
  web: {
    notice: "Building the API and the console, which takes a minute or two…",
    inputs: [...COMMON_INPUTS, "app", "components", "lib", "next.config.ts", "postcss.config.js"],
    stamp: `${webFolder}/.stamp`,
    // Turbopack's output holds symbolic links, which `npm pack` drops.
    make: () => run("next", ["build", "--webpack"], { NODE_ENV: "production" }),
  },
};

function filesOf(input) {
  if (!existsSync(path.join(root, input))) return [];
  if (path.extname(input)) return [input];
  return readdirSync(path.join(root, input), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)))
    .filter((file) => !/\.test\.tsx?$|\/(fixtures|generated)\/|\/\./.test(file));
}

function digestOf(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesOf).sort()) {
    hash.update(`\0${file}\0`).update(readFileSync(path.join(root, file)));
  }
  return hash.digest("hex");
}

async function buildPart({ notice, inputs, stamp, make }) {
  const stampFile = path.join(root, stamp);
  const isBuilt = (digest) => existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest;
  if (isBuilt(digestOf(inputs))) return;
  if (notice) console.error(notice);
  // Instances that start side by side build once: the others wait here and find it done.
  const locks = path.join(root, "node_modules/.cache/toolcrib");
  mkdirSync(locks, { recursive: true });
  const release = await lockfile.lock(path.join(locks, encodeURIComponent(stamp)), {
    realpath: false,
    stale: 20_000,
    update: 2000,
    retries: { forever: true, minTimeout: 100, maxTimeout: 500 },
  });
  try {
    const digest = digestOf(inputs);
    if (isBuilt(digest)) return;
    rmSync(stampFile, { force: true });
    await make();
    writeFileSync(stampFile, digest);
  } finally {
    await release();
  }
}

export async function build(names = Object.keys(PARTS)) {
  for (const name of new Set(["prisma", "embedding", ...names])) await buildPart(PARTS[name]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const names = process.argv.slice(2);
  await build(names.length > 0 ? names : undefined).catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
