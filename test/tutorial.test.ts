// Runs docs/tutorial.md as its reader would, in a folder of links to the checkout.
// An `sh` block must succeed; one marked `sh fails` must end in a command that does not; one marked
// `sh server` has a terminal to itself. A `text` block lists lines that the block before it prints, in
// that order, with "…" for any text.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { BUILD_LIMIT_MS, newDataDir, withoutOurSettings } from "./support/real-node";

const BLOCK = /^```sh ?(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)\n```)?/gms;
const READERS_OWN = /^(\.toolcrib|\.env|tutorial$)/;

const page = readFileSync("docs/tutorial.md", "utf8");
const steps = [...page.matchAll(BLOCK)].map(([, kind, commands, shown]) => ({
  kind,
  commands,
  shown: shown?.split("\n") ?? [],
}));

const folder = newDataDir();
const terminals = [];

function openTerminal() {
  const env = { ...withoutOurSettings(), PORT: "0" };
  const shell = spawn("bash", { cwd: folder, env, detached: true });
  const terminal = { shell, closed: once(shell, "close"), screen: "" };
  shell.stdout.setEncoding("utf8").on("data", (text) => {
    terminal.screen += text;
  });
  shell.stdin.write(`exec 2>&1; trap 'echo "[failed]"' ERR\n`);
  terminals.push(terminal);
  return terminal;
}

/** Types the commands, and waits until they have ended or the terminal shows `ready`. */
async function type(terminal, commands: string, ready?: string) {
  terminal.screen = "";
  terminal.shell.stdin.write(`{\n${commands}} </dev/null; echo "[ended]"\n`);
  const isOver = () =>
    terminal.screen.endsWith("[ended]\n") || (ready && showing([ready]).test(terminal.screen));
  await vi.waitUntil(isOver, { timeout: BUILD_LIMIT_MS });
  return terminal.screen;
}

function showing(lines: string[]) {
  const patterns = lines.map((line) =>
    line
      .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
      .replace(/ *… */g, ".*")
      .replace(/ +/g, " +"),
  );
  return new RegExp(`^${patterns.join("$[^]*^")}$`, "m");
}

afterAll(async () => {
  for (const { shell } of terminals) process.kill(-shell.pid, "SIGTERM");
  await Promise.all(terminals.map(({ closed }) => closed));
  rmSync(folder, { recursive: true });
});

test("no block of the tutorial is left unchecked", () => {
  expect(page.replace(BLOCK, "").match(/^ *```.*\n.*/gm)).toBeNull();
});

test("the tutorial's commands do what it says", { timeout: 2 * BUILD_LIMIT_MS }, async () => {
  // Under root, Postgres runs as another account.
  chmodSync(folder, 0o755);
  for (const name of readdirSync(".").filter((one) => !READERS_OWN.test(one))) {
    symlinkSync(path.resolve(name), path.join(folder, name));
  }
  const third = openTerminal();
  let screen = "";
  for (const { kind, commands, shown } of steps) {
    screen =
      kind === "server"
        ? await type(openTerminal(), commands, shown.at(-1))
        : await type(third, commands);
    const seen = `$ ${commands}${screen}`;
    expect(screen.match(/\[failed]\n(\[ended]\n)?/)?.[0], seen).toBe(
      kind === "fails" ? "[failed]\n[ended]\n" : undefined,
    );
    if (shown.length > 0) expect(screen, seen).toMatch(showing(shown));
  }
  expect(screen).toContain("The gate passed");
});
