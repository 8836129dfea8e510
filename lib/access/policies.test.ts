import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { traceText } from "@/cli/text/trace-text";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;
let sources = 0;
/** Each test has a source of its own. */
let shop;

const OPERATIONS = { list: "get", create: "post", drop: "delete", "Drop all (now)": "delete" };
const DESTRUCTIVE = { tools: ["*"], sideEffects: ["destructive"], approval: true };

function sourceOf(operations) {
  const parameters = [{ name: "n", in: "query", schema: { type: "number" } }];
  const paths = Object.entries(operations).map(([operationId, method], at) => [
    `/${at}`,
    { [method]: { operationId, parameters, responses: {} } },
  ]);
  const spec = { openapi: "3.1.0", paths: Object.fromEntries(paths) };
  return { type: "openapi", baseUrl: backend.url, spec };
}

const put = (name, policy) => node.admin.ok("PUT", `policies/${name}`, policy);
const authorized = async (run) =>
  (await run.trace()).events.findLast(({ stage }) => stage === "authorize").detail;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
});
afterAll(() => Promise.all([node.stop(), backend.close()]));
beforeEach(async () => {
  await node.admin.ok("POST", "config/apply", { policies: {}, prune: true });
  shop = `shop${sources++}`;
  await node.admin.addSource(shop, sourceOf(OPERATIONS));
  backend.requests.length = 0;
  backend.answer = () => ({ ok: true });
});

describe("a call", () => {
  test("is held by a policy at once, in a live run, until the policy goes", async () => {
    const run = await node.admin.startRun();
    expect(outcomeOf(await run.call(`${shop}.drop`))).toBe("200 ok");
    expect(await put("careful", DESTRUCTIVE)).toMatchObject({ covers: 2, warnings: [] });
    expect(outcomeOf(await run.call(`${shop}.drop`))).toBe("202 approval_required");
    expect(outcomeOf(await run.call(`${shop}.create`))).toBe("200 ok");
    await node.admin.ok("DELETE", "policies/careful");
    expect(outcomeOf(await run.call(`${shop}.drop`, { n: 1 }))).toBe("200 ok");
    expect(backend.requests).toHaveLength(3);
  });

  test("of a tool that arrives later is held too, and runs once approved", async () => {
    await put("careful", { ...DESTRUCTIVE, tools: ["api:later.*"] });
    await node.admin.addSource("later", sourceOf({ purge: "delete" }));
    const run = await node.admin.startRun();
    const { approvalId } = (await run.call("later.purge")).body;
    await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    expect(outcomeOf(await run.call("later.purge"))).toBe("200 ok");
    expect(await authorized(run)).toMatchObject({ approvalId, askedBy: [{ policy: "careful" }] });
  });

  test("needs every allowIf, and only the trace says whose failed", async () => {
    await put("secret-low", { tools: [`${shop}.*`], allowIf: "arguments.n > 1" });
    await put("secret-high", { tools: ["*.create"], allowIf: "arguments.n < 9" });
    await node.admin.patchTool(`${shop}.create`, { allowIf: "arguments.n != 5" });
    const run = await node.admin.startRun();
    for (const [args, by] of [
      [{ n: 5 }, [undefined]],
      [{}, [undefined, "secret-high", "secret-low"]],
      [{ n: 1 }, ["secret-low"]],
      [{ n: 9 }, ["secret-high"]],
    ]) {
      const reply = await run.call(`${shop}.create`, args);
      expect(outcomeOf(reply)).toBe("403 not_authorized");
      expect(JSON.stringify(reply.body)).not.toMatch(/secret|arguments\.n/);
      expect((await authorized(run)).exclusions.map(({ policy }) => policy)).toEqual(by);
    }
    expect(traceText(await run.trace())).toContain("The policy secret-high does not allow");
    expect(backend.requests).toEqual([]);
    expect(outcomeOf(await run.call(`${shop}.create`, { n: 2 }))).toBe("200 ok");
  });

  test("is the user's to approve only if all that ask say so", async () => {
    await put("mine", { tools: ["*"], approval: true, approver: "user" });
    await put("secret-big", { tools: ["*"], approval: "arguments.n > 100" });
    await node.admin.patchTool(`${shop}.drop`, { approval: true });
    const run = await node.admin.startRun();
    for (const [tool, args, approver, by] of [
      ["create", { n: 1 }, "user", ["mine"]],
      ["create", { n: 101 }, "operator", ["mine", "secret-big"]],
      ["drop", { n: 1 }, "operator", [undefined, "mine"]],
      ["create", {}, "operator", ["mine", "secret-big"]],
    ]) {
      const reply = await run.call(`${shop}.${tool}`, args);
      expect(JSON.stringify(reply.body)).not.toMatch(/secret|arguments\.n/);
      const detail = await authorized(run);
      expect([detail.approver, detail.askedBy.map(({ policy }) => policy)]).toEqual([approver, by]);
    }
    expect(await authorized(run)).toMatchObject({
      askedBy: [{ failed: false }, { failed: true }],
      unevaluated: { missingKey: "arguments.n" },
    });
    expect(traceText(await run.trace())).toContain(
      "asked by the policy mine, the policy secret-big",
    );
  });

  test("shows its tool to a policy's conditions and to the tool's own", async () => {
    const allowIf = `tool.source == '${shop}' && tool.id != '${shop}.list' && ['a'].all(tool, tool == 'a')`;
    await put("by-class", { tools: ["*"], approval: "tool.class == 'destructive'", allowIf });
    await node.admin.patchTool(`${shop}.create`, { allowIf: "tool.sideEffect == 'write'" });
    const run = await node.admin.startRun();
    const calls = ["list", "create", "drop"].map((name) => run.call(`${shop}.${name}`));
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual([403, 200, 202]);
  });

  test("that a policy now refuses is neither replayed nor read again", async () => {
    backend.answer = () => Array.from({ length: 2000 }, (_, id) => ({ id }));
    const run = await node.admin.startRun();
    const call = () =>
      run.call(`${shop}.create`, { n: 1 }, { idempotencyKey: "k", maxTokens: 300 });
    const { resultId } = (await call()).body.shortened;
    const read = () => node.as(run.token).send("POST", `runs/${run.id}/results/${resultId}`, {});
    expect((await read()).status).toBe(200);
    await put("stop", { tools: ["*"], allowIf: "arguments.n > 1" });
    expect([(await call()).status, (await read()).status]).toEqual([403, 403]);
  });

  test("over MCP finds its approval after the catalog has moved on", async () => {
    await put("careful", DESTRUCTIVE);
    const personal = { kind: "personal", name: "Laptop", principal: PRINCIPAL };
    const mcp = await connectMcp(node.url, (await node.admin.ok("POST", "keys", personal)).key);
    const { approvalId } = await mcp.execute(`${shop}.drop`, {});
    await node.admin.addSource("more", sourceOf({ list: "get" }));
    await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    await mcp.execute(`${shop}.drop`, {});
    expect(backend.requests).toHaveLength(1);
  });
});

describe("a key that is limited to a source", () => {
  let owner;
  beforeEach(async () => {
    const limited = { kind: "admin", name: shop, sources: [shop] };
    owner = node.as((await node.admin.ok("POST", "keys", limited)).key);
    await put("careful", DESTRUCTIVE);
  });
  const reclass = (as, tool, sideEffect) =>
    as.send("PATCH", `tools/${shop}.${tool}`, { sideEffect });
  function expectRefused({ status, body }, policy) {
    expect([status, body.error?.message]).toEqual([403, expect.stringContaining(policy)]);
  }

  test("moves a tool under a policy but not out, and changes no policy", async () => {
    expectRefused(await reclass(owner, "drop", "write"), "careful");
    expect(await owner.ok("GET", `tools/${shop}.drop`)).toMatchObject({
      sideEffect: null,
      activeVersion: 1,
    });
    expect((await reclass(owner, "create", "destructive")).status).toBe(200);
    expectRefused(await reclass(owner, "create", null), "careful");
    expect((await reclass(owner, "list", "write")).status).toBe(200);
    await put("by-class", { tools: ["*"], approval: "tool.class != 'read'" });
    expectRefused(await reclass(owner, "list", "read"), "by-class");
    expect((await reclass(node.admin, "drop", "read")).status).toBe(200);

    expect((await owner.ok("GET", `tools/${shop}.create/policies`)).items).toHaveLength(2);
    expect((await owner.send("GET", "policies")).status).toBe(403);
    expect((await owner.send("DELETE", "policies/careful")).status).toBe(403);
  });

  test("cannot pass the review of a class that its source has lowered", async () => {
    await node.admin.addSource(shop, sourceOf({ ...OPERATIONS, drop: "get" }));
    const id = `${shop}.drop`;
    const review = { decision: "activate", versions: [{ id, version: 2 }] };
    expectRefused(await owner.send("POST", `tools/${id}/versions/2/activate`), "careful");
    expectRefused(await owner.send("POST", "reviews", review), "careful");
    expectRefused(await reclass(owner, "drop", "read"), "careful");
    expect(await owner.ok("GET", `tools/${id}`)).toMatchObject({ activeVersion: null });
    await node.admin.ok("DELETE", "policies/careful");
    expect(await owner.ok("POST", "reviews", review)).toMatchObject({ changed: 1 });
  });
});

describe("a policy", () => {
  const MALFORMED = [
    [{}, "tools"],
    [{ tools: [] }, "tools"],
    [{ tools: ["*", "a.**"] }, "tools.1"],
    [{ tools: [{ "a.*": "true" }] }, "tools.0"],
    [{ tools: ["*"], sideEffects: [] }, "sideEffects"],
    [{ tools: ["*"], sideEffects: ["delete"] }, "sideEffects.0"],
    [{ tools: ["*"], approver: "model" }, "approver"],
    [{ tools: ["*"], aproval: true }, "aproval"],
    [{ tools: ["*"], approval: "arguments.n >" }, "approval"],
    [{ tools: ["*"], approval: "tool.class in ['write', 'destrutive']" }, "approval"],
    [{ tools: ["*"], allowIf: "tool.name == 'a'" }, "allowIf"],
  ];

  test("that is malformed is refused, with its field named", async () => {
    for (const [policy, field] of MALFORMED) {
      const { status, body } = await node.admin.send("PUT", "policies/bad", policy);
      expect([status, body.error.details.field]).toEqual([400, field]);
      expect(body.error.message).toContain(field);
    }
    expect((await node.admin.ok("GET", "policies")).items).toEqual([]);
  });

  test("is saved with a warning if it does nothing, and may name an odd id", async () => {
    const warned = async (policy) => (await put("p", policy)).warnings.map(({ field }) => field);
    expect(await warned({ tools: ["*"] })).toEqual(["approval"]);
    expect(await warned({ tools: ["none.*"], approval: true })).toEqual(["tools"]);
    expect(await warned({ ...DESTRUCTIVE, tools: ["*.list"] })).toEqual(["sideEffects"]);
    expect(await warned({ ...DESTRUCTIVE, tools: [`${shop}.Drop all (now)`, "a.b"] })).toEqual([
      "tools.1",
    ]);
  });

  test("is not saved over a newer one, and each change is audited", async () => {
    const send = (method, headers) =>
      node.admin.send(
        method,
        "policies/tagged",
        method === "PUT" ? DESTRUCTIVE : undefined,
        headers,
      );
    const etag = (await send("PUT", { "if-none-match": "*" })).headers.get("etag");
    expect((await send("PUT", { "if-none-match": "*" })).status).toBe(412);
    await node.admin.addSource("extra", sourceOf({ purge: "delete" }));
    expect((await send("GET")).headers.get("etag")).toBe(etag);
    await put("tagged", { ...DESTRUCTIVE, approver: "user" });
    for (const method of ["PUT", "DELETE"]) {
      expect((await send(method, { "if-match": etag })).status).toBe(412);
    }
    expect([(await send("DELETE")).status, (await send("GET")).status]).toEqual([200, 404]);
    const audited = await node.ctx.db.auditEntry.findMany({ where: { subject: "tagged" } });
    expect(audited.map(({ action }) => action).sort()).toEqual([
      "policy.delete",
      "policy.put",
      "policy.put",
    ]);
  });

  test.each([
    [{ tools: ["*"], allowIf: 'principal.plan != "free"' }, 2],
    [{ tools: ["*"], approval: 'principal.plan == "free"' }, 2],
    [{ tools: ["*"], approval: true }, 0],
    [{ tools: ["*"], allowIf: 'tool.class != "destructive"' }, 0],
    [{ tools: ["*"], sideEffects: ["destructive"], allowIf: '"admin" in principal.roles' }, 0],
    [{ tools: ["*.drop"], allowIf: '"admin" in principal.roles' }, 1],
  ])("such as %j leaves %i destructive tools unguarded", async (policy, left) => {
    await put("some", policy);
    expect((await node.admin.ok("GET", `sources/${shop}/unguarded`)).total).toBe(left);
  });

  test("shows on its tools, in previews, and in what is left unguarded", async () => {
    const unguarded = async () => (await node.admin.ok("GET", `sources/${shop}/unguarded`)).total;
    await put("idle", { tools: ["*"] });
    expect(await unguarded()).toBe(2);
    await put("one", { tools: [`${shop}.drop`], approval: true });
    expect(await unguarded()).toBe(1);
    await put("careful", DESTRUCTIVE);
    expect(await unguarded()).toBe(0);

    const coverage = (query) =>
      node.admin.ok("POST", `policy-previews?name=careful&${query}`, DESTRUCTIVE);
    const first = await coverage("limit=1");
    expect(first).toMatchObject({ covers: 2, alone: 1, items: [{ otherPolicies: [] }] });
    expect((await coverage(`cursor=${first.nextCursor}`)).items).toMatchObject([
      { id: `${shop}.drop`, otherPolicies: ["one"] },
    ]);
    expect((await coverage("alone=true")).items).toEqual(first.items);

    const { items } = await node.admin.ok("GET", `tools/${shop}.drop/policies`);
    expect(items.map(({ name }) => name)).toEqual(["careful", "idle", "one"]);
    const { tools } = await node.admin.ok("POST", "snapshots/preview", { principal: PRINCIPAL });
    expect(tools.find(({ id }) => id === `${shop}.drop`).policies).toEqual([
      "careful",
      "idle",
      "one",
    ]);
    const found = (await node.admin.ok("GET", "tool-search")).items;
    expect(found.filter(({ needsApproval }) => needsApproval)).toHaveLength(2);
  });
});
