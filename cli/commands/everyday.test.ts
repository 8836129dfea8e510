import { afterAll, beforeAll, expect, test } from "vitest";
import { runCommand } from "@/test/support/command";
import { type McpBackend, startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode, type TestNode } from "@/test/support/test-node";

const ESCAPES = "\u001b]0;title\u0007\u009b2J\r\u202e";
const STEERING = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
const USER = ["--tenant", "acme", "--user", "u1", "--roles", "clerk, driver"];
const TOOLS = [
  { name: "find_van", description: `Find a van ${ESCAPES}`, handler: () => `Van 7 ${ESCAPES}` },
  { name: "stock", handler: () => JSON.stringify(Array.from({ length: 200 }, (_, n) => ({ n }))) },
  { name: "scrap_van", description: "Scrap a vehicle" },
  { name: "wash", handler: () => ({ isError: true, content: [{ type: "text", text: "Dry" }] }) },
];
let node: TestNode;
let fleet: McpBackend;

beforeAll(async () => {
  [node, fleet] = await Promise.all([startTestNode(), startMcpBackend(TOOLS)]);
  await node.admin.addSource("fleet", {
    type: "mcp",
    url: fleet.url,
    access: { roles: ["driver"] },
  });
  await node.admin.patchTool("fleet.scrap_van", { approval: true });
});
afterAll(async () => {
  await node.stop();
  await fleet.close();
});

const run = (...args) => runCommand(node, args);

test("search, call and trace follow one run, and a source's text cannot steer the terminal", async () => {
  const found = await run("search", "find", "a", "van", ...USER);
  expect(found.stdout).toMatch(/^fleet.find_van {2}v1 {2}write\n {4}Find a van \\u001b/);
  const runId = /run_\w+/.exec(found.stderr)?.[0];

  const called = await run("call", "fleet.find_van", '{"near": "Bern"}', "--run", runId, "--json");
  expect(JSON.parse(called.stdout).result.content[0].text).toBe(`Van 7 ${ESCAPES}`);
  expect(fleet.calls.at(-1)?.arguments).toEqual({ near: "Bern" });

  const { stdout } = await run("trace", runId);
  expect(stdout).toMatch(/Executed +fleet.find_van v1/);
  expect(stdout).toMatch(/search +ok .*"find a van"/);
  for (const since of [[], ["--since", "2020-01-01"]]) {
    const logged = await run("calls", "--run", runId, ...since);
    expect(logged.stdout).toMatch(/^\S+Z +acme\/u1 +fleet.find_van +ok +run_\w+\n$/);
  }
  expect(found.stdout + called.stdout + stdout).not.toMatch(STEERING);
});

test("a result that is not whole has its data on stdout, and on stderr how to read on", async () => {
  const [short, unapplied, brief] = await Promise.all([
    run("call", "fleet.stock", "--select", "[].n", "--max-tokens", "150", ...USER),
    run("call", "fleet.stock", "--select", "sum(@)", ...USER),
    run("search", "find a van", "--schemas", "0", ...USER),
  ]);
  async function readOn({ stdout, stderr }) {
    const [, args, runId] = /toolcrib call read_result '(.*)' --run (\w+)/.exec(stderr) ?? [];
    const rest = args ? await readOn(await run("call", "read_result", args, "--run", runId)) : [];
    return [...JSON.parse(stdout), ...rest];
  }
  expect(short.stderr).toContain("Shortened");
  expect(await readOn(short)).toEqual([...Array(200).keys()]);
  expect(JSON.parse(unapplied.stdout)).toHaveLength(200);
  expect(unapplied.stderr).toContain("select was not applied");
  expect(brief.stdout).toMatch(/^fleet.find_van +write +Find a van/);
});

test("a call that needs approval says how to go on, and goes through once approved", async () => {
  const waiting = await run("call", "fleet.scrap_van", ...USER, "--json");
  const { runId, approvalId } = JSON.parse(waiting.stdout);
  await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
  const again = await run("call", "fleet.scrap_van", "--run", runId);
  expect([waiting.code, again.code]).toEqual([5, 0]);
});

test("the exit code tells what kind of failure it was", async () => {
  const gone = await startMcpBackend([]);
  await gone.close();
  const outcomes = await Promise.all([
    run("call", "fleet.wash", ...USER),
    run("call", "fleet.wash", "-t", "acme", "-u", "u1", "--json"),
    run("call", "fleet.wash", "{near: 1}", ...USER),
    runCommand({ url: gone.url }, ["sync"]),
    runCommand(node, ["keys", "list"], { TOOLCRIB_ADMIN_KEY: "wrong" }),
  ]);
  expect(outcomes.map(({ code }) => code)).toEqual([1, 1, 2, 3, 4]);
  expect(JSON.parse(outcomes[1].stdout).error.code).toBe("tool_not_found");
});

test("a key that is created works until it is revoked", async () => {
  const made = await run("keys", "create", "backend", "--kind", "service", "--expires-in", "2d");
  const start = () =>
    node.as(made.stdout.trim()).send("POST", "runs", { principal: { tenantId: "a", userId: "b" } });
  expect((await start()).status).toBe(201);
  const [, id] =
    /^(key_\w+) +service +backend .* until /m.exec((await run("keys", "list")).stdout) ?? [];
  await run("keys", "revoke", id);
  expect((await start()).status).toBe(401);
});

test("a sync goes on past a source that is held or fails, and then fails", async () => {
  const emptied = await startMcpBackend(TOOLS);
  await node.admin.addSource("depot", { type: "mcp", url: emptied.url });
  emptied.setTools([], { notify: false });
  await node.admin.ok("PUT", "sources/broken", { type: "openapi", specUrl: emptied.url });
  const { code, stdout } = await run("sync");
  await emptied.close();
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^broken: failed.*\ndepot: held.*sync depot --force\nfleet: up to date\n$/,
  );
});
