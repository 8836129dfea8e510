import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ExactNumber } from "@/lib/platform/json";
import { convert, specWith } from "../fixtures/specs";
import { buildRequest } from "./build-request";

const LIST = ["blue", "black"];
const RGB = { R: 100, G: 200 };

function requestFor(route, operation, args, specOf = specWith) {
  const { tools } = convert(specOf({ [route]: { post: operation } }));
  return buildRequest(tools[0].binding, args);
}
const swagger = (paths) => ({ swagger: "2.0", host: "api.example.com", paths });
const version = (openapi) => (paths) => specWith(paths, { openapi });
const withColor = (route, fields, color, specOf) =>
  requestFor(route, { parameters: [{ name: "color", ...fields }] }, { color }, specOf);
const withBody = (mediaType, media, body, openapi = "3.0.3") =>
  requestFor("/", { requestBody: { content: { [mediaType]: media } } }, { body }, version(openapi));
const formOf = ({ body, headers }) => new Response(body, { headers }).formData();

it.each([
  ["simple", false, "a b/c?d#e", "a%20b%2Fc%3Fd%23e"],
  ["simple", false, LIST, "blue,black"],
  ["simple", false, RGB, "R,100,G,200"],
  ["simple", true, RGB, "R=100,G=200"],
  ["label", false, LIST, ".blue,black"],
  ["label", true, LIST, ".blue.black"],
  ["label", true, RGB, ".R=100.G=200"],
  ["matrix", false, "blue", ";color=blue"],
  ["matrix", false, "", ";color"],
  ["matrix", false, LIST, ";color=blue,black"],
  ["matrix", true, LIST, ";color=blue;color=black"],
  ["matrix", true, RGB, ";R=100;G=200"],
])("writes a %s path parameter (explode %s) %j", (style, explode, value, text) => {
  const { url } = withColor("/c/{color}", { in: "path", style, explode }, value);
  expect(url.pathname).toBe(`/c/${text}`);
});

it.each([
  [{}, "a&b=c+d é", "?color=a%26b%3Dc%2Bd%20%C3%A9"],
  [{}, "", "?color="],
  [{}, false, "?color=false"],
  [{}, null, ""],
  [{}, LIST, "?color=blue&color=black"],
  [{}, RGB, "?R=100&G=200"],
  [{ explode: false }, ["a,b", "c"], "?color=a%2Cb,c"],
  [{ explode: false }, RGB, "?color=R,100,G,200"],
  [{ explode: false }, [], ""],
  [{ style: "spaceDelimited" }, LIST, "?color=blue%20black"],
  [{ style: "pipeDelimited" }, LIST, "?color=blue%7Cblack"],
  [
    { style: "deepObject" },
    { R: 1, x: { y: [2] } },
    "?color%5BR%5D=1&color%5Bx%5D%5By%5D%5B0%5D=2",
  ],
  [{ allowReserved: true }, "a/b:c&d#e", "?color=a/b:c%26d%23e"],
  [{ allowReserved: true }, "a%2Fb%2f 100%", "?color=a%2Fb%2f%20100%25"],
  [{}, "a%2Fb", "?color=a%252Fb"],
  [{ explode: "false" }, LIST, "?color=blue,black"],
  [{ content: { "application/json": {} } }, { R: 1 }, "?color=%7B%22R%22%3A1%7D"],
])("writes the query parameter %j %j", (fields, value, search) => {
  expect(withColor("/", { in: "query", ...fields }, value).url.search).toBe(search);
});

it.each([
  [undefined, "?color=blue,black"],
  ["multi", "?color=blue&color=black"],
  ["ssv", "?color=blue%20black"],
  ["tsv", "?color=blue%09black"],
  ["pipes", "?color=blue%7Cblack"],
])("writes Swagger's collectionFormat %s", (collectionFormat, search) => {
  const fields = { in: "query", type: "array", collectionFormat };
  expect(withColor("/", fields, LIST, swagger).url.search).toBe(search);
});

it("writes header and cookie parameters", () => {
  expect(withColor("/", { in: "header" }, LIST).headers).toEqual({ color: "blue,black" });
  expect(withColor("/", { in: "header", explode: true }, RGB).headers.color).toBe("R=100,G=200");
  expect(withColor("/", { in: "cookie" }, "a; b=c").headers.cookie).toBe("color=a%3B%20b%3Dc");
});

it("keeps a query that is written into the path, and drops a fragment", () => {
  expect(withColor("/c?acl#v2", { in: "query" }, "x").url.href).toBe(
    "https://api.example.com/c?acl&color=x",
  );
});

describe("an argument cannot leave its place", () => {
  const refused = expect.objectContaining({ code: "invalid_arguments" });

  it.each(["", ".", "..", "../admin", "a\\..\\b", "..;x", {}, null, "\ud800"])(
    "refuses the path value %j",
    (value) => {
      expect(() => withColor("/c/{color}/x", { in: "path" }, value)).toThrow(refused);
    },
  );

  it("refuses a dot segment that a style completes", () => {
    expect(() => withColor("/c/{color}", { in: "path", style: "label" }, "")).toThrow(refused);
  });

  it("refuses a header value with a line break", () => {
    expect(() => withColor("/", { in: "header" }, "a\r\nX-Admin: 1")).toThrow(refused);
  });

  it.each([
    [{ in: "header" }, " padded"],
    [{ in: "query", style: "pipeDelimited" }, ["a|b", "c"]],
    [{ in: "query", style: "spaceDelimited" }, ["New York"]],
    [{ in: "cookie", style: "cookie" }, "a; admin=1"],
    [{ in: "cookie", style: "cookie" }, { "a=1; admin": 1 }],
  ])("refuses what %j would deliver as another value", (fields, value) => {
    expect(() => withColor("/", fields, value)).toThrow(refused);
  });

  it.each(["%2e%2E", ".%2e", "%2E", "..;x", "a%2f..%2fb"])(
    "refuses %s in a reserved path",
    (value) => {
      const fields = { in: "path", allowReserved: true };
      expect(() => withColor("/c/{color}", fields, value, version("3.2.0"))).toThrow(refused);
    },
  );

  it("refuses an exploded object that sets another parameter", () => {
    const parameters = ["filter", "tenant"].map((name) => ({ name, in: "query" }));
    expect(() => requestFor("/", { parameters }, { filter: { tenant: "other" } })).toThrow(refused);
  });

  it("sends any path value as exactly one segment, or refuses it", () => {
    const { binding } = convert(specWith({ "/c/{id}/x": { get: {} } })).tools[0];
    const unit = fc.constantFrom(".", "/", "\\", "%2e", "%", "?", "#", "@", "\t", "a");
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 5 }), (id) => {
        let url: URL;
        try {
          ({ url } = buildRequest(binding, { id }));
        } catch (error) {
          expect(error).toEqual(refused);
          return;
        }
        expect(url.href).toBe(`https://api.example.com/c/${encodeURIComponent(id)}/x`);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("a number", () => {
  it.each([
    [new ExactNumber("1234567890123456789"), "1234567890123456789"],
    [new ExactNumber("0.12345678901234567890"), "0.12345678901234567890"],
    [new ExactNumber("1.234567890123456789e18"), "1234567890123456789"],
    [1e21, "1000000000000000000000"],
    [-1e-7, "-0.0000001"],
    [new ExactNumber("1e999999999"), "1e999999999"],
  ])("%s is written in full outside JSON", async (value, text) => {
    expect(withColor("/{color}", { in: "path" }, value).url.pathname).toBe(`/${text}`);
    expect(withColor("/", { in: "query" }, [value]).url.search).toBe(`?color=${text}`);
    expect(withColor("/", { in: "query", style: "deepObject" }, { a: value }).url.search).toBe(
      `?color%5Ba%5D=${text}`,
    );
    expect(withColor("/", { in: "header" }, value).headers.color).toBe(text);
    expect(withColor("/", { in: "cookie" }, value).headers.cookie).toBe(`color=${text}`);
    expect(withBody("text/plain", {}, value).body).toBe(text);
    expect(withBody("application/x-www-form-urlencoded", {}, { a: value }).body).toBe(`a=${text}`);
    expect(String(withBody("multipart/form-data", {}, { a: value }).body)).toContain(
      `name="a"\r\n\r\n${text}\r\n`,
    );
  });

  it("keeps every digit inside JSON", async () => {
    const value = { id: new ExactNumber("1234567890123456789") };
    const json = '{"id":1234567890123456789}';
    const content = { "application/json": {} };
    expect(withBody("application/json", {}, value).body).toBe(json);
    expect(withColor("/", { in: "query", content }, value).url.searchParams.get("color")).toBe(
      json,
    );
    expect(withColor("/", { in: "header", content }, value).headers.color).toBe(json);
    for (const type of ["multipart/form-data", "application/x-www-form-urlencoded"]) {
      expect((await formOf(withBody(type, {}, { a: value }))).get("a")).toBe(json);
    }
  });
});

describe("OpenAPI 3.2", () => {
  const write = (route, fields, value) => withColor(route, fields, value, version("3.2.0"));

  it.each([
    ["a%2C b!/=", "color=a%2C b!/="],
    [LIST, "color=blue; color=black"],
    [RGB, "R=100; G=200"],
  ])("writes %j in the cookie style without escaping", (value, cookie) => {
    expect(write("/", { in: "cookie", style: "cookie" }, value).headers.cookie).toBe(cookie);
  });

  it("allows reserved characters in a path and a cookie, but none that would end the value", () => {
    const { url } = write("/{color}", { in: "path", allowReserved: true }, "a:b%2F/?#");
    expect(url.pathname).toBe("/a:b%2F%2F%3F%23");
    const { headers } = write("/", { in: "cookie", allowReserved: true }, "a/b%20;");
    expect(headers.cookie).toBe("color=a/b%20%3B");
  });

  it.each([
    [
      "application/x-www-form-urlencoded",
      { q: "a&b", tags: LIST },
      "?q=a%26b&tags=blue&tags=black",
    ],
    ["application/x-www-form-urlencoded", "q=a%26b&c=é#", "?q=a%26b&c=%C3%A9%23"],
    ["application/json", { R: 1 }, "?%7B%22R%22%3A1%7D"],
    ["application/jsonpath", "$.a[1]", "?%24.a%5B1%5D"],
  ])("writes a whole query string as %s", (type, value, search) => {
    expect(write("/", { in: "querystring", content: { [type]: {} } }, value).url.search).toBe(
      search,
    );
  });

  it("refuses a query string that sets what the route fixes", () => {
    const content = { "application/x-www-form-urlencoded": {} };
    expect(() => write("/?mode=safe", { in: "querystring", content }, { mode: "x" })).toThrow(
      "another parameter",
    );
  });

  it.each([
    ["application/jsonl", '{"R":100,"G":200}\n1\n'],
    ["application/geo+json-seq", '\x1e{"R":100,"G":200}\n\x1e1\n'],
  ])("sends a list as %s", (type, text) => {
    expect(withBody(type, { itemSchema: {} }, [RGB, 1], "3.2.0").body).toBe(text);
  });
});

describe("bodies", () => {
  const PIXEL = "data:image/png;base64,AP8=";
  const bytesOf = async (file) => [...new Uint8Array(await file.arrayBuffer())];

  it("sends a string in a multipart field with no type as a file, from 3.1 on", async () => {
    const properties = {
      file: {},
      files: { type: "array", items: { description: "Scans" } },
      any: {},
      link: { type: "string" },
      notes: {},
      title: { description: "The title" },
    };
    const body = {
      notes: "text",
      title: "Hello",
      file: PIXEL,
      files: ["text", PIXEL],
      any: RGB,
      link: PIXEL,
    };
    const send = (openapi) =>
      formOf(withBody("multipart/form-data", { schema: { properties } }, body, openapi));
    const form = await send("3.1.0");
    expect(await bytesOf(form.get("file"))).toEqual([0, 255]);
    expect(await Promise.all(form.getAll("files").map((file) => file.size))).toEqual([4, 2]);
    expect([form.get("any"), form.get("link")]).toEqual([JSON.stringify(RGB), PIXEL]);
    expect([form.get("notes").size, form.get("title")]).toEqual([4, "Hello"]);
    expect((await send("3.0.3")).getAll("files")[0]).toBe("text");
  });

  it("sends a data URL as bytes in a field whose encoding is a binary type", async () => {
    const media = { encoding: { logo: { contentType: "image/png" } } };
    const form = await formOf(withBody("multipart/form-data", media, { logo: PIXEL }));
    expect(await bytesOf(form.get("logo"))).toEqual([0, 255]);
  });

  it.each([
    ["text/plain", "\ud83d"],
    ["multipart/form-data", { a: "\ud83d" }],
    ["image/png", "data:;base64,AP8=AP8="],
    ["image/png", "data:;base64,AAAAA"],
  ])("refuses a %s body that would lose part of %j", (type, body) => {
    expect(() => withBody(type, {}, body)).toThrow(
      expect.objectContaining({ code: "invalid_arguments" }),
    );
  });

  it("names the charset that the text is really in", () => {
    const typeOf = (text) =>
      withBody("text/plain; charset=ISO-8859-1", {}, text).headers["content-type"];
    expect(["Muller", "Müller"].map(typeOf)).toEqual([
      "text/plain; charset=ISO-8859-1",
      "text/plain; charset=utf-8",
    ]);
  });

  it("sends JSON under its declared media type", () => {
    expect(withBody("application/vnd.api+json", {}, { a: null })).toMatchObject({
      headers: { "content-type": "application/vnd.api+json" },
      body: '{"a":null}',
    });
  });

  it("sends a form, following each field's encoding", async () => {
    const media = { encoding: { meta: { style: "deepObject" }, ids: { explode: false } } };
    const fields = { name: "a&b", tags: LIST, ids: [1, 2], meta: { k: "v" }, rgb: RGB, none: null };
    expect([
      ...(await formOf(withBody("application/x-www-form-urlencoded", media, fields))),
    ]).toEqual([
      ["name", "a&b"],
      ["tags", "blue"],
      ["tags", "black"],
      ["ids", "1,2"],
      ["meta[k]", "v"],
      ["rgb", JSON.stringify(RGB)],
    ]);
  });

  it("sends multipart fields, text files and data URLs", async () => {
    const file = { type: "string", format: "binary" };
    const media = { schema: { properties: { files: { type: "array", items: file } } } };
    const files = ["plain", "data:image/png;name=a%20b.png;base64,AP8="];
    const request = withBody("multipart/form-data", media, { files, rgb: RGB, 'a"\r\nb': 1 });
    const form = await formOf(request);
    const [plain, image] = form.getAll("files");
    expect(await plain.text()).toBe("plain");
    expect([image.name, image.type]).toEqual(["a b.png", "image/png"]);
    expect([...new Uint8Array(await image.arrayBuffer())]).toEqual([0, 255]);
    expect([...form].slice(2)).toEqual([
      ["rgb", JSON.stringify(RGB)],
      ['a"\r\nb', "1"],
    ]);
    expect(request.body.toString()).toContain('name="rgb"\r\nContent-Type: application/json');
  });

  it("sends text as it is, and a data URL as its bytes", () => {
    expect(withBody("application/xml", {}, "<a/>").body).toBe("<a/>");
    expect(withBody("image/png", {}, "data:;base64,AP8=").body).toEqual(Buffer.from([0, 255]));
  });

  it("sends Swagger's body and formData parameters as `body`", async () => {
    const send = (parameters, body) => requestFor("/", { parameters }, { body }, swagger);
    expect(send([{ name: "pet", in: "body", schema: {} }], { a: 1 }).body).toBe('{"a":1}');
    const tags = { name: "tags", in: "formData", type: "array" };
    expect(send([tags], { tags: LIST }).body).toBe("tags=blue,black");
    const form = await formOf(
      send([{ name: "file", in: "formData", type: "file" }], { file: "hi" }),
    );
    expect(await form.get("file").text()).toBe("hi");
  });
});

it("refuses an argument that takes too many steps to write, unless it goes as JSON", () => {
  const many = { a: Array(150_000).fill(0) };
  const longNamed = { ["a".repeat(1_000_000)]: Array(30).fill(0) };
  const limit = "the limit of 20,000,000 steps";
  expect(() => withBody("multipart/form-data", {}, many)).toThrow(limit);
  expect(() => withBody("multipart/form-data", {}, longNamed)).toThrow(limit);
  expect(() => withBody("application/x-www-form-urlencoded", {}, longNamed)).toThrow(limit);
  expect(() => withColor("/", { in: "query", style: "deepObject" }, longNamed)).toThrow(limit);
  expect(withBody("application/json", {}, many).body).toBe(JSON.stringify(many));
});
