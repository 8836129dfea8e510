import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { runCommand } from "@/test/support/command";
import { startDraftingModel } from "@/test/support/drafting-model";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { idsOf } from "@/test/support/shop-tools";
import { ADMIN_KEY, startTestNode } from "@/test/support/test-node";
import { exitCodeOf } from "../../exit";
import { addDraft } from "./draft";

const TOOLS = ["find_van", "wash_van", "scrap_van"].map((name) => ({ name, description: name }));
const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-draft-"));
let model;
let node;
let backend;

beforeAll(async () => {
  [model, backend] = await Promise.all([startDraftingModel(), startMcpBackend(TOOLS)]);
  node = await startTestNode(model.env);
  vi.stubEnv("TOOLCRIB_URL", node.url).stubEnv("TOOLCRIB_ADMIN_KEY", ADMIN_KEY);
  for (const name of ["fleet", "depot"]) {
    await node.admin.addSource(name, { type: "mcp", url: backend.url });
  }
});
afterAll(async () => {
  await node.stop();
  await Promise.all([model.close(), backend.close()]);
  rmSync(folder, { recursive: true });
});

/** Runs a command in this process, one at a time, since starting another takes half a second. */
async function draft(...args) {
  const result = { code: 0, stdout: "", stderr: "" };
  const spies = [
    vi.spyOn(console, "log").mockImplementation((line) => (result.stdout += `${line}\n`)),
    vi.spyOn(console, "error").mockImplementation((line) => (result.stderr += `${line}\n`)),
  ];
  const program = new Command().exitOverride();
  addDraft(program);
  await program.parseAsync(["draft", ...args], { from: "user" }).catch((error) => {
    result.stderr += error.message;
    process.exitCode = exitCodeOf(error);
  });
  for (const spy of spies) spy.mockRestore();
  [result.code, process.exitCode] = [Number(process.exitCode ?? 0), undefined];
  return result;
}

test("the model is asked only after a yes, and a resumed job tries what failed", async () => {
  const unconfirmed = await runCommand(node, ["draft", "start", "fleet", "--prices", "1000,1000"]);
  expect(unconfirmed.stderr).toMatch(/3 tools, by scripted: about 3 requests.*costing.*\n.*--yes/);
  expect([unconfirmed.code, model.asked]).toEqual([2, []]);

  model.answer = ({ name }) => (name === "wash_van" ? "" : undefined);
  const started = await draft("start", "fleet", "--yes");
  expect(started.stdout).toMatch(/done. 2 of 3 drafted, 1 failed.\n {4}fleet.wash_van: /);
  expect([started.code, started.stderr]).toEqual([1, expect.stringContaining("resume fleet")]);

  model.answer = () => undefined;
  const resumed = await draft("resume", "fleet", "--json");
  expect([resumed.code, JSON.parse(resumed.stdout).drafted]).toEqual([0, 3]);
});

test("a dataset's job goes on without the command, until it is cancelled", async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  model.answer = () => held;
  const user = ["--tenant", "acme", "--user", "u1"];
  const started = await draft("start", "fleet", "--dataset", ...user, "--yes", "--no-wait");
  expect(started.stdout).toContain("Dataset fleet-starter, by scripted: running");
  expect((await draft("cancel", "fleet", "--dataset")).stdout).toContain("cancelled");
  release();
});

test("an exported file is filled in, imported, replayed, accepted and withdrawn", async () => {
  const file = path.join(folder, "tools.txt");
  await draft("export", "depot", "--out", file);
  const filled = readFileSync(file, "utf8").replace("wash_van |", "wash_van | hose the lorry down");
  writeFileSync(file, `\ufeff${filled.replaceAll("\n", "\r\n")}`, "utf16le");
  const again = await draft("export", "depot", "--out", file);
  const imported = await draft("import", "depot", file, "--model", "a chat");
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining("may hold answers")]);
  expect(imported.stdout).toMatch(/1 draft imported, 2 skipped\n.*find_van: It is not filled in/);

  const run = await node.admin.startRun();
  const found = async () => idsOf(await run.search("hose the lorry down"));
  expect(await found()).toEqual([]);
  await run.trace();
  const listed = await draft("list", "depot");
  const replayed = await draft("replay", "depot");
  const unchosen = await draft("accept", "depot");
  const mistyped = await draft("accept", "depot", "wash_vam");
  expect(listed.stdout).toBe(
    "depot.wash_van  proposed  written by a chat\n    hose the lorry down\n",
  );
  expect(replayed.stdout).toMatch(/today: +no relevant tool\n +accepted: +depot.wash_van/);
  expect([unchosen.code, mistyped.code]).toEqual([2, 2]);

  expect((await draft("accept", "depot", "wash_van")).stdout).toBe("Accepted 1 draft.\n");
  expect(await found()).toEqual(["depot.wash_van"]);
  expect((await draft("export", "depot", "--accepted")).stdout).toMatch(
    /\n# Written by a chat\nwash_van \| hose the lorry down\n$/,
  );
  expect((await draft("withdraw", "depot", "--all")).stdout).toBe("Withdrew 1 draft.\n");
  expect(await found()).toEqual([]);
});

test("a workbook is refused with what to do", async () => {
  const file = path.join(folder, "answers.xlsx");
  writeFileSync(file, "PK");
  const { code, stderr } = await draft("import", "depot", file);
  expect([code, stderr]).toEqual([2, expect.stringContaining("save the sheet as CSV")]);
});
