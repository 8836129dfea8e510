import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { EVENTUALLY } from "@/test/support/api";
import { BOTH, beginCall, connectAsked, FORMS, LINKS } from "@/test/support/asked-client";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp, MCP_CLIENTS } from "@/test/support/mcp-clients";
import { allowClient } from "@/test/support/signed-in-user";
import { startTestNode } from "@/test/support/test-node";
import { LONGEST_QUESTION } from "./word-confirmation";

const inputSchema = { type: "object", properties: { owner: {}, token: {} } };
const annotations = { readOnlyHint: false, destructiveHint: true };
const names = ["drop", "purge", "move", "wipe"];
const backend = await startMcpBackend(names.map((name) => ({ name, annotations, inputSchema })));
const provider = await startIdentityProvider();
const node = await startTestNode({
  ...provider.env,
  TOOLCRIB_JWT_ISSUER: provider.env.TOOLCRIB_OIDC_ISSUER,
});
afterAll(() => node.stop().then(() => Promise.all([backend.close(), provider.stop()])));

const { admin } = node;
await admin.addSource("git", { type: "mcp", url: backend.url });
await admin.ok("PUT", "agents/desk", { tools: ["git.drop"], discoverable_tools: ["git.*"] });
await admin.patchTool("git.purge", { approval: true });
await admin.patchTool("git.move", {
  overlay: { pinned: { "/owner": "principal.userId", "/token": "'a-secret'" } },
});
const USERS = { approval: true, approver: "user" };
await admin.ok("PUT", "policies/confirm", {
  tools: ["git.drop", "git.purge", "git.move"],
  ...USERS,
});

let users = 0;

/** A user of their own, with a personal key, and arguments by which the backend knows their calls. */
async function setUp() {
  const user = { tenantId: "acme", userId: `user-${++users}` };
  const request = { kind: "personal", name: "Desk", principal: user, agent: "desk" };
  const { key } = await admin.ok("POST", "keys", request);
  const args = { repo: user.userId };
  const approvals = async () => (await admin.ok("GET", `approvals?user=${user.userId}`)).items;
  return {
    ...{ user, key, args, approvals },
    statuses: async () => (await approvals()).map(({ status }) => status),
    sent: () => backend.calls.filter((call) => call.arguments.repo === args.repo).length,
    begin: (more = {}, modes = FORMS) =>
      beginCall(node.url, key, modes, { tool: "git.drop", arguments: args, ...more }),
    decide: async (decision) =>
      admin.ok("POST", `approvals/${(await approvals())[0].id}`, { decision, user }),
  };
}

function configure(settings) {
  const before = Object.fromEntries(
    Object.keys(settings).map((key) => [key, node.ctx.config[key]]),
  );
  Object.assign(node.ctx.config, settings);
  onTestFinished(() => void Object.assign(node.ctx.config, before));
}

describe.each(MCP_CLIENTS)("the %s client", (kind) => {
  test("shows the call, and a yes sends it once", async () => {
    const { key, args, user, sent, approvals } = await setUp();
    const { json, questions } = await connectAsked(node.url, key, kind, BOTH, () => "accept");
    expect(await json("git__drop", args)).toEqual(args);
    expect(questions).toMatchObject([{ message: expect.stringContaining(`"${args.repo}"`) }]);
    expect(questions[0].requestedSchema).toEqual({ type: "object", properties: {} });
    expect(sent()).toBe(1);
    expect(await approvals()).toMatchObject([
      { status: "used", decidedBy: `user:acme/${user.userId}`, decidedVia: "mcp:key:Desk" },
    ]);
  });

  test("leaves a dismissed call pending, asks again at its repeat, and denies it on a no", async () => {
    const { args, user, sent, statuses } = await setUp();
    const actions = ["cancel", "decline"];
    const { token } = await admin.startRun(user);
    const { execute } = await connectAsked(node.url, token, kind, {}, () => actions.shift());
    expect(await execute("git.drop", args)).toMatchObject({ status: "approval_required" });
    expect(await statuses()).toEqual(["pending"]);
    const denied = { error: { code: "approval_denied", details: { deniedBy: "user" } } };
    expect(await execute("git.drop", args)).toMatchObject(denied);
    expect(await execute("git.drop", args)).toMatchObject(denied);
    expect([await statuses(), sent()]).toEqual([["denied"], 0]);
  });

  test("with links alone is sent to the page, and goes on once the user has decided there", async () => {
    const { key, args, sent, approvals, decide } = await setUp();
    const { execute, questions } = await connectAsked(node.url, key, kind, LINKS, () => {
      setTimeout(() => decide("approve"), 50);
      return "accept";
    });
    expect(await execute("git.drop", args)).toEqual(args);
    const [{ id, decidedVia }] = await approvals();
    expect(questions).toMatchObject([{ mode: "url", url: `${node.url}/me?approval=${id}` }]);
    expect([sent(), decidedVia.startsWith("key:")]).toEqual([1, true]);
  });
});

test("the trace, the log of calls and the audit log tell of the question and the answer", async () => {
  const { begin, approvals, user } = await setUp();
  await (await begin()).answer("accept");
  const [{ id, runId, callId }] = await approvals();
  const logged = async () => (await admin.ok("GET", `calls?user=${user.userId}`)).items;
  await expect.poll(logged, EVENTUALLY).toMatchObject([
    { outcome: "approval_required", callId },
    { outcome: "ok", callId },
  ]);
  const { events } = await admin.ok("GET", `runs/${runId}/trace`);
  expect(events.filter(({ stage }) => stage === "authorize")).toMatchObject([
    { outcome: "approval_required", detail: { approvalId: id } },
    { outcome: "allowed", detail: { approvalId: id, decidedVia: "mcp:key:Desk" } },
  ]);
  expect(await node.ctx.db.auditEntry.findMany({ where: { subject: id } })).toMatchObject([
    { action: "approval.approve", actor: "mcp:key:Desk" },
  ]);
});

async function jwtOf({ tenantId: tenant, userId: sub }) {
  const claims = { tenant, sub, aud: `${node.url}/api/mcp` };
  const scopesOrTransform = (_, payload) => Object.assign(payload, claims);
  return provider.server.issuer.buildToken({ scopesOrTransform });
}

test.each([
  ["mcp:run", async (user) => (await admin.startRun(user)).token],
  ["mcp:jwt", jwtOf],
  ["mcp:client:Desk", async (user) => (await allowClient(node, user)).token],
])("a yes is recorded as coming through %s", async (decidedVia, tokenOf) => {
  const { user, args, approvals } = await setUp();
  const call = { tool: "git.drop", arguments: args };
  const { answer } = await beginCall(node.url, await tokenOf(user), FORMS, call);
  expect((await answer("accept")).json).toEqual(args);
  expect(await approvals()).toMatchObject([{ status: "used", decidedAs: "user", decidedVia }]);
});

test("a yes that meets the rate limit is kept for the call's repeat", async () => {
  const { begin, args, statuses } = await setUp();
  configure({ TOOLCRIB_RATE_LIMIT_USER: 1 });
  expect((await (await begin()).answer("accept")).json.error.code).toBe("rate_limited");
  expect(await statuses()).toEqual(["approved"]);
  node.ctx.config.TOOLCRIB_RATE_LIMIT_USER = undefined;
  expect((await begin()).json).toEqual(args);
});

test("pinned arguments are sent, and a secret among them is not shown", async () => {
  const { begin, args } = await setUp();
  const { question, answer } = await begin({ tool: "git.move" });
  expect(question.message).toContain(`"owner": "${args.repo}"`);
  expect(question.message).not.toContain("a-secret");
  expect((await answer("accept")).json).toEqual({ ...args, owner: args.repo, token: "a-secret" });
});

describe("an answer that comes again", () => {
  test("sends nothing, and does not approve the same call's next approval", async () => {
    const { begin, sent, statuses } = await setUp();
    const { answer } = await begin();
    await answer("accept");
    await begin();
    for (const action of ["accept", "decline"]) {
      expect((await answer(action)).json.error.code).toBe("conflict");
    }
    expect([await statuses(), sent()]).toEqual([["pending", "used"], 1]);
  });

  test("gets the stored result of a call with an idempotency key", async () => {
    const { begin, sent, args } = await setUp();
    const { answer } = await begin({ idempotencyKey: "once" });
    expect([(await answer("accept")).json, (await answer("accept")).json]).toEqual([args, args]);
    expect(sent()).toBe(1);
  });

  test("at the same moment sends the call once, and asks nothing more", async () => {
    const { begin, sent } = await setUp();
    const { answer } = await begin();
    const replies = await Promise.all([1, 2, 3, 4].map(() => answer("accept")));
    expect([sent(), replies.filter(({ question }) => question)]).toEqual([1, []]);
  });
});

describe("while the user is being asked", () => {
  test.each([
    ["deny", "accept", "approval_denied", "denied", 0],
    ["approve", "decline", "approval_denied", "denied", 0],
    ["approve", "accept", undefined, "used", 1],
    ["approve", "cancel", undefined, "used", 1],
  ])("they %s it elsewhere, and then %s", async (decision, action, code, status, count) => {
    const { begin, decide, sent, statuses } = await setUp();
    const { answer } = await begin();
    await decide(decision);
    expect((await answer(action)).json.error?.code).toBe(code);
    expect([await statuses(), sent()]).toEqual([[status], count]);
  });

  test("a policy comes to need an operator, and a yes is not enough", async () => {
    const { begin, user, sent, approvals } = await setUp();
    const { answer } = await begin();
    const approval = `principal.userId == "${user.userId}"`;
    await admin.ok("PUT", "policies/stricter", { tools: ["git.drop"], approval });
    for (const _ of ["passes it on", "finds it passed"]) {
      expect((await answer("accept")).json).toMatchObject({ approver: "operator" });
    }
    expect([await approvals(), sent()]).toMatchObject([[{ status: "pending" }], 0]);
  });

  test("the policy is removed, and a no still stops the call", async () => {
    const { begin, sent } = await setUp();
    await admin.ok("PUT", "policies/brief", { tools: ["git.wipe"], ...USERS });
    const { answer } = await begin({ tool: "git.wipe" });
    await admin.ok("DELETE", "policies/brief");
    expect([(await answer("decline")).json.error.code, sent()]).toEqual(["approval_denied", 0]);
  });

  test("they are suspended, and their yes decides nothing", async () => {
    const { begin, user, sent, statuses } = await setUp();
    const { answer } = await begin();
    await admin.ok("PUT", `tenants/acme/users/${user.userId}`, { suspended: true });
    expect((await answer("accept")).json.error.code).toBe("not_authorized");
    expect([await statuses(), sent()]).toEqual([["pending"], 0]);
  });

  test("their run ends, and they are asked again in the next", async () => {
    const { begin, sent, statuses, args } = await setUp();
    configure({ TOOLCRIB_RUN_TTL_SECONDS: 60 });
    const { answer } = await begin();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61_000, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const again = await answer("accept");
    expect([again.question.mode, sent()]).toEqual(["form", 0]);
    expect((await again.answer("accept")).json).toEqual(args);
    expect((await statuses()).sort()).toEqual(["expired", "used"]);
  });
});

describe("no form is sent", () => {
  const long = { arguments: { text: "x".repeat(LONGEST_QUESTION) } };

  test("for an operator's approval, which has no link either", async () => {
    const { json } = await (await setUp()).begin({ tool: "git.purge" }, BOTH);
    expect([json.approver, json.approvalUrl]).toEqual(["operator", undefined]);
  });

  test("for a call that is too long to show", async () => {
    const { begin, statuses } = await setUp();
    const { question, answer } = await begin(long, BOTH);
    expect(question.mode).toBe("url");
    expect((await answer("decline")).json.status).toBe("approval_required");
    configure({ TOOLCRIB_MCP_SIGN_IN: false });
    expect((await begin(long, BOTH)).json.status).toBe("approval_required");
    expect(await statuses()).toEqual(["pending"]);
  });

  test("where clients may not decide, and an earlier one's answer counts for nothing", async () => {
    const { begin, statuses } = await setUp();
    const { answer } = await begin();
    configure({ TOOLCRIB_MCP_CONFIRM_IN_CLIENT: false });
    expect((await answer("accept")).json.status).toBe("approval_required");
    expect((await begin({}, BOTH)).question.mode).toBe("url");
    expect((await begin({}, FORMS)).json.approvalUrl).toContain("/me?approval=");
    expect(await statuses()).toEqual(["pending"]);
  });
});

test("a client that cannot be asked gets a link if users sign in, and so does HTTP", async () => {
  const { user, args } = await setUp();
  const run = await admin.startRun(user);
  const { execute } = await connectMcp(node.url, run.token);
  const replies = async () => [
    await execute("git.drop", args),
    (await run.call("git.drop", args)).body,
  ];
  const [overMcp, overHttp] = await replies();
  expect(overMcp).toMatchObject({
    approvalUrl: `${node.url}/me?approval=${overMcp.approvalId}`,
    message: expect.stringContaining("Give them the link in approvalUrl"),
  });
  configure({ TOOLCRIB_MCP_SIGN_IN: false });
  const { approvalUrl, ...unlinked } = overHttp;
  expect([approvalUrl, ...(await replies())]).toEqual([overMcp.approvalUrl, unlinked, unlinked]);
});
