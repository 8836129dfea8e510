import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { compileSchema } from "@/lib/platform/json-schema";
import { stdioSourceSchema } from "@/lib/sources/config";
import { openMcpBackend } from "./backend";

const fixture = (name) => path.join(import.meta.dirname, "fixtures", name);
const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "toolcrib-stdio-")));
afterAll(() => rmSync(folder, { recursive: true }));

function open(config) {
  const source = stdioSourceSchema.parse({ type: "mcp", command: process.execPath, ...config });
  const backend = openMcpBackend(source, { log: pino({ enabled: false }), onListChanged() {} });
  onTestFinished(backend.close);
  const call = (operation, args = {}) =>
    backend.call({
      definition: { binding: { type: "mcp", url: source.command, operation } },
      arguments: args,
      context: "signed",
      idempotencyKey: "k1",
    });
  const about = async () => JSON.parse((await call("about")).result.content[0].text);
  return { backend, call, about };
}

/** An ended process that nobody has collected yet is in state Z. */
const running = (pids) =>
  pids.filter((pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout));

describe("the reference servers", () => {
  async function openReference(name, args, env, unusable = []) {
    const main = `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`;
    const opened = open({ args: [main, ...args], env });
    const { tools, skipped } = await opened.backend.list();
    expect(skipped.map((one) => one.name)).toEqual(unusable);
    for (const tool of tools) compileSchema(tool.inputSchema);
    return {
      ...opened,
      classes: Object.fromEntries(tools.map((one) => [one.name, one.sideEffect])),
    };
  }

  test("everything answers with text, an image and a structured result", async () => {
    const { call, backend } = await openReference("everything", ["stdio"], {}, [
      "simulate-research-query",
    ]);
    expect((await call("get-sum", { a: 2, b: 3 })).result.content[0].text).toContain("5");
    expect((await call("get-tiny-image")).result.content).toContainEqual(
      expect.objectContaining({ type: "image", mimeType: "image/png" }),
    );
    const weather = await call("get-structured-content", { location: "Chicago" });
    expect(weather.result.structuredContent).toHaveProperty("temperature");
    expect(await call("get-sum", { a: "two" })).toMatchObject({ isError: true, stale: true });
    expect(await call("no-such-tool")).toMatchObject({ isError: true, stale: true });
    expect(await backend.probe()).toBe(true);
  });

  test("filesystem writes a file, and its own errors are not taken for staleness", async () => {
    const { call, classes } = await openReference("filesystem", [folder]);
    expect(classes).toMatchObject({
      read_text_file: "read",
      create_directory: "write",
      write_file: "destructive",
    });
    const file = path.join(folder, "note.txt");
    await call("write_file", { path: file, content: "héllo\n" });
    expect(readFileSync(file, "utf8")).toBe("héllo\n");
    const missing = await call("read_text_file", { path: path.join(folder, "absent.txt") });
    expect(missing.isError).toBe(true);
    expect(missing.stale).toBeUndefined();
  });

  test("memory keeps what it is told", async () => {
    const { call } = await openReference("memory", [], {
      MEMORY_FILE_PATH: path.join(folder, "m.jsonl"),
    });
    const entities = [{ name: "Acme", entityType: "company", observations: ["pays late"] }];
    await call("create_entities", { entities });
    expect((await call("search_nodes", { query: "late" })).result.structuredContent).toMatchObject({
      entities,
    });
  });
});

test.each(["any", "modern"])(
  "a child gets its context, and no environment of ours (%s revision)",
  async (revision) => {
    vi.stubEnv("TOOLCRIB_SECRET", "ours");
    onTestFinished(() => vi.unstubAllEnvs());
    const { about } = open({ args: [fixture("stdio-server.js"), revision], env: { GIVEN: "yes" } });
    const { env, _meta } = await about();
    expect(_meta).toMatchObject({ "toolcrib/context": "signed", "toolcrib/idempotency-key": "k1" });
    expect(env.GIVEN).toBe("yes");
    expect(env.TOOLCRIB_SECRET).toBeUndefined();
  },
);

test("an answer over the limit costs only its own call, and closing ends every process", async () => {
  const { backend, call, about } = open({ args: [fixture("stdio-server.js")] });
  const { pids } = await about();
  const [big, beside] = await Promise.all([call("big"), about()]);
  expect(big.result.content[0].text).toContain("over the limit of 10 MB");
  expect(running(beside.pids)).toEqual(pids);
  await backend.close();
  await vi.waitFor(() => expect(running(pids)).toEqual([]), 5000);
});

test("no child or grandchild outlives a server that is killed outright", async () => {
  const owner = spawn(process.execPath, ["--import", "tsx", fixture("owner.ts")]);
  const pids = String((await once(owner.stdout, "data"))[0])
    .trim()
    .split(" ");
  expect(running(pids)).toHaveLength(2);
  owner.kill("SIGKILL");
  await vi.waitFor(() => expect(running(pids)).toEqual([]), 10_000);
});

test("a program that fails at start is quoted, without its settings", async () => {
  const script = 'echo "cannot log in with $TOKEN" >&2; exit 3';
  const { backend, call } = open({
    command: "sh",
    args: ["-c", script],
    env: { TOKEN: "s3cret!" },
  });
  await expect(backend.list()).rejects.toMatchObject({
    code: "backend_unavailable",
    message: "The program sh exited with code 3 before it spoke MCP.",
    details: { stderr: "cannot log in with [env TOKEN]" },
  });
  expect((await call("any")).kind).toBe("not_sent");
});

test("a program that does not exist is named", async () => {
  await expect(open({ command: "toolcrib-absent-program" }).backend.list()).rejects.toThrow(
    "Cannot start the program toolcrib-absent-program: it is not on the PATH.",
  );
});

test("a program that never speaks holds up neither a call nor closing", async () => {
  const { backend, call } = open({ command: "sleep", args: ["120"], timeoutMs: 50 });
  expect((await call("any")).kind).toBe("not_sent");
  await expect(backend.close()).resolves.toBeUndefined();
});
