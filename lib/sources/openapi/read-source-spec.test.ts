import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
import { specFileText } from "./files/spec-file-text";
import { answer, open, SECRETS, serve } from "./fixtures/set-up";
import { convert, specWith } from "./fixtures/specs";

const ref = ($ref) => ({ $ref });
const posting = (schema) => ({
  post: { requestBody: { content: { "application/json": { schema } } } },
});
const textOf = (file) =>
  typeof file === "string" || Buffer.isBuffer(file) ? file : stringifyJson(file);
const reasonsOf = ({ skipped }) => skipped.map((one) => one.reason);

/** Serves files by path. A function among them answers for itself. */
function host(files) {
  return serve((response, { url }) => {
    const file = files[decodeURIComponent(url.slice(1).replace(/\?.*/, ""))] ?? answer(404);
    return typeof file === "function" ? file(response) : response.end(textOf(file));
  });
}

function folderOf(files) {
  const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-spec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, file] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), textOf(file));
  }
  return folder;
}

const WAYS = {
  specUrl: async (files) => open({ specUrl: `${(await host(files)).url}/api/main.json` }).list(),
  specFile: (files) => open({ specFile: path.join(folderOf(files), "api/main.json") }).list(),
  "the text that apply sends": (files) =>
    open({ spec: specFileText(path.join(folderOf(files), "api/main.json")) }).list(),
};

describe.each(Object.entries(WAYS))("a spec in several files, by %s,", (_, list) => {
  it("gives the tools of the same spec in one file", async () => {
    const id = { name: "id", in: "query", schema: { maximum: 9007199254740993n } };
    const key = { type: "apiKey", in: "query", name: "token" };
    const pet = (owner, parent) => ({ properties: { "x-owner": owner, parent, id: id.schema } });
    const whole = specWith(
      {
        "/pets": {
          post: {
            ...posting(ref("#/components/schemas/Pet")).post,
            description: "Adds a pet.",
            parameters: [id, { name: "token", in: "query" }],
          },
        },
      },
      {
        components: {
          securitySchemes: { key },
          schemas: {
            Pet: pet(ref("#/components/schemas/Owner"), ref("#/components/schemas/Pet")),
            Owner: { properties: { pet: ref("#/components/schemas/Pet"), kind: { enum: ["ü"] } } },
          },
        },
      },
    );
    const { tools, skipped } = await list({
      "api/main.json": specWith(ref("paths/index.yaml"), {
        components: { securitySchemes: { key: ref("key.json") }, schemas: ref("schemas/all.json") },
        "x-shared": { id: ref("./common parts.json#/example") },
      }),
      "api/key.json": key,
      "api/common parts.json": {
        example: id,
        list: [ref("#/example"), { name: "token", in: "query" }],
      },
      "api/paths/index.yaml": "/pets:\n  post: { $ref: ./add-pet.json }",
      "api/paths/add-pet.json": {
        ...posting(ref("../schemas/Pet.json")).post,
        description: ref("add-pet.md"),
        parameters: ref("../common%20parts.json#/list"),
      },
      "api/paths/add-pet.md": "Adds a pet.\n",
      "api/schemas/all.json": { Owner: ref("Owner.json") },
      "api/schemas/Pet.json": pet(ref("../main.json#/components/schemas/Owner"), ref("#")),
      "api/schemas/Owner.json": { properties: ref("owner-fields.json") },
      "api/schemas/owner-fields.json": { pet: ref("Pet.json"), kind: { enum: ref("kinds.yaml") } },
      "api/schemas/kinds.yaml": Buffer.from("\uFEFF- ü", "utf16le"),
    });
    expect(skipped).toEqual([]);
    expect(tools).toEqual(convert(whole).tools);
  });

  it("loses only the operations that need what cannot be followed", async () => {
    const listing = await list({
      "api/main.json": specWith({
        "/fine": { get: { responses: { 200: ref("gone.json"), 404: ref("gone.json") } } },
        "/missing": posting(ref("gone.json#/A")),
        "/pointer": posting(ref("loop.json#/B")),
        "/broken": posting(ref("broken.yaml")),
        "/elsewhere": posting(ref("http://127.0.0.1:1/a.json")),
        "/item": ref("loop.json#/A"),
        "/parameters": { get: { parameters: ref("gone.json") } },
      }),
      "api/loop.json": { A: ref("main.json#/paths/~1item") },
      "api/broken.yaml": "a: [",
    });
    expect(listing.tools.map((tool) => tool.name)).toEqual(["get_fine"]);
    expect(reasonsOf(listing)).toEqual([
      expect.stringMatching(/"loop.json#\/A" leads back to itself/),
      expect.stringMatching(/"gone.json" names a file .*(not exist|404)/),
      expect.stringMatching(/"gone.json#\/A" names a file/),
      expect.stringMatching(/"loop.json#\/B" points to nothing/),
      expect.stringMatching(/"broken.yaml" names a file that is not valid YAML/),
      expect.stringMatching(/127.0.0.1:1\/a.json" was not followed/),
    ]);
  });

  it("finds a schema by its file's own name, its $id or its $anchor", async () => {
    const refs = ["main.json#/components/schemas/A", "urn:depot:a", "#a"];
    const paths = Object.fromEntries(refs.map((one, n) => [`/${n}`, posting(ref(one))]));
    const components = { schemas: { A: { $id: "urn:depot:a", $anchor: "a", type: "string" } } };
    const { tools } = await list({ "api/main.json": specWith(paths, { components }) });
    expect(tools.map((tool) => tool.inputSchema.properties.body)).toEqual(
      refs.map(() => ({ type: "string" })),
    );
  });

  it("finds itself and its neighbours by its $self", async () => {
    const $self = "https://specs.example.com/v1/openapi";
    const paths = {
      "/a": posting(ref(`${$self}#/components/schemas/A`)),
      "/b": posting(ref("https://specs.example.com/v1/b.json")),
    };
    const components = { schemas: { A: { type: "string" } } };
    const { tools } = await list({
      "api/main.json": specWith(paths, { openapi: "3.2.0", $self, components }),
      "api/b.json": { type: "integer" },
    });
    expect(tools.map((tool) => tool.inputSchema.properties.body.type)).toEqual([
      "string",
      "integer",
    ]);
  });
});

describe("the files of a specUrl", () => {
  const main = specWith({ "/a": posting(ref("a.json")) });
  const sawSecret = ({ requests }) =>
    requests.map(({ url, headers }) => JSON.stringify([url, headers]).includes("s3cret"));

  it("get credentials just as the main file does", async () => {
    const api = await host({ "main.json": main, "a.json": {} });
    const specUrl = `${api.url}/main.json`;
    await open({ specUrl, ...SECRETS }).list();
    await open({ specUrl, baseUrl: "http://127.0.0.1:1", ...SECRETS }).list();
    expect(sawSecret(api)).toEqual([true, true, false, false]);
  });

  it("are beside where the main file was redirected to, and get no credentials there", async () => {
    const mirror = await host({ "v2/main.json": main, "v2/a.json": {} });
    const api = await serve(answer(302, { location: `${mirror.url}/v2/main.json` }));
    expect((await open({ specUrl: api.url, ...SECRETS }).list()).tools).toHaveLength(1);
    expect(sawSecret(mirror)).toEqual([false, false]);
  });

  it("may be redirected within the origin, and are never fetched from another", async () => {
    const other = await serve(answer(200, {}, "{}"));
    const api = await host({
      "main.json": specWith({
        "/a": posting(ref("a.json")),
        "/b": posting(ref("b.json")),
        "/c": posting(ref(`${other.url}/c.json`)),
        "/d": posting(ref(`file://${folderOf({ "d.json": {} })}/d.json`)),
      }),
      "a.json": answer(301, { location: "/moved/a.json" }),
      "moved/a.json": ref("beside.json"),
      "moved/beside.json": {},
      "b.json": answer(302, { location: other.url }),
    });
    const { tools } = await open({ specUrl: `${api.url}/main.json` }).list();
    expect([tools.map((tool) => tool.name), other.requests]).toEqual([["post_a"], []]);
  });

  it.each([
    ["HTTP 500", answer(500)],
    ["HTTP 429", answer(429)],
    ["a lost connection", (response) => response.destroy()],
  ])("fail the whole listing after %s", async (_, handle) => {
    const api = await host({ "main.json": main, "a.json": handle });
    await expect(open({ specUrl: `${api.url}/main.json` }).list()).rejects.toMatchObject({
      code: "backend_unavailable",
      message: expect.stringContaining("/a.json"),
    });
  });

  it("are not fetched for an example or an extension", async () => {
    const schema = { example: ref("a.json"), default: ref("b.json"), "x-sample": ref("c.json") };
    const api = await host({ "main.json": specWith({ "/a": posting(schema) }) });
    const { tools } = await open({ specUrl: `${api.url}/main.json` }).list();
    expect(tools[0].inputSchema.properties.body).toEqual({ default: ref("b.json") });
    expect(api.requests).toHaveLength(1);
  });
});

describe("the files of a specFile", () => {
  it("stay within its folder", async () => {
    const names = ["../outside.json", "../api-2/a.json", "%2e%2e/outside.json", "link.json"];
    const paths = Object.fromEntries(names.map((name, n) => [`/${n}`, posting(ref(name))]));
    const folder = folderOf({
      "api/main.json": specWith({ ...paths, "/inside": posting(ref("here/../api/a.json")) }),
      "api/api/a.json": {},
      "api-2/a.json": { title: "private" },
      "outside.json": { title: "private" },
    });
    symlinkSync("../outside.json", path.join(folder, "api/link.json"));
    const specFile = path.join(folder, "api/main.json");
    const listing = await open({ specFile }).list();
    expect(listing.tools).toHaveLength(1);
    expect(reasonsOf(listing)).toEqual(
      names.map(() => expect.stringContaining("outside the spec's")),
    );
    expect(specFileText(specFile)).not.toMatch(new RegExp(`private|${path.basename(folder)}`));
  });

  it.each([
    ["5000 files", 5000, ""],
    ["100 MB", 2, Buffer.alloc(51 * 1024 * 1024)],
  ])("are limited to %s together", async (limit, count, content) => {
    const allOf = Array.from({ length: count }, (_, n) => ref(`part.json?${n}`));
    const folder = folderOf({
      "main.json": specWith({ "/": posting({ allOf }) }),
      "part.json": content,
    });
    await expect(open({ specFile: path.join(folder, "main.json") }).list()).rejects.toMatchObject({
      code: "invalid_source",
      message: expect.stringContaining(limit),
    });
  });

  it("are sent by apply as written, if there is only one", () => {
    const yaml = "openapi: 3.0.0 # ours\npaths: {}\n";
    expect(specFileText(path.join(folderOf({ "main.yaml": yaml }), "main.yaml"))).toBe(yaml);
  });
});
