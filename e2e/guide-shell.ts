import { type ChildProcess, execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { type ScriptedModel, type Step, startScriptedModel } from "../test/support/scripted-model";
import { ADMIN, test as base, unique } from "./fixtures";

export const TSX = [process.execPath, "--import", "tsx"];

type Env = Record<string, string | undefined>;

/** The Python frameworks would report to their makers, or ask them for newer versions. */
const NO_TELEMETRY = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  PYDANTIC_AI_NO_BANNER: "1",
  PYDANTIC_AI_NO_VERSION_CHECK: "1",
  FASTMCP_CHECK_FOR_UPDATES: "off",
  FASTMCP_TELEMETRY_MODE: "off",
};

/** The first block of code under a heading of a guide, or of the README. */
export function snippet(guide: string, heading: string) {
  const page = readFileSync(guide === "README" ? "README.md" : `docs/guides/${guide}.md`, "utf8");
  const code = new RegExp(`^#+ ${heading}\n.*?^\`\`\`\\w+\n(.*?)^\`\`\`$`, "ms").exec(page)?.[1];
  if (!code) throw new Error(`${guide}.md has no code under "${heading}".`);
  return code;
}

interface Shell {
  /** Gives what the command printed. */
  run(command: string[], options?: { env?: Env; input?: string }): Promise<string>;
  /** Starts a server that prints its port, and gives its address. */
  serve(command: string[], env?: Env): Promise<string>;
  /** Saves a TypeScript program, and gives the command that runs it. */
  tsx(code: string): string[];
  /** The variables that put a scripted model in place of a provider's. */
  model(steps: Step[]): Promise<{ env: Env; requests: ScriptedModel["requests"] }>;
}

/** `shell` is set up as the guides say, and `python` has the packages that they name. */
export const test = base.extend<{ shell: Shell }, { python: string }>({
  python: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const { stdout } = await promisify(execFile)(process.execPath, ["scripts/python-env.js"]);
      await use(stdout.trim());
    },
    { scope: "worker", timeout: 600_000 },
  ],

  async shell({ api, baseURL }, use) {
    const key = await api("POST", "/api/v1/keys", { kind: "service", name: unique("guide") });
    const shared = {
      ...process.env,
      ...NO_TELEMETRY,
      ...{ TOOLCRIB_URL: baseURL, TOOLCRIB_KEY: key.key, TOOLCRIB_ADMIN_KEY: ADMIN.key },
      // The environment is installed without bytecode, so let the first import keep it.
      PYTHONDONTWRITEBYTECODE: undefined,
    };
    // In the checkout, where `toolcrib/client` and the SDKs resolve.
    mkdirSync("test-results", { recursive: true });
    const folder = mkdtempSync(path.resolve("test-results", "guide-"));
    const models: ScriptedModel[] = [];
    const children: ChildProcess[] = [];

    await use({
      async run([program, ...args], { env, input } = {}) {
        const running = promisify(execFile)(program, args, { env: { ...shared, ...env } });
        children.push(running.child);
        if (input) running.child.stdin?.write(input);
        // A program that has asked its question would wait for more.
        running.child.stdout?.once("data", () => running.child.stdin?.end());
        return (await running).stdout;
      },
      async serve([program, ...args], env) {
        const child = spawn(program, args, {
          env: { ...shared, ...env },
          stdio: ["ignore", "pipe", "inherit"],
        });
        children.push(child);
        for await (const port of createInterface(child.stdout)) return `http://127.0.0.1:${port}`;
        throw new Error("The server ended without printing its port.");
      },
      tsx(code) {
        const file = path.join(folder, `${unique("program")}.ts`);
        writeFileSync(file, code);
        return [...TSX, file];
      },
      async model(steps) {
        const model = await startScriptedModel(steps);
        models.push(model);
        const env = {
          MODEL: "scripted",
          ...{ OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "none" },
          ...{ ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "none" },
        };
        return { env, requests: model.requests };
      },
    });

    for (const child of children) child.kill();
    await Promise.all(models.map((model) => model.close()));
    rmSync(folder, { recursive: true });
    await api("DELETE", `/api/v1/keys/${key.id}`);
  },
});
