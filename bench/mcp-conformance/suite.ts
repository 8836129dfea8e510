import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { installOnDemand } from "../install-on-demand";

export interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

// No release covers 2026-07-28 yet, and the suite needs a newer Node than the project does.
const VERSION = "0.2.0-alpha.12";
const PACKAGES = { "@modelcontextprotocol/conformance": VERSION, node: "22.23.3" };

const modules = installOnDemand(`conformance-${VERSION}`, PACKAGES, { scripts: true });

/** A failed scenario sets the exit code, and its checks say why. */
async function suite(args: string[], onLine: (line: string) => unknown): Promise<void> {
  const program = path.join(modules, "@modelcontextprotocol/conformance/dist/index.js");
  const { stdout } = spawn(path.join(modules, "node/bin/node"), [program, ...args], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  for await (const line of createInterface(stdout)) await onLine(line);
}

/** By name, the revisions that each covers. One that belongs to an extension has none. */
export async function serverScenarios(): Promise<Map<string, string[]>> {
  const scenarios = new Map<string, string[]>();
  await suite(["list", "--server"], (line) => {
    const [, name] = /^ +- (\S+)/.exec(line) ?? [];
    if (name) scenarios.set(name, line.match(/\d{4}-\d\d-\d\d/g) ?? []);
  });
  return scenarios;
}

export async function checksOf(
  args: string[],
  onLine: (line: string) => unknown = () => {},
): Promise<Check[]> {
  const folder = mkdtempSync(path.join(os.tmpdir(), "toolcrib-conformance-"));
  try {
    await suite([...args, "--output-dir", folder], onLine);
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith("checks.json"))
      .flatMap((file) => JSON.parse(readFileSync(path.join(folder, file), "utf8")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
