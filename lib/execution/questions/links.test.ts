import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";
import { askingTools, LINK, round, SIGN_IN, textOf } from "./fixtures/asking-tools";

const { tools, visits: allVisits } = askingTools(false);
let node;
let server;

beforeAll(async () => {
  node = await startTestNode();
  server = await startMcpBackend(tools);
  await node.admin.addSource("sessions", { type: "mcp", url: server.url });
});
afterAll(async () => {
  await node?.stop();
  await server?.close();
});

const newRun = () => node.admin.startRun({ userId: randomUUID() });

describe("error -32042", () => {
  const signIn = (refusals, more) => ({
    tool: "sessions.sign_in",
    arguments: { id: randomUUID(), refusals },
    ...more,
  });
  const visitsOf = (args) => allVisits.get(args.arguments.id);

  test("keeps its link and its source over HTTP, and leaves the key free", async () => {
    const run = await newRun();
    const args = signIn(1);
    const call = async () =>
      (await run.call(args.tool, args.arguments, { idempotencyKey: "k" })).body;
    const { status, result } = await call();
    expect(status).toBe("tool_error");
    expect(textOf(result)).toMatch(/^The source "sessions" .*Sign in first/);
    expect(textOf(result)).toContain(`Pay here\n${SIGN_IN}\n`);
    expect(result.structuredContent).toEqual({
      source: "sessions",
      data: { elicitations: [LINK] },
    });
    expect((await call()).status).toBe("ok");
  });

  test.each([
    ["accept", 1, "Signed in", 2],
    ["accept", 9, SIGN_IN, 2],
    ["decline", 1, SIGN_IN, 1],
  ])("is retried at most once: %s, with %i refusals", async (action, refusals, text, visits) => {
    const run = await newRun();
    const args = signIn(refusals, { idempotencyKey: "k" });
    const seen = [];
    const answer = async ({ params }) => seen.push(params) && { action };
    const { call } = await connectMcp(node.url, run.token, "1.x", {
      elicitation: { url: {} },
      answer,
    });
    expect(textOf(await call("execute_tool", args))).toContain(text);
    expect(seen).toMatchObject([{ url: SIGN_IN, message: expect.stringContaining('"sessions"') }]);
    expect(visitsOf(args)).toBe(visits);
  });

  test("is not retried again for an answer that comes twice", async () => {
    const { token } = await newRun();
    const send = (args, answering) => round(node.url, token, args, answering);
    const args = signIn(1);
    const answering = { to: await send(args), answer: { action: "accept" } };
    await Promise.all([send(args, answering), send(args, answering)]);
    expect(textOf(await send(args, answering))).toBe("Signed in");
    expect(visitsOf(args)).toBe(2);
  });
});
