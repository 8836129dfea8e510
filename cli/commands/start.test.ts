import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { markOf } from "@/lib/platform/embedded/process-mark";
import { freePort } from "@/lib/platform/embedded/supervise";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import {
  BUILD_LIMIT_MS,
  newDataDir,
  type RealNode,
  startRealNode,
  toolcrib,
} from "@/test/support/real-node";

const PATIENT = { timeout: 30_000 };
const ORDERS = ["orders.createOrder", "orders.getOrder"];
const NO_CREDENTIALS = { TOOLCRIB_ADMIN_KEY: undefined, TOOLCRIB_ADMIN_PASSWORD: undefined };

function scratchDataDir() {
  const dataDir = newDataDir();
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  return dataDir;
}

async function refusal(env) {
  const command = toolcrib(["start"], { PORT: "0", TOOLCRIB_DATA_DIR: scratchDataDir(), ...env });
  return { code: await command.exited, lines: command.stderr().trimEnd().split("\n") };
}

describe("a node with its own servers", () => {
  let node: RealNode;
  const restart = async () => {
    node = await startRealNode({ ...NO_CREDENTIALS, TOOLCRIB_DATA_DIR: node.dataDir });
  };
  const serverPids = () => [node.embeddedPid("postgres"), node.embeddedPid("meilisearch")];
  const toolIds = async () => (await node.admin.ok("GET", "tools")).items.map((tool) => tool.id);

  beforeAll(async () => {
    node = await startRealNode(NO_CREDENTIALS);
  }, BUILD_LIMIT_MS);
  afterAll(() => node.remove());

  test("shows the credentials it made", async () => {
    expect(node.stdout()).toMatch(/Sign in +operator@example.com +\S{12,}/);
    expect(node.stdout()).toContain(node.adminKey);
    expect(await toolIds()).toEqual([]);
  });

  test("says what it is doing and nothing else", () => {
    expect(node.stdout().trim().split("\n").filter(Boolean).slice(0, 4)).toEqual([
      "Made at this first start and shown once:",
      expect.stringContaining("Sign in"),
      expect.stringContaining("Admin key"),
      `Toolcrib is ready at ${node.url}`,
    ]);
    expect(node.stderr()).toMatch(/^((Building|Installing|Creating) .*…\n)+$/);
  });

  test.each([
    ["DELETE", "/api/health", 405, "GET, HEAD, OPTIONS"],
    ["GET", "/api/v1/runs/run_1/calls?a=b", 405, "OPTIONS, POST"],
    ["PROPFIND", "/api/v1/tools/a%2Fb", 405, "GET, HEAD, OPTIONS, PATCH"],
    ["PUT", "/api/mcp", 405, "OPTIONS, POST"],
    ["PUT", "/api/auth/session", 405, "GET, HEAD, OPTIONS, POST"],
    ["POST", "/.well-known/oauth-protected-resource", 405, "GET, HEAD, OPTIONS"],
    ["GET", "/api", 404, null],
    ["POST", "/api/v1/nothing", 404, null],
    ["OPTIONS", "/api/v1/nothing", 404, null],
  ])("answers %s %s with the error envelope", async (method, route, status, allow) => {
    const response = await fetch(node.url + route, { method });
    expect([response.status, response.headers.get("allow")]).toEqual([status, allow]);
    expect((await response.json()).error).toMatchObject({
      code: allow ? "method_not_allowed" : "not_found",
      retryable: false,
    });
  });

  test.each(["HEAD", "OPTIONS"])("takes %s, which it says it allows", async (method) => {
    expect((await fetch(`${node.url}/api/health`, { method })).ok).toBe(true);
  });

  test.each(["/", "/api/health"])("sends security headers with %s", async (route) => {
    const { headers } = await fetch(node.url + route);
    expect(headers.get("content-security-policy")).toMatch(
      /default-src 'self'.*frame-ancestors 'none'/,
    );
    expect(headers.get("x-content-type-options")).toBe("nosniff");
    expect(headers.get("x-powered-by")).toBeNull();
  });

  test("is found by commands through its data folder", async () => {
    const doctor = toolcrib(["doctor", "--json"], { TOOLCRIB_DATA_DIR: node.dataDir });
    expect(await doctor.exited).toBe(0);
    expect(JSON.parse(doctor.stdout()).checks.at(-1).detail).toContain(node.url);
  });

  test("refuses a second start on its data folder, and carries on", async () => {
    expect(await refusal({ TOOLCRIB_DATA_DIR: node.dataDir })).toEqual({
      code: 2,
      lines: [expect.stringContaining(`already running on ${node.dataDir} (process ${node.pid})`)],
    });
    expect(await toolIds()).toEqual([]);
  });

  test("on Ctrl-C exits with 0 and leaves no process", async () => {
    await node.admin.addSource("orders", ordersSource(node.url));
    expect(await node.stop("SIGINT")).toBe(0);
    expect(serverPids().map(markOf)).toEqual([undefined, undefined]);
  });

  test("keeps its data across a restart, and shows no credentials again", async () => {
    await restart();
    expect(await toolIds()).toEqual(ORDERS);
    expect(node.stdout()).not.toMatch(/Sign in|Admin key/);
  });

  test("takes its servers with it when it is killed", async () => {
    await node.stop("SIGKILL");
    await expect.poll(() => serverPids().map(markOf), PATIENT).toEqual([undefined, undefined]);
  });

  test("recovers when it and its servers are all killed", async () => {
    await restart();
    for (const pid of serverPids()) process.kill(pid, "SIGKILL");
    await node.stop("SIGKILL");
    expect(readFileSync(path.join(node.dataDir, "postgres/data/postmaster.pid"))).not.toHaveLength(
      0,
    );

    await restart();
    expect(await toolIds()).toEqual(ORDERS);
  });
});

describe("a start that cannot work ends with one line", () => {
  test("a taken port", async () => {
    const { port, close } = await startHttpBackend();
    onTestFinished(close);
    expect(await refusal({ PORT: String(port) })).toEqual({
      code: 2,
      lines: [expect.stringContaining(`Port ${port} is in use`)],
    });
  });

  test("an unreachable database, without its password", async () => {
    const DATABASE_URL = `postgresql://toolcrib:hunter2@127.0.0.1:${await freePort()}/toolcrib`;
    const { code, lines } = await refusal({ DATABASE_URL });
    expect(code).toBe(3);
    expect(lines).toEqual([expect.stringMatching(/Cannot reach the database.*ECONNREFUSED/)]);
    expect(lines[0]).not.toContain("hunter2");
  });

  test("a setting that is not valid", async () => {
    expect(await refusal({ PORT: "http" })).toEqual({
      code: 2,
      lines: [expect.stringContaining("PORT")],
    });
  });
});
