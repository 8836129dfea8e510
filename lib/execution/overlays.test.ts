import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

const string = { type: "string" };
const editWith = (properties = {}, required = ["owner", "body"]) => ({
  name: "edit_issue",
  description: "Edit an issue",
  inputSchema: {
    type: "object",
    properties: {
      owner: string,
      page: { type: "integer" },
      body: { $ref: "#/$defs/Edit" },
      ...properties,
    },
    required,
    additionalProperties: false,
    $defs: {
      Edit: {
        type: "object",
        properties: {
          state: string,
          branch: string,
          author: string,
          labels: { type: "array", items: { properties: { name: string } } },
          fields: { type: "object", additionalProperties: string },
        },
      },
    },
  },
});

let node;
let count = 0;
beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node?.stop());

async function setUp(overlay, source = {}) {
  const name = `s${++count}`;
  const backend = await startMcpBackend([editWith()]);
  onTestFinished(backend.close);
  await node.admin.addSource(name, {
    type: "mcp",
    url: backend.url,
    access: { tenants: [name] },
    ...source,
  });
  const id = `${name}.edit_issue`;
  if (overlay) await node.admin.patchTool(id, { overlay });
  const start = (request) => node.admin.startRun({ tenantId: name, userId: "42" }, request);
  return {
    id,
    backend,
    start,
    run: await start(),
    tool: () => node.admin.ok("GET", `tools/${id}`),
    async versions() {
      const { items } = await node.admin.ok("GET", `tools/${id}/versions`);
      return items
        .toReversed()
        .map(({ status, reason }) => [status, reason].filter(Boolean).join(" "));
    },
    relist(tool) {
      backend.setTools([tool], { notify: false });
      return node.admin.sync(name);
    },
  };
}

const PINS = {
  pinned: { "/owner": "principal.userId", "/body/author": "principal.tenantId" },
  hidden: ["/page"],
};

test("pinned and hidden arguments leave the schema, and cannot be sent in any spelling", async () => {
  const { id, run, backend } = await setUp({ ...PINS, description: "Close or reopen your issue" });
  const [found] = (await run.search("reopen")).body.tools;
  expect(found).toMatchObject({ version: 2, description: "Close or reopen your issue" });
  expect(JSON.stringify(found.inputSchema)).not.toMatch(/owner|author|page/);

  for (const args of [
    { owner: "42", body: {} },
    { page: 1, body: {} },
    { body: { author: "x" } },
    { body: '{"author":"x"}' },
    { body: { AUTHOR: "x" } },
    { body: { "author[0]": "x" } },
  ]) {
    expect(outcomeOf(await run.call(id, args))).toBe("422 invalid_arguments");
  }
  expect(outcomeOf(await run.call(id, { body: '{"state":"closed"}' }))).toBe("200 ok");
  const author = id.split(".")[0];
  expect(backend.calls.map((call) => call.arguments)).toEqual([
    { owner: "42", body: { state: "closed", author } },
  ]);
});

test("rules and approvals see pinned values", async () => {
  const { id, run, backend } = await setUp({
    pinned: { "/owner": "principal.userId", "/page": "principal.userId" },
  });
  await node.admin.patchTool(id, {
    allowIf: "arguments.owner == '42'",
    approval: "arguments.page == 42",
  });
  const { approvalId } = (await run.call(id, { body: {} })).body;
  await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
  expect(outcomeOf(await run.call(id, { body: {} }))).toBe("200 ok");
  expect(backend.calls[0].arguments).toEqual({ owner: "42", page: 42, body: {} });
});

test("a pin that throws, is null or has the wrong type refuses the call", async () => {
  const { id, start, backend } = await setUp({ pinned: { "/owner": "context.org" } });
  for (const context of [{}, { org: null }, { org: [1] }]) {
    const run = await start({ context });
    expect(outcomeOf(await run.call(id, { body: {} }))).toBe("403 not_authorized");
    expect((await run.trace()).events.at(-1).detail.failedPin).toBe("/owner");
  }
  expect(backend.calls).toEqual([]);
});

test("live runs keep their version through new wording, and lose it to a new restriction", async () => {
  const { id, run, versions, start } = await setUp();
  const args = { owner: "someone-else", body: {} };
  await node.admin.patchTool(id, { overlay: { description: "Edit" } });
  await node.admin.patchTool(id, { overlay: { description: "Edit", hidden: [], strict: false } });
  expect(outcomeOf(await run.call(id, args))).toBe("200 ok");
  expect(await versions()).toEqual(["deprecated overlay_changed", "active"]);
  expect((await node.admin.send("POST", `tools/${id}/versions/1/activate`)).status).toBe(409);
  const preview = await node.admin.ok("POST", `tools/${id}/overlay-previews`, PINS);
  expect(preview).toMatchObject({ problems: [], endsVersion: true });
  expect(preview.overlaid.tokens).toBeLessThan(preview.listed.tokens);

  await node.admin.patchTool(id, { overlay: PINS });
  expect(outcomeOf(await run.call(id, args))).toBe("409 tool_version_revoked");
  expect((await node.admin.send("POST", `tools/${id}/versions/1/activate`)).status).toBe(409);
  await node.admin.patchTool(id, { overlay: null });
  const [fresh] = await (await start()).eligible();
  expect(fresh).toEqual({ ...(await run.eligible())[0], version: 4 });
});

test.each([
  [{ pinned: { "/ownr": "'x'" } }, 'Did you mean "/owner"?'],
  [{ hidden: ["/state"] }, 'Did you mean "/body/state"?'],
  [{ hidden: ["/owner"] }, "is required"],
  [{ pinned: { owner: "'x'" } }, "JSON Pointer"],
  [{ pinned: { "/owner": "principal.user" } }, "not a valid value"],
  [{ select: "[" }, "not JMESPath"],
])("the overlay %j is refused", async (overlay, reason) => {
  const { id, versions } = await setUp();
  const { status, body } = await node.admin.send("PATCH", `tools/${id}`, { overlay });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining(reason)]);
  expect(await versions()).toEqual(["active"]);
});

test("an overlay survives syncs, and fails closed until it fits again", async () => {
  const { id, run, start, tool, relist, versions } = await setUp(PINS);
  expect(await relist(editWith())).toMatchObject({ changed: 0 });
  await relist({ ...editWith(), description: "Change an issue" });
  expect(outcomeOf(await (await start()).call(id, { body: {} }))).toBe("200 ok");

  const pageRequired = editWith({}, ["owner", "page", "body"]);
  for (const mend of [
    () => relist(editWith()),
    () => node.admin.patchTool(id, { overlay: { pinned: PINS.pinned } }),
  ]) {
    expect((await relist(pageRequired)).skipped[0].reason).toContain("/page is required");
    expect((await versions()).at(-1)).toBe("revoked overlay_misfit");
    const { latestVersion, overlayMisfit } = await tool();
    expect(overlayMisfit).toContain("/page is required");
    expect(
      (await node.admin.send("POST", `tools/${id}/versions/${latestVersion}/activate`)).status,
    ).toBe(409);
    expect((await start()).eligibleCount).toBe(0);
    expect(outcomeOf(await run.call(id, { body: {} }))).toBe("409 tool_version_revoked");
    await mend();
    expect(await tool()).toMatchObject({ activeVersion: latestVersion + 1, overlayMisfit: null });
  }
});

test("an overlay carries no change past its review, and no sync past a revocation", async () => {
  const reviewed = await setUp(PINS, { review: "changes" });
  await reviewed.relist(editWith({}, ["owner", "page", "body"]));
  await node.admin.patchTool(reviewed.id, { overlay: null });
  expect((await reviewed.versions()).at(-1)).toBe("pending review");

  const { id, relist, tool } = await setUp();
  await node.admin.ok("POST", `tools/${id}/versions/1/revoke`, { reason: "Poisoned" });
  await relist({ ...editWith(), description: "Mended" });
  await node.admin.ok("POST", `tools/${id}/versions/2/activate`);
  await node.admin.patchTool(id, { overlay: { strict: true } });
  await relist(editWith());
  expect((await tool()).activeVersion).toBeNull();
});

test("a default projection is announced, and a call's own sees the whole result", async () => {
  const { id, run } = await setUp({ select: "body" });
  const args = { owner: "me", body: { state: "open" } };
  const { body } = await run.call(id, args);
  expect(body.result.content.map(({ text }) => text)).toEqual([
    '{"state":"open"}',
    expect.stringContaining(body.projected.resultId),
  ]);
  expect((await run.call(id, args, { select: "owner" })).body.result.content[0].text).toBe('"me"');
});

test("a key that the schema does not name is told of, and under strict refused, at any depth", async () => {
  const { id, run, start, backend } = await setUp();
  const slips = { branch_name: "docs", labels: [{ nmae: "bug" }], fields: { any: "thing" } };
  const args = { owner: "me", body: slips };
  const told = "/body/branch_name is not in the schema; did you mean /body/branch?";
  const { warning } = (await run.call(id, args)).body;
  expect(warning).toContain(told);
  expect(warning).toContain("/body/labels/0/nmae");
  expect(warning).not.toContain("fields");

  await node.admin.patchTool(id, { overlay: { strict: true } });
  const { error } = (await (await start()).call(id, args)).body;
  expect([error.code, error.message]).toEqual(["invalid_arguments", expect.stringContaining(told)]);
  expect(backend.calls).toHaveLength(1);
});

test("an error says where a key belongs, and has the schema if the run never saw it", async () => {
  const { id, run, start } = await setUp({ hidden: ["/body/author"] });
  const refusal = async (one, args) => (await one.call(id, { owner: "me", ...args })).body.error;
  const unseen = await refusal(run, { state: "closed", author: "x" });
  expect(unseen.message).toContain("/state is not in the schema; it belongs at /body/state");
  expect(unseen.message).toContain(
    "/author is not in the schema; leave it out, or use one of page, body",
  );
  expect(Object.keys(unseen.details.inputSchema.properties.body.properties)).not.toContain(
    "author",
  );
  expect((await refusal(run, {})).details.inputSchema).toBeUndefined();

  const [brief, whole] = [await start(), await start()];
  await Promise.all([brief.search("edit an issue", { schemas: 0 }), whole.search("edit an issue")]);
  expect((await refusal(brief, {})).details.inputSchema).toEqual(unseen.details.inputSchema);
  expect((await refusal(whole, {})).details.inputSchema).toBeUndefined();
});

test("a near id is suggested from the snapshot alone", async () => {
  const [{ id, run }, hidden] = [await setUp(), await setUp()];
  const suggestion = async (tool) => (await run.call(tool)).body.error.details?.suggestion;
  for (const near of [
    "edit_issue",
    "issueEditIssue",
    id.replace("issue", "isue"),
    id.replace("edit_issue", "editIssue"),
  ]) {
    expect(await suggestion(near)).toBe(id);
  }
  for (const far of [id.replace("edit", "unedit"), id.replace("edit", "adit"), `${id}2`, hidden.id])
    expect(await suggestion(far)).toBeUndefined();
  await node.admin.patchTool(id, { enabled: false });
  expect(await suggestion("edit_issue")).toBeUndefined();
});

test("a form's exploded and bracketed fields do not get around a pin", async () => {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  const transfer = { type: "object", properties: { to: string } };
  const schema = {
    type: "object",
    properties: { owner: string, meta: { type: "object" }, transfer },
  };
  const encoding = {
    meta: { style: "form", explode: true },
    transfer: { style: "deepObject", explode: true },
  };
  const requestBody = { content: { "application/x-www-form-urlencoded": { schema, encoding } } };
  const paths = { "/pay": { post: { operationId: "pay", requestBody, responses: {} } } };
  const spec = { openapi: "3.1.0", info: { title: "Pay", version: "1" }, paths };
  await node.admin.addSource("forms", {
    type: "openapi",
    baseUrl: backend.url,
    spec,
    access: { tenants: ["forms"] },
  });
  const pinned = { "/body/owner": "principal.userId", "/body/transfer/to": "principal.userId" };
  await node.admin.patchTool("forms.pay", { overlay: { pinned } });
  const run = await node.admin.startRun({ tenantId: "forms", userId: "me" });
  for (const body of [
    { meta: { owner: "x" } },
    { "transfer[to]": "x" },
    { meta: { "transfer[to]": "x" } },
  ]) {
    expect(outcomeOf(await run.call("forms.pay", { body }))).toBe("422 invalid_arguments");
  }
  await run.call("forms.pay", { body: { meta: { note: "hi" } } });
  expect(backend.requests.map(({ body }) => decodeURIComponent(body))).toEqual([
    "note=hi&owner=me&transfer[to]=me",
  ]);
});
