import { afterAll, beforeAll, expect, test } from "vitest";
import { gateText } from "@/cli/text/gate-text";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { GATE_TOOLS, gateCase, runGate } from "@/test/support/gate";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let admin;
let backend;

beforeAll(async () => {
  backend = await startMcpBackend(GATE_TOOLS);
  node = await startTestNode();
  admin = node.admin;
  await admin.addSource("shop", { type: "mcp", url: backend.url });
});
afterAll(async () => {
  await node.stop();
  await backend.close();
});

const TRACK = gateCase("where is my package", { acceptable: ["shop.track_package"] });
const csv = (...rows) => ({
  name: "a.csv",
  text: ["query,tenant,user,acceptable", ...rows].join("\n"),
});
const casesOf = async (name) =>
  (await admin.ok("GET", `datasets/${name}`)).items.map((item) => item.case);

async function searched(run, query) {
  const { headers } = await run.search(query);
  return { runId: run.id, requestId: headers.get("x-request-id") };
}

test("a dataset is run with its thresholds, and a bad upload leaves it as it was", async () => {
  const file = csv("create a coupon,t,u,shop.track_package");
  await admin.ok("PUT", "datasets/sheet", { thresholds: { recall: 0 } });
  await admin.ok("PUT", "datasets/sheet", { file });
  const bad = await admin.send("PUT", "datasets/sheet", {
    file: csv("a,t,u,shop.track_package", "b,t,u,shop.trak_package", "c,t,,shop.track_package"),
  });
  expect(bad.body.error.message.split("\n")).toEqual([
    'a.csv:3: There is no tool "shop.trak_package". Did you mean "shop.track_package"?',
    'a.csv:4: "userId" is missing. Add it.',
  ]);
  const report = await runGate(node, undefined, { dataset: "sheet" });
  expect(report).toMatchObject({ name: "sheet", passed: true, caseCount: 1 });
  const thresholds = { recall: 1 };
  const strict = await runGate(node, undefined, { dataset: "sheet", thresholds });
  expect((await admin.ok("GET", "datasets")).items).toMatchObject([
    { name: "sheet", caseCount: 1, lastReport: { id: strict.id, passed: false } },
  ]);
  await admin.ok("DELETE", "datasets/sheet");
  expect(outcomeOf(await admin.send("GET", `evals/${report.id}`))).toBe("404 not_found");
});

test("cases are edited by their content, so a stale edit is refused", async () => {
  await admin.ok("PUT", "datasets/edits", { cases: [TRACK, TRACK, { ...TRACK, query: "other" }] });
  const [first, second] = (await admin.ok("GET", "datasets/edits")).items;
  const edit = (key, more) =>
    admin.send("PUT", `datasets/edits/cases/${key}`, { ...TRACK, ...more });
  expect((await edit(first.key, { avoid: ["shop.nope"] })).status).toBe(400);
  expect((await edit(first.key, { query: "my secret parcel" })).status).toBe(200);
  expect((await edit(first.key, { query: "too late" })).status).toBe(404);
  await admin.ok("DELETE", `datasets/edits/cases/${second.key}`);
  expect(await casesOf("edits")).toEqual([{ ...TRACK, query: "my secret parcel" }]);

  const { rows } = await node.ctx.pool.query(
    `SELECT encode(sealed_cases, 'escape') AS text FROM eval_datasets
     UNION ALL SELECT entry::text FROM audit_entries entry`,
  );
  expect(JSON.stringify(rows)).toContain("dataset.edit_case");
  expect(JSON.stringify(rows)).not.toContain("secret parcel");
});

test("a dataset is not saved over a change that its author has not seen", async () => {
  const put = (body, headers) => admin.send("PUT", "datasets/tagged", body, headers);
  const made = await put({ cases: [TRACK] }, { "if-none-match": "*" });
  const seen = { "if-match": (await admin.send("GET", "datasets/tagged")).headers.get("etag") };
  expect(made.headers.get("etag")).toBe(seen["if-match"]);
  const replies = [
    await put({ cases: [] }, { "if-none-match": "*" }),
    await put({ thresholds: { recall: 1 } }, seen),
    await put({ cases: [] }, seen),
  ];
  expect(replies.map(({ status }) => status)).toEqual([412, 200, 412]);
  expect(await casesOf("tagged")).toEqual([TRACK]);
});

test("cases added at the same moment are all kept", async () => {
  const queries = ["a", "b", "c", "d"];
  await Promise.all(
    queries.map((query) => admin.ok("POST", "datasets/race/cases", { ...TRACK, query })),
  );
  expect((await casesOf("race")).map(({ query }) => query).sort()).toEqual(queries);
});

test("a traced search becomes a case that expects the tool then called, once", async () => {
  const run = await admin.startRun({ roles: ["support"] }, { workflow: "desk", context: { a: 1 } });
  const search = await searched(run, "where is my package");
  await run.call("shop.get_subscription", {});
  await run.search("shop.track_package");
  await run.call("shop.track_package");
  await run.search("refunds");
  await run.call("shop.list_refunds");
  await admin.ok("POST", "datasets/traced/traced-cases", search);
  await admin.ok("POST", "datasets/traced/traced-cases", search);
  const principal = { ...PRINCIPAL, roles: ["support"] };
  expect(await casesOf("traced")).toEqual([
    { ...TRACK, principal, workflow: "desk", context: { a: 1 }, limit: 5 },
  ]);
  expect((await runGate(node, undefined, { dataset: "traced" })).passed).toBe(true);
});

test("a search that led to no call needs the owner's pick, and its text", async () => {
  const run = await admin.startRun();
  const search = await searched(run, "create a coupon");
  await run.search("refunds");
  await run.call("shop.list_refunds");
  const add = (more) => admin.send("POST", "datasets/picked/traced-cases", { ...search, ...more });
  expect((await add()).body.error).toMatchObject({
    code: "conflict",
    details: {
      query: "create a coupon",
      candidates: expect.arrayContaining(["shop.create_coupon"]),
    },
  });
  await add({ acceptable: [] });
  expect(await casesOf("picked")).toMatchObject([{ acceptable: [], noTool: true }]);
  await add({ acceptable: ["shop.create_coupon"] });
  expect(await casesOf("picked")).toEqual([
    gateCase("create a coupon", { acceptable: ["shop.create_coupon"], limit: 5 }),
  ]);
  await node.ctx.db.traceEvent.updateMany({ data: { sealedQuery: null } });
  expect((await add({ acceptable: [] })).body.error.message).toContain("expired");
});

test("adding only what is new leaves a case with the same question as it was", async () => {
  const guarded = { ...TRACK, forbidden: ["shop.issue_refund"] };
  const add = (one) => admin.send("POST", "datasets/careful/cases?onlyNew=true", one);
  await add(TRACK);
  const [{ key }] = (await admin.ok("GET", "datasets/careful")).items;
  for (const twin of [TRACK, guarded, { ...TRACK, acceptable: [], noTool: true }]) {
    expect((await add(twin)).body.error).toMatchObject({ code: "conflict", details: { key } });
  }
  await add({ ...guarded, name: "guarded" });
  expect(await casesOf("careful")).toEqual([TRACK, { ...guarded, name: "guarded" }]);

  await admin.ok("POST", "datasets/careful/cases", { ...TRACK, acceptable: ["shop.list_refunds"] });
  expect((await casesOf("careful"))[0].acceptable).toEqual([
    "shop.track_package",
    "shop.list_refunds",
  ]);
});

test("a look-up and then a refund are left to the owner, if no guess is wanted", async () => {
  const run = await admin.startRun();
  const search = await searched(run, "refund a payment");
  await run.call("shop.get_subscription", { id: "s1" });
  await run.call("shop.issue_refund", { id: "p1" });
  const { body } = await admin.send("POST", "datasets/two/traced-cases", {
    ...search,
    guess: false,
  });
  expect(body.error.details.called).toEqual(["shop.get_subscription", "shop.issue_refund"]);
});

test("a refused file counts the mistakes that it does not list, and a workbook is named", async () => {
  const put = async (file) => (await admin.send("PUT", "datasets/bad", { file })).body.error;
  const { details } = await put(csv(...Array(25).fill("a,t,u,shop.nope")));
  expect([details.mistakes.length, details.total]).toEqual([20, 25]);
  expect((await put({ name: "a.xlsx", text: "PK" })).message).toContain("save the sheet as CSV");
});

test("a case that could not have failed for its user passes with a caution", async () => {
  await admin.ok("PATCH", "sources/shop", { access: { tenants: ["tenant-a"] } });
  await admin.patchTool("shop.issue_refund", { access: { roles: ["finance"] } });
  await admin.ok("PUT", "tenants/tenant-a/users/clerk", { roles: ["support"] });
  await admin.ok("PUT", "tenants/tenant-a/users/left", { suspended: true });
  const as = (tenantId, userId) =>
    gateCase("refund", { principal: { tenantId, userId }, forbidden: ["shop.issue_refund"] });
  const report = await runGate(node, [
    as("tenant-a", "clerk"),
    as("tennant-a", "clerk"),
    as("tenant-a", "clrek"),
    as("tenant-a", "left"),
  ]);
  expect(report.discovery.results.map(({ reason }) => reason)).toEqual([
    undefined,
    expect.stringContaining('"clerk" of "tennant-a" has no tools at all'),
    expect.stringContaining('The directory has no user "clrek"'),
    expect.stringContaining("suspended"),
  ]);
  expect(gateText(report, "")).toMatch(/Caution: "clerk".*The gate passed .* 3 cautions\./s);
  const [listed] = (await admin.ok("GET", "evals")).items;
  expect(listed.stages[1]).toEqual({ stage: "discovery", status: "passed", cautions: 3 });
});
