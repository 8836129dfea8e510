// Makes the virtual environment of the guides' Python programs, once, and prints its interpreter:
//   node scripts/python-env.js
// It imports no package, so that CI can run it while `npm ci` is still installing them.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const run = promisify(execFile);
const REQUIREMENTS = fileURLToPath(new URL("../examples/agents/requirements.txt", import.meta.url));

/** As `cacheFolder` in lib/platform/embedded/install.ts. */
function cacheFolder(name) {
  const personal = process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache");
  const base = path.join(process.getuid?.() === 0 ? "/var/cache" : personal, "toolcrib");
  return path.resolve(process.env.TOOLCRIB_CACHE_DIR || base, name);
}

/** An environment links to the interpreter that made it, and is of no use with another. */
async function identifyPython() {
  const code =
    "import sys, ensurepip; assert sys.version_info >= (3, 11); print(sys.executable, sys.version)";
  const { stdout } = await run("python3", ["-c", code]).catch((cause) => {
    throw new Error("The tests need python3, 3.11 or later, with its venv module.", { cause });
  });
  return stdout;
}

/** Only a whole environment gets the folder's name, so an interrupted install is never taken for one. */
async function install(folder) {
  const draft = `${folder}.${process.pid}`;
  mkdirSync(path.dirname(folder), { recursive: true });
  try {
    await run("python3", ["-m", "venv", "--clear", draft]);
    // Compiling every module would double the time, and few of them are ever imported.
    const pip = ["-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"];
    await run(path.join(draft, "bin/python"), [...pip, "-r", REQUIREMENTS]);
    renameSync(draft, folder);
  } catch (error) {
    // Another process may have been first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

const key = createHash("sha256")
  .update(await identifyPython())
  .update(readFileSync(REQUIREMENTS));
const folder = cacheFolder(`python-${key.digest("hex").slice(0, 16)}`);
if (!existsSync(folder)) await install(folder);
console.log(path.join(folder, "bin/python"));
