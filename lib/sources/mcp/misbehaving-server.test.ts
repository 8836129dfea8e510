import { describe, expect, test } from "vitest";

import { answerNextPost, echo, setUp } from "./fixtures/set-up";

describe("a misbehaving server", () => {
  test.each([
    ["repeats its cursor", () => ({ tools: [], nextCursor: "again" })],
    ["pages for ever", (cursor) => ({ tools: [], nextCursor: `${cursor}.` })],
    ["lists no array", () => ({ tools: "none" })],
  ])("that %s is an invalid source", async (_, list) => {
    const { backend, server } = await setUp([]);
    server.list = list;
    await expect(backend.list()).rejects.toMatchObject({ code: "invalid_source" });
  });

  test.each([
    ["modern", ["first", "second"]],
    ["sessions", ["first"]],
  ])("an empty cursor is read as its revision says (%s)", async (protocol, names) => {
    const { backend, server } = await setUp([], { protocol });
    const page = (name) => ({ tools: [{ name, inputSchema: { type: "object" } }] });
    server.list = (cursor) =>
      cursor === "" ? page("second") : { ...page("first"), nextCursor: "" };
    expect((await backend.list()).tools.map((tool) => tool.name)).toEqual(names);
  });

  test("that fails on a later page gives no listing", async () => {
    const { backend, server } = await setUp([]);
    server.list = (cursor) =>
      cursor ? Promise.reject(new Error("down")) : { tools: [], nextCursor: "2" };
    await expect(backend.list()).rejects.toMatchObject({ code: "backend_unavailable" });
  });

  test("that accepts connections and says nothing is never sent a call", async () => {
    const { backend, call, server } = await setUp([echo], {}, { timeoutMs: 150 });
    server.intercept = () => true;
    expect(await call("echo")).toMatchObject({ kind: "not_sent" });
    expect(await backend.probe()).toBe(false);
  });

  test("that crashes on the newest handshake is spoken to in an older one", async () => {
    const { call, server } = await setUp([echo]);
    answerNextPost(server, (response) => response.writeHead(500).end());
    expect(await call("echo")).toMatchObject({ isError: false });
  });

  test("that serves a web page is an invalid source", async () => {
    const { backend, server } = await setUp([]);
    server.intercept = (_, response) =>
      Boolean(response.writeHead(200, { "content-type": "text/html" }).end("<html>"));
    await expect(backend.list()).rejects.toMatchObject({
      code: "invalid_source",
      message: expect.stringMatching(/may be a web page.*often \/mcp or \/sse/),
    });
  });

  test.each([
    [502, "no_answer"],
    [504, "no_answer"],
    [500, "answered"],
  ])("that answers a call with HTTP %i gives %s", async (status, kind) => {
    const { backend, call, server } = await setUp([echo]);
    await backend.list();
    answerNextPost(server, (response) => response.writeHead(status).end());
    expect((await call("echo")).kind).toBe(kind);
    expect(server.calls).toEqual([]);
  });

  test("that never stops answering is cut off at the limit", async () => {
    const { backend, call, server } = await setUp([echo]);
    await backend.list();
    let written = 0;
    answerNextPost(server, (response) => {
      const pour = () => {
        do written += 65_536;
        while (response.write(" ".repeat(65_536)));
      };
      response.writeHead(200, { "content-type": "application/json" }).on("drain", pour);
      pour();
    });
    expect(await call("echo")).toMatchObject({ kind: "answered", isError: true });
    expect(written).toBeLessThan(30 * 1024 * 1024);
  });
});
