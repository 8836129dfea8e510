import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
import { answer, dispatchTo, open, PATHS, SECRETS, serve } from "./fixtures/set-up";
import { convert, specWith } from "./fixtures/specs";

describe("listing", () => {
  const names = async (backend) => (await backend.list()).tools.map((tool) => tool.name);

  it("sends credentials to specUrl only on the API's own origin", async () => {
    const host = await serve(answer(200, {}, JSON.stringify(specWith(PATHS))));
    for (const baseUrl of [host.url, "http://127.0.0.1:1"]) {
      expect(await names(open({ specUrl: host.url, baseUrl, ...SECRETS }))).toEqual([
        "read",
        "write",
      ]);
    }
    expect(host.requests.map((request) => request.headers["x-secret"])).toEqual([
      "s3cret",
      undefined,
    ]);
  });

  it.each([
    [answer(500), "backend_unavailable", /HTTP 500/],
    [answer(200, {}, "<html>"), "invalid_source", /HTML/],
    [answer(200, {}, Buffer.from("title: Müller", "latin1")), "invalid_source", /not UTF-8/],
    [
      (response) => response.writeHead(200, { "content-length": 1e10 }).flushHeaders(),
      "invalid_source",
      /100 MB/,
    ],
  ])("names the cause of a bad fetch %#", async (handle, code, message) => {
    const backend = open({ specUrl: (await serve(handle)).url });
    await expect(backend.list()).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  const accented = JSON.stringify(specWith({ "/a": { get: { summary: "Müller" } } }));
  it.each([
    ["UTF-16", Buffer.from(`\uFEFF${accented}`, "utf16le"), "application/json"],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${accented}`, "utf16le").swap16(), "text/plain"],
    ["UTF-16 by its label", Buffer.from(accented, "utf16le"), "text/plain; charset=utf-16le"],
    ["Latin-1 by its label", Buffer.from(accented, "latin1"), "text/plain; charset=iso-8859-1"],
    ["UTF-8 under a wrong label", Buffer.from(accented), "text/plain; charset=iso-8859-1"],
  ])("reads a spec in %s", async (_, bytes, type) => {
    const host = await serve(answer(200, { "content-type": type }, bytes));
    expect((await open({ specUrl: host.url }).list()).tools[0].description).toBe("Müller");
  });

  it("converts a large file in a worker thread to the very same tools", async () => {
    const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-spec-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const parameters = [{ name: "id", in: "query", schema: { const: 1234567890123456789n } }];
    const item = { get: { summary: "x".repeat(200), parameters } };
    const spec = specWith(
      Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`/${n}`, item])),
    );
    const backend = open({ specFile: path.join(folder, "api.json") });
    await expect(backend.list()).rejects.toMatchObject({ code: "invalid_source" });
    writeFileSync(path.join(folder, "api.json"), stringifyJson(spec));
    const { tools } = await backend.list();
    expect(tools).toEqual(convert(spec).tools);
    expect(stringifyJson(tools[599].inputSchema)).toContain('"const":1234567890123456789');
  });

  it("is called stale after a 404 from a fetched spec's API, but not on every one", async () => {
    const api = await serve(answer(404));
    const backend = open({ specUrl: api.url, baseUrl: api.url });
    expect((await backend.call(dispatchTo(api.url))).stale).toBe(true);
    expect((await backend.call(dispatchTo(api.url))).stale).toBeUndefined();
  });
});
