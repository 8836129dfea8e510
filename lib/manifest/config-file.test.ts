import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createMigratedDatabase } from "@/test/support/database";
import { startTestNode, type TestNode } from "@/test/support/test-node";

let folder: string;
let database: Awaited<ReturnType<typeof createMigratedDatabase>>;
let node: TestNode | undefined;

const operation = (operationId: string) => ({ post: { operationId, responses: {} } });
const SPEC = { openapi: "3.1.0", paths: { "/a": operation("refund"), "/b": operation("void") } };
const SOURCES = `sources:
  billing:
    type: openapi
    specFile: spec.json
    baseUrl: http://127.0.0.1:9
    access: { everyone: true }
`;

beforeEach(async () => {
  folder = mkdtempSync(path.join(tmpdir(), "toolcrib-config-"));
  writeFileSync(path.join(folder, "spec.json"), JSON.stringify(SPEC));
  database = await createMigratedDatabase();
});

afterEach(async () => {
  await node?.stop();
  node = undefined;
  await database.drop();
  rmSync(folder, { recursive: true });
});

async function startWith(text: string | undefined) {
  await node?.stop();
  node = undefined;
  const file = path.join(folder, "toolcrib.yaml");
  if (text) writeFileSync(file, text);
  node = await startTestNode({ DATABASE_URL: database.url, TOOLCRIB_CONFIG: text && file });
  return node.admin;
}

const toolIds = async () =>
  (await node?.admin.ok("GET", "tools"))?.items.map((tool: { id: string }) => tool.id);

test("a tool is under the file's settings from its first version on", async () => {
  writeFileSync(path.join(folder, "spec.json"), "not a spec yet");
  const admin = await startWith(`${SOURCES}tools:
  billing.refund: { approval: true }
  billing.void: { access: { roles: [admin] } }
`);
  expect(await admin.ok("GET", "tools?removed=true")).toMatchObject({ items: [], total: 0 });
  expect((await admin.startRun()).eligibleCount).toBe(0);

  writeFileSync(path.join(folder, "spec.json"), JSON.stringify(SPEC));
  await admin.sync("billing");
  const run = await admin.startRun();
  expect(run.eligibleCount).toBe(1);
  expect((await run.call("billing.refund")).body.status).toBe("approval_required");
});

test("an overlay that does not fit withdraws its tool, and the server still starts", async () => {
  await (await startWith(SOURCES)).sync("billing");
  const admin = await startWith(
    `${SOURCES}tools:\n  billing.refund: { overlay: { hidden: [/x] } }`,
  );
  expect(await admin.ok("GET", "tools/billing.refund")).toMatchObject({
    activeVersion: null,
    overlayMisfit: expect.stringContaining("/x"),
  });
  expect((await (await startWith(SOURCES)).startRun()).eligibleCount).toBe(2);
});

test("a console edit lasts until that setting changes in the file", async () => {
  const withTool = (entry: string) => `${SOURCES}tools:\n  billing.refund: ${entry}\n`;
  let admin = await startWith(withTool("{ card: { job: One }, approval: true }"));
  await admin.patchTool("billing.refund", { card: { job: "Edited" } });

  admin = await startWith(withTool("{ card: { job: One } }"));
  const kept = { card: { job: "Edited" }, approval: false };
  expect(await admin.patchTool("billing.refund", {})).toMatchObject(kept);

  admin = await startWith(withTool("{ card: { job: Two } }"));
  expect((await admin.patchTool("billing.refund", {})).card).toEqual({ job: "Two" });
});

test("what is dropped from the file goes, but a start without a file removes nothing", async () => {
  await startWith(`${SOURCES}agents:\n  clerk: { tools: [billing.refund] }\n`);
  await expect.poll(toolIds, { timeout: 20_000 }).toHaveLength(2);

  let admin = await startWith(undefined);
  expect(await toolIds()).toHaveLength(2);
  expect((await admin.ok("GET", "agents")).items).toHaveLength(1);

  admin = await startWith("sources: {}");
  expect(await toolIds()).toEqual([]);
  expect((await admin.ok("GET", "agents")).items).toEqual([]);
});

test("each module of a functions folder is a source of its own", async () => {
  mkdirSync(path.join(folder, "tools"));
  const source = "/** Adds up sales. */\nexport function total() { return 7; }";
  writeFileSync(path.join(folder, "tools", "reporting.ts"), source);
  await startWith("functions: { path: ./tools, access: { everyone: true } }");
  await expect.poll(toolIds, { timeout: 30_000 }).toEqual(["reporting.total"]);
});

test("a mistake stops the start and applies nothing", async () => {
  await expect(startWith(`${SOURCES}tools:\n  biling.refund: { approval: true }`)).rejects.toThrow(
    'toolcrib.yaml:8: biling.refund matches no tool. There is no source named biling. Did you mean "billing"?',
  );
  const admin = await startWith(undefined);
  expect((await admin.ok("GET", "sources")).items).toEqual([]);
});

test("a misspelt tool, which start-up cannot see, is logged with its line after the sync", async () => {
  await startWith(`${SOURCES}tools:\n  billing.refnd: { approval: true }`);
  await expect
    .poll(() => node?.logs.join(), { timeout: 20_000 })
    .toMatch(/toolcrib.yaml:8: billing.refnd matches no tool. Did you mean .*billing.refund/);
});

test("apply neither changes the file's sources nor prunes what the file states", async () => {
  const admin = await startWith(
    `${SOURCES}tools:\n  billing.refund: { approval: true }\nagents:\n  clerk: {}`,
  );
  expect((await admin.ok("POST", "config/apply", { prune: true })).changes).toEqual([]);
  const edit = await admin.send("POST", "config/apply", { sources: { billing: { access: null } } });
  expect(edit.body.error.message).toContain("declared in the server's own config file");
});
