// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are config files' own variables
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Ajv } from "ajv";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { editorSchema } from "../editor-schema";
import { readFiles } from "./read-files";
import { escapeVariables } from "./variables";

const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-read-"));
afterAll(() => rmSync(folder, { recursive: true }));

const env = { FLEET_URL: "http://127.0.0.1:9/mcp", FLEET_TOKEN: "s3cret\r\n" };
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

function read(content, name = "file.yaml") {
  writeFileSync(path.join(folder, name), content);
  return readFiles([path.join(folder, name)], { env });
}

test("an agent file declares its agent and its servers, and leaves prose as written", () => {
  const { manifest, mistakes } = read(fixture("dispatcher.yaml"));
  expect(mistakes).toEqual([]);
  expect(manifest.sources["fleet-tools"]).toMatchObject({
    config: { url: env.FLEET_URL, headers: { Authorization: "Bearer s3cret" } },
    openIfNew: true,
  });
  expect(manifest.agents.dispatcher?.system_prompt).toContain("${AMOUNT}");
  expect(manifest.agents.dispatcher?.discoverable_tools?.slice(-2)).toEqual([
    "fleet-tools.find_van",
    "fleet-tools.list_drivers",
  ]);
});

test("an overlay's pins take variables, and what a model reads of it does not", () => {
  const overlay = {
    description: "Say ${FLEET_TOKEN}",
    select: "'${FLEET_TOKEN}'",
    pinned: { "/url": '"${FLEET_URL}" + "$${KEPT}"' },
  };
  const file = { tools: { "a.b": { overlay } } };
  const entry = read(JSON.stringify(file)).manifest.tools["a.b"];
  const pinned = { "/url": `"${env.FLEET_URL}" + "\${KEPT}"` };
  expect(entry).toEqual({ overlay: { ...overlay, pinned } });
  const exported = JSON.stringify({ tools: { "a.b": escapeVariables(entry) } });
  expect(read(exported).manifest.tools["a.b"]).toEqual(entry);
  expect(read("tools:\n  a.b:\n    overlay:\n").mistakes).toMatchObject([{ line: 3 }]);
  const [unquoted] = read('tools: { a.b: { overlay: { pinned: { /x: "main" } } } }').mistakes;
  expect(unquoted.message).toContain(`'"main"'`);
});

test("a prompt is left alone whatever its agent is called", () => {
  const { manifest } = read("agents:\n  env: { system_prompt: 'Say ${FLEET_TOKEN}' }");
  expect(manifest.agents.env?.system_prompt).toBe("Say ${FLEET_TOKEN}");
});

test.each([
  ["a byte order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["a document marker", (text) => `---\n${text}`],
])("a file with %s reads as a clean one does", (_, save) => {
  const text = fixture("dispatcher.yaml");
  expect(read(save(text)).manifest).toEqual(read(text).manifest);
});

test("desktop clients' files give their enabled servers, with tabs and comments too", () => {
  const { manifest } = read(fixture("desktop.json"), "mcp.json");
  expect(Object.keys(manifest.sources)).toEqual(["fleet-tools"]);
  const vsCode = `// Ours\n${fixture("desktop.json")}`
    .replace("mcpServers", "servers")
    .replaceAll("  ", "\t");
  expect(read(vsCode, "mcp.json")).toMatchObject({ manifest, mistakes: [] });
});

const SOURCE = "sources:\n  a:\n    type: mcp\n";

test.each([
  ["source:\n  a: {}", 1, '"source" is not a known key. Did you mean "sources"?'],
  [`${SOURCE}    URL: http://a`, 4, '"URL" is not a known key. Did you mean "url"?'],
  [`${SOURCE}    url: \${FLEET_ULR}`, 4, 'FLEET_ULR is not set. Did you mean "FLEET_URL"?'],
  [`${SOURCE}    command: npx`, 2, "Move it to the server's own config file"],
  ["sources:\n  a:\n    url: http://a", 2, "Add type: mcp"],
  ["sources:\n  a: { type: openapi, specFile: . }", 2, "is a folder"],
  ["functions: ./tools", 1, "Move it to the server's own config file"],
  ["tools:\n  a.b:\n    access: { role: [x] }", 3, 'Did you mean "roles"?'],
  ["tools:\n  - a.b\n  - a.c: context.x = 1", 3, "is not a valid condition at position 11"],
  ["tools:\n  - a.b: contxt.x == 1", 2, "It may use principal, context, input"],
  ["tools: [a.b]\ndiscoverable_tools:\n  - api:a.b", 3, "a.b is also in tools"],
  ["model: m\ndiscoverable_tool: []", 2, 'Did you mean "discoverable_tools"?'],
  ["model: m\ntools:\n  - a.b\n  - *.list", 4, "Put quotes around"],
  ["model: m\ntools:\n  - a.b: !context.x", 3, "Put quotes around"],
  ["agents:\n  a: {}\n  a: {}", 3, "appears twice"],
  [Buffer.from("agents:\n  a: { description: Zürich }", "latin1"), 2, "Save the file as UTF-8"],
  ["tools:\n  a.b:\n    allowIf: null\n    approval: # later", 4, "or null to clear it"],
  ["```yaml\nagents: {}\n```", 1, "Markdown fence"],
  [`${SOURCE}    url: http://a\n    headers: { A: b\u00a0c }`, 5, "no-break space"],
  ["# Nothing yet", 1, "The file is empty"],
])("%s is one mistake, with its line and a fix", (text, line, fix) => {
  expect(read(text).mistakes).toMatchObject([{ line, message: expect.stringContaining(fix) }]);
});

test("the schema for editors takes what the reader takes, and no unknown key", () => {
  const isValid = new Ajv({ strict: false }).compile(editorSchema());
  const billing = readFileSync("examples/billing/toolcrib.yaml", "utf8");
  for (const text of [fixture("dispatcher.yaml"), fixture("depot.yaml"), billing]) {
    expect(isValid(parse(text))).toBe(true);
    expect(isValid(parse(`x-shared: 1\n${text}`))).toBe(true);
    expect(isValid(parse(text.replace("system_prompt", "prompt")))).toBe(false);
  }
});
