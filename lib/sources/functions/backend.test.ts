import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import { functionsSourceSchema } from "@/lib/sources/config";
import { openFunctionsBackend } from "./backend";

const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-functions-"));
afterAll(() => rmSync(folder, { recursive: true }));
const write = (name, text) => writeFileSync(path.join(folder, name), text);

write("_shared.ts", "export enum Rate { Standard = 20 }");
write(
  "jobs.ts",
  `import { Rate } from "./_shared";
  export function whoami(args: object, { token, signal, ...caller }: any) {
    console.log("noise");
    return { ...args, ...caller, rate: Rate.Standard, given: process.env.GIVEN };
  }
  export const text = () => "plain";
  export const list = async () => [1, 2];
  export function nothing() { Promise.reject(new Error("forgotten")); }
  export function fail() { throw new Error("No such month."); }
  export function deep() { let a = {}; for (let n = 0; n < 20000; n++) a = { a }; return a; }
  export async function slow(args: object, { progress }: any) {
    for (let n = 0; n < 12; n++) await new Promise((go) => setTimeout(go, 100)).then(progress);
    return "done";
  }
  export function crash() { process.exit(1); }
  export function spin() { for (;;); }`,
);

function open(name, config = {}) {
  const location = path.join(folder, name);
  const backend = openFunctionsBackend(
    functionsSourceSchema.parse({ type: "functions", path: location, ...config }),
    { log: pino({ enabled: false }), onListChanged() {} },
  );
  onTestFinished(backend.close);
  const call = (operation, args = {}, inputSchema = {}) =>
    backend.call({
      definition: {
        inputSchema,
        binding: { type: "functions", url: path.basename(location), operation },
      },
      arguments: args,
      principal: { userId: "u1", tenantId: "acme", scopes: ["a"] },
      runId: "r1",
      callId: "c1",
      context: "signed",
      idempotencyKey: "k1",
    });
  return { backend, call };
}

const textOf = (outcome) => outcome.result?.content[0].text;

test("a function gets its arguments and its caller, and what it returns is the result", async () => {
  const { call } = open(".", { env: { GIVEN: "yes" } });
  expect((await call("jobs.whoami", { month: "2026-01" })).result.structuredContent).toEqual({
    month: "2026-01",
    userId: "u1",
    tenantId: "acme",
    scopes: ["a"],
    runId: "r1",
    callId: "c1",
    idempotencyKey: "k1",
    rate: 20,
    given: "yes",
  });
  expect((await call("jobs.nothing")).result).toEqual({ content: [] });
  expect((await call("jobs.text")).result).toEqual({ content: [{ type: "text", text: "plain" }] });
  expect((await call("jobs.list")).result).toEqual({ content: [{ type: "text", text: "[1,2]" }] });
  expect(await call("jobs.fail")).toMatchObject({
    isError: true,
    result: { content: [{ text: "No such month." }] },
  });
  expect(textOf(await call("jobs.deep"))).toContain("ran, but its result is too deep");
  expect(await call("jobs.gone")).toMatchObject({ isError: true, stale: true });
});

test("progress renews the timeout, and after a crash or an endless loop comes a new process", async () => {
  const { call } = open("jobs.ts", { timeoutMs: 1000 });
  const recovers = () =>
    vi.waitFor(async () => expect(textOf(await call("text"))).toBe("plain"), 30_000);
  await recovers();
  expect(textOf(await call("slow"))).toBe("done");
  expect(await call("crash")).toEqual({ kind: "no_answer", reason: "the connection was lost" });
  await recovers();
  expect(await call("spin")).toEqual({ kind: "no_answer", reason: "it did not answer in time" });
  await recovers();
});

test("long numbers keep every digit, and are bigints where the function says so", async () => {
  const id = "1234567890123456789";
  write(
    "ids.ts",
    `type Node = { id: bigint; children?: Node[] };
    /** Echoes. */
    export function echo(args: {
      /**
       * The record.
       * @maximum 9223372036854775807
       * @default ${id}
       */
      id: bigint;
      plain: number;
      tree: Node;
      pair: [number, bigint];
      byName: Record<string, bigint | null>;
      either: ({ kind: "small"; n: number } | { kind: "big"; n: bigint | string })[];
    }) {
      const bigints: string[] = [];
      JSON.stringify(args, (_, one) => (typeof one === "bigint" ? bigints.push(\`\${one}\`) : one));
      return { args, bigints, path: \`/posts/\${args.plain}\`, next: args.id + 1n };
    }`,
  );
  const { backend, call } = open("ids.ts");
  const [{ inputSchema }] = (await backend.list()).tools;
  expect(parseJson(stringifyJson(inputSchema.properties.id))).toEqual(
    parseJson(`{"type":"integer","x-bigint":true,"description":"The record.",
      "maximum":9223372036854775807,"default":${id}}`),
  );

  const args = `{"id":${id},"plain":${id},"tree":{"id":1,"children":[{"id":2}]},"pair":[0.1234567890123456789,3],"byName":{"a":4,"b":null},"either":[{"kind":"small","n":0},{"kind":"big","n":5},{"kind":"big","n":"0"}]}`;
  const { result } = await call("echo", parseJson(args), inputSchema);
  const expected = `{"args":${args},"bigints":["${id}","1","2","3","4","5"],"path":"/posts/${id}","next":1234567890123456790}`;
  expect(result.content[0].text).toBe(expected);
  expect(stringifyJson(result.structuredContent)).toBe(expected);
});

test("a listing follows edits to a module, and a syntax error fails it", async () => {
  write("edited.ts", '/** First. */ export const version = () => "one";');
  const { backend, call } = open("edited.ts");
  const first = await backend.list();
  expect(first.tools).toMatchObject([
    { name: "version", binding: { type: "functions", url: "edited.ts", operation: "version" } },
  ]);
  expect(textOf(await call("version"))).toBe("one");

  write("edited.ts", '/** Second. */ export const version = () => "two";');
  expect((await backend.list()).tools[0].description).toBe("Second.");
  expect(textOf(await call("version"))).toBe("two");

  write("edited.ts", "\nexport const version = (;");
  await expect(backend.list()).rejects.toMatchObject({
    code: "invalid_source",
    message: expect.stringContaining("edited.ts:2:"),
  });
});

test("a path with nothing at it is an invalid source", async () => {
  await expect(open("absent").backend.list()).rejects.toMatchObject({ code: "invalid_source" });
});
