import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { stillRuns } from "@/lib/catalog/compatibility";
import { digestOf } from "@/lib/catalog/digest";
import { isAsListed } from "@/lib/catalog/digest-listing";
import { sha256 } from "@/lib/platform/json";
import { compileSchema } from "@/lib/platform/json-schema";
import { buildRequest } from "../call/build-request";
import { convert, convertOne, specWith } from "../fixtures/specs";

const names = (listing) => listing.tools.map((tool) => tool.name);
const query = (name, more = {}) => ({ name, in: "query", schema: { type: "string" }, ...more });
const bodyOf = (content) => convertOne({ requestBody: { content } });

describe("names", () => {
  const paths = {
    "/users/{id}": { get: {}, put: { operationId: "save" } },
    "/teams": { put: { operationId: "save" }, get: { operationId: "teams/list all" } },
    "/a-b": { get: {} },
    "/a_b": { get: {} },
    "/pets": { get: {}, post: { operationId: "get_pets" } },
  };

  it("keeps an operationId as written and makes a distinct name for every other operation", () => {
    expect(names(convert(specWith(paths)))).toEqual([
      "get_users_by_id",
      "save_put_users_by_id",
      "save_put_teams",
      "teams/list all",
      expect.stringMatching(/^get_a_b_\w{8}$/),
      expect.stringMatching(/^get_a_b_\w{8}$/),
      expect.stringMatching(/^get_pets_\w{8}$/),
      "get_pets",
    ]);
  });

  it("gives each operation the same name however the spec is ordered", () => {
    const routes = (order) =>
      Object.fromEntries(
        convert(specWith(order)).tools.map((tool) => [tool.name, tool.binding.operation]),
      );
    expect(Object.keys(routes(paths))).toHaveLength(8);
    expect(routes(Object.fromEntries(Object.entries(paths).reverse()))).toEqual(routes(paths));
  });
});

describe("filters", () => {
  const spec = specWith({
    "/pets": { get: { operationId: "listPets", tags: ["pets"] } },
    "/pets/{id}": { delete: { operationId: "deletePet", tags: ["pets", "admin"] } },
    "/users": { get: { operationId: "listUsers" } },
  });
  it.each([
    [{ include: { tags: ["pets"] } }, ["listPets", "deletePet"]],
    [{ include: { tags: ["admin"], paths: ["/users"] } }, ["deletePet", "listUsers"]],
    [{ include: { paths: ["/pets*"] }, exclude: { tags: ["admin"] } }, ["listPets"]],
    [{ exclude: { names: ["list*"] } }, ["deletePet"]],
    [{ tools: ["list*"], include: { tags: ["pets"] } }, ["listPets"]],
    [{ tools: [] }, []],
  ])("%j lets in %j", (config, expected) => {
    expect(convert(spec, config)).toMatchObject({ skipped: [] });
    expect(names(convert(spec, config))).toEqual(expected);
  });
});

describe("base URLs", () => {
  const paths = { "/pets": { get: {} } };
  const regional = [
    { url: "https://{region}.example.com/v1/", variables: { region: { default: "eu" } } },
  ];
  const swagger = (fields) => ({ swagger: "2.0", paths, ...fields });
  const specUrl = "http://docs.example.com/specs/api.json";
  it.each([
    [specWith(paths, { servers: regional }), {}, "https://eu.example.com/v1"],
    [
      specWith(paths, { servers: regional }),
      { serverVariables: { region: "us" } },
      "https://us.example.com/v1",
    ],
    [
      specWith(paths, { servers: regional }),
      { baseUrl: "http://proxy.example.com/x/?k=1" },
      "http://proxy.example.com/x",
    ],
    [specWith(paths, { servers: [{ url: "/v2" }] }), { specUrl }, "http://docs.example.com/v2"],
    [specWith(paths, { servers: [] }), { specUrl }, "http://docs.example.com"],
    [
      specWith(paths, { servers: [{ url: "/v2" }, { url: "https://u:p@b.example.com" }] }),
      {},
      "https://b.example.com",
    ],
    [specWith({ "/pets": { servers: regional, get: {} } }), {}, "https://eu.example.com/v1"],
    [
      swagger({ host: "example.com", basePath: "/v1", schemes: ["http", "https"] }),
      {},
      "https://example.com/v1",
    ],
    [swagger({ host: "example.com", schemes: ["http"] }), {}, "http://example.com"],
    [swagger({ basePath: "/v1" }), { specUrl }, "http://docs.example.com/v1"],
  ])("case %# goes to its server", (spec, config, url) => {
    expect(convert(spec, config).tools[0].binding.url).toBe(url);
  });
});

describe("arguments", () => {
  it("merges path-item parameters, suffixes clashing names and adds undeclared path ones", () => {
    const item = {
      parameters: [{ name: "id", in: "path" }, query("limit"), query("page")],
      post: {
        parameters: [query("id"), query("limit", { required: true }), query("body")],
        requestBody: { content: { "application/json": {} } },
      },
    };
    const { inputSchema, binding } = convert(specWith({ "/{org}/{id}": item })).tools[0];
    expect(Object.keys(inputSchema.properties)).toEqual([
      "org",
      "id_path",
      "limit",
      "page",
      "id_query",
      "body_query",
      "body",
    ]);
    expect(inputSchema).toMatchObject({
      required: ["org", "id_path", "limit"],
      additionalProperties: false,
    });
    expect(binding.arguments.id_query).toMatchObject({ in: "query", name: "id" });
  });

  it("offers no argument for a configured header, a credential or one of our own headers", () => {
    const headers = [
      "X-Tenant",
      "x-api-key",
      "Authorization",
      "Host",
      "Toolcrib-Context",
      "X-Free",
    ];
    const parameters = [
      ...headers.map((name) => ({ name, in: "header", required: true })),
      query("token"),
      { name: "session", in: "cookie" },
    ];
    const securitySchemes = { key: { type: "apiKey", in: "header", name: "X-Api-Key" } };
    const { tools } = convert(
      specWith({ "/": { get: { parameters } } }, { components: { securitySchemes } }),
      {
        headers: { "x-tenant": "acme", Cookie: "a=1; session=2" },
        auth: { type: "apiKey", in: "query", name: "token", value: "secret" },
      },
    );
    expect(Object.keys(tools[0].inputSchema.properties)).toEqual(["X-Free"]);
  });

  it("changes nothing else when an optional argument that shares a schema is added", () => {
    const schemas = { Tree: { properties: { parent: { $ref: "#/components/schemas/Tree" } } } };
    const schema = { $ref: "#/components/schemas/Tree" };
    const requestBody = { content: { "application/json": { schema } } };
    const before = convertOne({ requestBody }, schemas);
    const after = convertOne({ requestBody, parameters: [query("near", { schema })] }, schemas);
    expect(after).toMatchObject(before);
    expect(after.inputSchema.$defs.Tree).toEqual(before.inputSchema.$defs.Tree);
  });

  it.each([
    [["application/xml", "application/json"], "application/json", "json"],
    [
      ["application/json-patch+json", "application/merge-patch+json"],
      "application/merge-patch+json",
      "json",
    ],
    [
      ["multipart/form-data", "application/x-www-form-urlencoded"],
      "application/x-www-form-urlencoded",
      "form",
    ],
    [["*/*"], "application/json", "json"],
    [["application/xml"], "application/xml", "text"],
    [["image/png"], "image/png", "bytes"],
  ])("of the bodies %j sends %s", (offered, mediaType, format) => {
    const { binding } = bodyOf(Object.fromEntries(offered.map((type) => [type, {}])));
    expect(binding.arguments.body).toEqual({ in: "body", mediaType, format });
  });

  it("leaves out a body that admits no field", () => {
    const schema = { type: "object", properties: {}, additionalProperties: false };
    expect(bodyOf({ "application/json": { schema } }).inputSchema.properties).toEqual({});
  });
});

describe("the Accept header", () => {
  const V1 = "application/vnd.depot.2023-01-01+json";
  const offering = (...types) => ({ content: Object.fromEntries(types.map((type) => [type, {}])) });
  const acceptOf = (spec, config) =>
    buildRequest(convert(spec, config).tools[0].binding, {}).headers.accept;
  const answering = (responses) => specWith({ "/": { get: { responses } } });

  it.each([
    [{ 200: offering(V1), 404: offering("application/json") }, V1],
    [{ 200: offering("text/csv", V1, "application/vnd.depot.2024-01-01+json") }, V1],
    [{ 200: offering("application/json; version=2") }, "application/json; version=2"],
    [{ 200: offering("application/vnd.depot.v2+xml") }, "application/vnd.depot.v2+xml"],
    [{ 200: offering(V1), 202: offering("application/hal+json") }, `${V1}, application/hal+json`],
    [{ default: offering(V1) }, V1],
    [{ 200: offering(V1, "application/json; charset=utf-8") }, undefined],
    [{ 200: offering("text/csv", "application/pdf") }, "text/csv, application/pdf, */*;q=0.8"],
    [{ 200: offering(V1, "*/*") }, `${V1}, */*;q=0.8`],
    [{ 200: offering("*/*") }, undefined],
    [{ 204: {}, default: offering("application/problem+json") }, undefined],
  ])("for %j is %s", (responses, accept) => {
    expect(acceptOf(answering(responses))).toBe(accept);
  });

  it("follows Swagger's `produces`, and yields to a configured one", () => {
    const spec = {
      swagger: "2.0",
      host: "example.com",
      produces: [V1],
      paths: { "/": { get: {} } },
    };
    expect(acceptOf(spec)).toBe(V1);
    expect(acceptOf(spec, { headers: { Accept: "text/csv" } })).toBeUndefined();
  });

  it.each([
    ["text/csv", true],
    [V1, false],
  ])("leaves a version that was stored without %s as it is: %s", (type, unchanged) => {
    const [definition] = convert(answering({ 200: offering(type) })).tools;
    const stored = digestOf("a.b", {
      ...definition,
      binding: { ...definition.binding, accept: undefined },
    });
    expect(isAsListed({ id: "a.b", digest: digestOf("a.b", definition), definition }, stored)).toBe(
      unchanged,
    );
  });

  it("keeps a version without one running, but not one that asks for another", () => {
    const [tool] = convert(answering({ 200: offering(V1) })).tools;
    const asking = (accept) => ({ ...tool, binding: { ...tool.binding, accept } });
    expect(stillRuns(asking(undefined), tool)).toBe(true);
    expect(stillRuns(asking("application/vnd.depot.2022-01-01+json"), tool)).toBe(false);
  });
});

it("tells how to write an untyped file, and keeps the version that did not know it running", () => {
  const content = { "multipart/form-data": { schema: { properties: { file: {} } } } };
  const [before, after] = ["3.0.3", "3.1.0"].map(
    (openapi) =>
      convert(specWith({ "/": { post: { requestBody: { content } } } }, { openapi })).tools[0],
  );
  expect(after.inputSchema.properties.body.description).toMatch(/^A file in file: .*base64/);
  expect(stillRuns(before, after)).toBe(true);
});

describe("OpenAPI 3.2", () => {
  const pet = { type: "object", properties: { name: { type: "string" } } };
  const components = { mediaTypes: { Pet: { schema: pet } } };
  const listingOf = (item) =>
    convert(specWith({ "/pets": item }, { openapi: "3.2.0", components }));

  it("has a tool or a reason for every method", () => {
    const additionalOperations = { COPY: {}, Purge: {}, QUERY: {}, CONNECT: {}, "A B": {} };
    const { tools, skipped } = listingOf({ query: {}, additionalOperations });
    expect(tools.map((tool) => [tool.name, tool.binding.operation, tool.sideEffect])).toEqual([
      ["query_pets", "QUERY /pets", "read"],
      ["copy_pets", "COPY /pets", "write"],
      ["purge_pets", "Purge /pets", "write"],
    ]);
    expect(skipped.map((one) => one.name)).toEqual(["QUERY /pets", "A B /pets", "connect_pets"]);
  });

  it("follows a media type's $ref in a body, a parameter and a response", () => {
    const content = { "application/json": { $ref: "#/components/mediaTypes/Pet" } };
    const parameters = [{ name: "like", in: "query", content }];
    const post = { parameters, requestBody: { content }, responses: { 200: { content } } };
    const [{ inputSchema, outputSchema }] = listingOf({ post }).tools;
    expect([inputSchema.properties, outputSchema]).toEqual([{ like: pet, body: pet }, pet]);
  });

  it("takes a sequence as a list of its items, and skips parts that go by position", () => {
    const sending = (type) => ({ requestBody: { content: { [type]: { itemSchema: pet } } } });
    const item = { post: sending("application/x-ndjson"), put: sending("multipart/form-data") };
    const { tools, skipped } = listingOf(item);
    expect(tools[0].inputSchema.properties.body).toEqual({ type: "array", items: pet });
    expect(skipped).toEqual([{ name: "put_pets", reason: expect.stringContaining("multipart") }]);
  });
});

it("classes an operation by its method, unless the spec says otherwise", () => {
  const item = {
    get: {},
    head: {},
    put: {},
    delete: {},
    post: { "x-toolcrib-side-effect": "read" },
  };
  const classes = convert(specWith({ "/": item })).tools.map((tool) => tool.sideEffect);
  expect(classes).toEqual(["read", "read", "write", "destructive", "read"]);
});

it.each([
  [{ summary: "List pets", description: "Newest first." }, "List pets\n\nNewest first."],
  [{ summary: "List pets", description: "List pets, newest first." }, "List pets, newest first."],
  [{ summary: "Old\0", deprecated: true }, "Old\n\nDeprecated."],
  [{}, "POST /things"],
])("describes %j", (operation, description) => {
  expect(convertOne(operation).description).toBe(description);
});

it("skips each unusable operation with its reason and brings in the rest", () => {
  const listing = convert(
    specWith({
      "/a": { get: { parameters: [{ $ref: "#/components/parameters/gone" }] }, trace: {} },
      "/b": { post: { requestBody: { content: { "multipart/mixed": {} } } } },
      "/c/../d": { get: {} },
      "/e": { get: { "x-toolcrib-side-effect": "safe" } },
      "/g": { get: { parameters: [{ $ref: "common.yaml#/Page" }] } },
      "/f": { get: { responses: { 200: { $ref: "#/gone" } } } },
    }),
  );
  expect(names(listing)).toEqual(["get_f"]);
  expect(listing.skipped).toEqual([
    { name: "get_a", reason: expect.stringContaining("#/components/parameters/gone") },
    { name: "trace_a", reason: expect.stringContaining("TRACE") },
    { name: "post_b", reason: expect.stringContaining("multipart/mixed") },
    { name: "get_c_d", reason: expect.stringContaining("dot segment") },
    { name: "get_e", reason: expect.stringContaining("x-toolcrib-side-effect") },
    { name: "get_g", reason: expect.stringContaining('"common.yaml#/Page" was not followed') },
  ]);
});

it("turns every operation of ReadMe's example specs into valid JSON Schema 2020-12", () => {
  const root = "node_modules/@readme/oas-examples";
  const files = readdirSync(root, { recursive: true }).filter((file) => /^\d.*\.json$/.test(file));
  const ajv = new Ajv2020();
  const listings = files.map((file) =>
    convert(readFileSync(path.join(root, file), "utf8"), { baseUrl: "http://127.0.0.1" }),
  );
  const tools = listings.flatMap((listing) => listing.tools);
  expect(tools.length).toBeGreaterThan(600);
  expect(listings.flatMap((listing) => listing.skipped)).toEqual([]);
  for (const schema of tools.flatMap((tool) => [tool.inputSchema, tool.outputSchema ?? {}])) {
    expect(ajv.validateSchema(schema), JSON.stringify(ajv.errors)).toBe(true);
    compileSchema(schema)({ body: {} });
  }
});

it("gives ReadMe's 2.0 and 3.0 specs the digests that are already stored", () => {
  const root = "node_modules/@readme/oas-examples";
  const digests = ["2.0/json/petstore", "3.0/json/petstore", "3.0/json/schema-types"]
    .concat("3.0/json/parameters-style", "3.0/json/file-uploads", "3.0/json/circular")
    .map((file) => readFileSync(path.join(root, `${file}.json`), "utf8"))
    .flatMap((spec) => convert(spec, { baseUrl: "http://127.0.0.1" }).tools)
    .map((tool) => digestOf(tool.name, tool));
  expect(sha256(digests.join())).toBe(
    "564e415983aa60bef1100ad3204a86fea7807572c98720e83713bef3cf600ab4",
  );
});
