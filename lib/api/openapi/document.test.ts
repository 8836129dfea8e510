import { readdirSync, readFileSync } from "node:fs";
import { validate } from "@readme/openapi-parser";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_KEY, startTestNode, type TestNode } from "@/test/support/test-node";
import { contracts } from "../contracts";

let node: TestNode;
let document;

beforeAll(async () => {
  node = await startTestNode();
  document = await node.as().ok("GET", "/api/openapi.json");
});
afterAll(() => node.stop());

test("the document is valid OpenAPI 3.1", async () => {
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true, warnings: [] });
});

test("an operation names its keys, its failures and the shared schemas", () => {
  const { security, responses, requestBody } = document.paths["/api/v1/runs/{id}/calls"].post;
  const schemaOf = ({ content }) => content["application/json"].schema.$ref;
  expect(security).toEqual([{ runToken: [] }, { adminKey: [] }]);
  expect(responses[409].description).toContain("tool_version_revoked");
  expect([requestBody, responses[202], responses[409]].map(schemaOf)).toEqual(
    ["CallRequest", "CallOutcome", "Error"].map((name) => `#/components/schemas/${name}`),
  );
  expect(document.paths["/api/health"].get.security).toEqual([]);
});

test("an operation says what a caller with a limit may do there", () => {
  const reachOf = (path, method) => document.paths[`/api/v1/${path}`][method].description;
  expect(reachOf("keys", "post")).toBe("Owners, and admin keys with `sources`: Refused.");
  expect(reachOf("sources/{name}/connections", "get").split("\n\n")).toEqual([
    "Owners, and admin keys with `sources`: `name` must be one of their sources.",
    "Service keys with `tenants`: `tenant` must be one of their tenants. What is beyond their reach is left out.",
  ]);
});

test("the document opens with what holds across routes, and a route's notes come before its reach", () => {
  expect(document.info.description).toContain("`If-Match`");
  expect(document.paths["/api/v1/calls/tools"].get.description.split("\n\n")).toEqual([
    contracts.listToolCalls.description,
    expect.stringMatching(/^Owners/),
  ]);
});

/** The fields under a schema, each with whether it has a description. Rules have a guide of their own. */
function fieldsOf(given, at = ""): [string, boolean][] {
  const schema = given.$ref ? document.components.schemas[given.$ref.split("/").pop()] : given;
  return [
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((branch) => fieldsOf(branch, at)),
    ...Object.entries<{ description?: string }>(schema.properties ?? {}).flatMap(
      ([name, field]): [string, boolean][] => [
        [at + name, Boolean(field.description)],
        ...(name === "access" ? [] : fieldsOf(field, `${at}${name}.`)),
      ],
    ),
  ];
}

test("every option of a source or a connection is described, here and for editors", async () => {
  const bodyOf = (path, method) =>
    document.paths[`/api/v1/sources/${path}`][method].requestBody.content["application/json"]
      .schema;
  const [configFile] = (await node.as().ok("GET", "/api/config.schema.json")).anyOf;
  for (const schema of [
    bodyOf("{name}", "put"),
    bodyOf("{name}", "patch"),
    bodyOf("{name}/connections/{tenant}", "put"),
    configFile.properties.sources.additionalProperties,
  ]) {
    const fields = fieldsOf(schema);
    expect(fields).toContainEqual(["auth.tokenUrl", true]);
    expect(fields.filter(([, described]) => !described)).toEqual([]);
  }
});

test("Toolcrib imports every operation of its own document, and calls itself", async () => {
  const report = await node.admin.addSource("self", {
    type: "openapi",
    specUrl: `${node.url}/api/openapi.json`,
    headers: { authorization: `Bearer ${ADMIN_KEY}` },
  });
  expect(report).toMatchObject({ added: Object.keys(contracts).length, skipped: [] });

  const run = await node.admin.startRun();
  await run.call("self.putAgent", { name: "made", body: { tools: ["self.listAgents"] } });
  expect((await node.admin.ok("GET", "agents")).items).toMatchObject([{ name: "made" }]);
  const synced = await run.call("self.syncSource", { name: "self", wait: true });
  expect(synced.body.result.structuredContent).toMatchObject({ status: "done", changed: 0 });
});

/** These speak another protocol, or answer for routes that do not exist. */
const NOT_REST = [
  ...["start", "callback", "confirm", "done"].map((page) => `/api/connections/${page}`),
  "/api/auth/[...nextauth]",
  "/api/auth/user",
  "/api/auth/user/sign-out",
  "/api/mcp",
  ...["authorize", "register", "revoke", "token"].map((name) => `/api/oauth/${name}`),
  "/api/[...unknown]",
];

test("route files and contracts match one to one", () => {
  const served = readdirSync("app", { recursive: true, encoding: "utf8" })
    .filter((file) => /^(api\/.*|\.well-known\/jwks.json\/)route\.ts$/.test(file))
    .map((file) => ({ file, path: `/${file.slice(0, -"/route.ts".length)}` }))
    .filter(({ path }) => !NOT_REST.includes(path))
    .flatMap(({ file, path }) => {
      const code = readFileSync(`app/${file}`, "utf8");
      const handlers = [
        ...code.matchAll(/^export (?:\w+ )+([A-Z]+)\b[\s\S]*?(?=^export|$(?!\n))/gm),
      ];
      expect(handlers, file).not.toEqual([]);
      return handlers.map(([handler, method]) => {
        const name = /contracts\.(\w+)/.exec(handler)?.[1];
        return `${method} ${path.replace(/\[(\w+)\]/g, "{$1}")} ${name}`;
      });
    });
  const declared = Object.entries(contracts).map(
    ([name, one]) => `${one.method} ${one.path} ${name}`,
  );
  expect(served.sort()).toEqual(declared.sort());
});
