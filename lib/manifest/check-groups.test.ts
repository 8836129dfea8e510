import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { planText } from "@/cli/text/plan-text";
import { createMigratedDatabase } from "@/test/support/database";
import { startTestNode } from "@/test/support/test-node";
import { readFiles } from "./read/read-files";

const SINGLE_SIGN_ON = { TOOLCRIB_OIDC_ISSUER: "http://127.0.0.1:1", TOOLCRIB_OIDC_CLIENT_ID: "x" };
let folder;
let database;
let node;

function fileOf(text) {
  const file = path.join(folder, "toolcrib.yaml");
  writeFileSync(file, text);
  return file;
}

async function startWith(text) {
  await node?.stop();
  node = undefined;
  const env = { DATABASE_URL: database.url, TOOLCRIB_CONFIG: fileOf(text) };
  node = await startTestNode({ ...env, ...SINGLE_SIGN_ON });
}

const read = (text) => readFiles([fileOf(text)], { env: {} });
const apply = (text, more = {}) =>
  node.admin.ok("POST", "config/apply", { ...read(text).manifest, ...more });
const names = async () => (await node.admin.ok("GET", "groups")).items.map(({ name }) => name);

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), "toolcrib-groups-"));
  database = await createMigratedDatabase();
  await startWith("groups:\n  root: { role: admin }");
});
afterAll(async () => {
  await node?.stop();
  await database.drop();
  rmSync(folder, { recursive: true });
});

test("groups are planned, applied, exported and pruned, but not the server's own", async () => {
  const text = "groups:\n  /eng/pay ments: { role: owner, sources: [crm, billing] }";
  const plan = await apply(text, { dryRun: true });
  expect(planText(plan)).toContain("+ group /eng/pay ments");
  expect(plan.warnings[0].message).toContain("There is no source crm");
  expect(await names()).toEqual(["root"]);

  await apply(text);
  expect((await apply(text)).changes).toEqual([]);
  const exported = JSON.stringify(await node.admin.ok("GET", "config"));
  expect(await apply(exported, { prune: true })).toMatchObject({ changes: [] });
  const { warnings } = await apply("agents: {}", { prune: true });
  expect(warnings[0].message).toContain("these groups stay: /eng/pay ments.");
  await apply("groups: {}", { prune: true });
  expect(await names()).toEqual(["root"]);
});

test("a name that YAML could take for a number is kept as it is written", () => {
  const written = ["00123", "1e3", "12345678901234567890"];
  const text = written.map((name) => `  ${name}: { role: viewer }`).join("\n");
  expect(Object.keys(read(`groups:\n${text}`).manifest.groups)).toEqual(written);
});

test.each([
  ["role: owner", "sources"],
  ["role: owner\n    sources: []", "sources"],
  ["role: admin\n    sources: [crm]", "sources"],
  ["role: Admin", "role"],
])("the mapping %j is refused, naming %s", (grant, field) => {
  const { mistakes } = read(`groups:\n  team:\n    ${grant}`);
  expect(mistakes).toMatchObject([{ message: expect.stringContaining(field) }]);
});

test("no file locks out the last admin, and their group can be swapped in one step", async () => {
  const { db } = node.ctx;
  await db.operator.deleteMany();
  await db.operator.create({
    data: { id: "op", email: "a@example.com", groups: ["root", "next"] },
  });
  const groups = { root: { role: "viewer" } };
  const { body } = await node.admin.send("POST", "config/apply", { groups, dryRun: true });
  expect(body.error.message).toContain("would leave no admin");
  await expect(startWith("agents: {}")).rejects.toThrow("would leave no admin");
  await startWith("groups:\n  next: { role: admin }");
  expect(await names()).toEqual(["next"]);
});
