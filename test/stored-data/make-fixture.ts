// Adds a fixture for the newest migration, from the real demo:
//   npx tsx test/stored-data/make-fixture.ts
// Fixtures that are already here stand for users' databases, and are never made again.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import { knownMigrations } from "@/lib/platform/migrate";
import { withClient } from "@/lib/platform/with-client";
import { apiAt, PRINCIPAL } from "../support/api";
import { CONFIRM_URL, connect, OWN_HEADERS, startUserMcp } from "../support/connected-source";
import { startDraftingModel } from "../support/drafting-model";
import { startEmbeddingEndpoint } from "../support/embedding-endpoint";
import { ordersSource, startHttpBackend } from "../support/http-backend";
import { startIdentityProvider } from "../support/identity-provider";
import { registeredClient } from "../support/oauth-client";
import { startOAuthProvider } from "../support/oauth-provider";
import { type RealNode, startRealNode, toolcrib } from "../support/real-node";
import { browserAt } from "../support/session";
import { FIXTURE_SETTINGS, type Handed, readBack } from "./read-back";

// A database at rest has no staged tools, dropped grants or messages, and an outage lasts only while
// probes fail.
const EMPTY_TABLES = `
  SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'
    AND tablename NOT IN ('staged_tools', 'dropped_grants', 'messages', 'outages')
    AND query_to_xml(format('SELECT 1 FROM %I LIMIT 1', tablename), false, true, '')::text = ''`;

/** Adds what the demo lacks: old versions, a card's history, an alert, a report, a used inbox. */
async function populate({ admin }: RealNode, backendUrl: string): Promise<Handed> {
  const source = ordersSource(backendUrl, { headers: { "x-key": "a backend's credential" } });
  await admin.addSource("orders", source);
  const run = await admin.startRun({}, { context: { ticket: "naïve 🧾" } });
  await run.call("orders.createOrder", { body: { amount: 5 } }, { idempotencyKey: "first" });
  for (const query of ["get an order", "water the ferns", "tune a violin"]) await run.search(query);

  source.spec.paths["/orders"].get.summary = "Get one order";
  await admin.addSource("orders", source);
  for (const job of ["Look an order up", "Find an order"]) {
    await admin.patchTool("orders.getOrder", { card: { job }, approval: true });
  }
  await run.call("orders.getOrder", { id: "7" });
  await admin.ok("PUT", "sources/unread", { type: "openapi", specUrl: backendUrl });
  await admin.send("POST", "sources/unread/sync?wait=true");

  const cases = [{ query: "get an order", principal: PRINCIPAL, acceptable: ["orders.getOrder"] }];
  await admin.ok("PUT", "datasets/orders", { cases });
  await admin.ok("POST", "evals?wait=true", { cases });
  const { items } = await admin.ok("GET", "inbox?kind=missed");
  await admin.ok("POST", "inbox/dismiss", { ids: [items[0].id] });
  await admin.ok("POST", "keys", { kind: "personal", name: "Laptop", principal: PRINCIPAL });
  const { key } = await admin.ok("POST", "keys", { kind: "service", name: "Product" });
  return { run: { id: run.id, token: run.token }, serviceKey: key };
}

/** A pushed credential, and a grant from a provider at which Toolcrib has registered itself. */
async function addConnections({ admin }: RealNode): Promise<Handed["connections"]> {
  const connections = { per: "user", oauth: "discover", confirmUrl: CONFIRM_URL };
  await admin.addSource("wiki", { type: "mcp", url: wiki.url, headers: OWN_HEADERS, connections });
  const pushed = { headers: { authorization: "Bearer pushed:user-2" } };
  await admin.ok("PUT", "sources/wiki/connections/tenant-a/user-2", pushed);
  await connect(admin, "wiki");
  const [accessToken, refreshToken] = provider.tokens;
  return { pushed, grant: { accessToken, refreshToken } };
}

/** An overlay with a pin, and a run whose limits have shortened a result. */
async function addLimitedRun({ admin }: RealNode): Promise<Handed["limited"]> {
  await admin.addSource("stock", ordersSource(backend.url, { access: { scopes: ["stock"] } }));
  const overlay = { pinned: { "/body/note": '"by " + principal.userId' }, strict: true };
  await admin.patchTool("stock.createOrder", { overlay, approval: true });
  backend.answer = () => Array.from({ length: 100 }, (_, id) => ({ id, note: "naïve 🧾" }));
  const run = await admin.startRun(
    { scopes: ["stock"] },
    { limits: { result_tokens: 100, schemas: 1 } },
  );
  const { shortened } = (await run.call("stock.getOrder")).body;
  return { run: { id: run.id, token: run.token }, resultId: shortened.resultId };
}

/** An accepted draft, a tool that the model failed on, and a model-labelled case. */
async function addDrafts({ admin }: RealNode): Promise<true> {
  drafter.answer = ({ name }) => (name === "createOrder" ? "No." : undefined);
  await admin.ok("POST", "sources/stock/drafting/start", { prices: { input: 1, output: 2 } });
  while ((await admin.ok("GET", "sources/stock/drafting")).jobs.cards.status !== "done")
    await sleep(100);
  await admin.ok("POST", "sources/stock/drafts/accept", { upTo: 1 });
  const task = { kind: "dataset", principal: { ...PRINCIPAL, scopes: ["stock"] } };
  await admin.ok("POST", "sources/stock/drafting/import", { task, text: "getOrder | where is 7" });
  return true;
}

/** A team's source, with a policy, and a failed call that its user confirmed and it captured. */
async function addPeople({ admin, url }: RealNode): Promise<Handed["people"]> {
  const settings = { access: { scopes: ["desk"] }, capture: "errors" };
  await admin.addSource("desk", ordersSource(backend.url, settings));
  const policy = { tools: ["desk.*"], sideEffects: ["write"], approval: true, approver: "user" };
  await admin.ok("PUT", "policies/desk-writes", policy);
  const owning = { role: "owner", sources: ["desk"] };
  await admin.ok("PUT", "groups/desk-team", owning);
  await admin.ok("POST", "operators", { email: "owner@example.com", ...owning });
  const keyOf = async (request: object) => (await admin.ok("POST", "keys", request)).key;
  const deskKey = await keyOf({ kind: "admin", name: "Desk", sources: ["desk"] });
  const tenantKey = await keyOf({ kind: "service", name: "One", tenants: [PRINCIPAL.tenantId] });

  backend.answer = (_, response) => void response.writeHead(422).end("naïve 🧾 is no amount");
  const run = await admin.startRun({ scopes: ["desk"] });
  const call = () => run.call("desk.createOrder", { body: { amount: 5 } });
  const user = { tenantId: PRINCIPAL.tenantId, userId: PRINCIPAL.userId };
  const decision = { decision: "approve", user, reason: "I asked for it" };
  await apiAt(url, tenantKey).ok("POST", `approvals/${(await call()).body.approvalId}`, decision);
  assert.equal((await call()).body.http.status, 422);
  return { deskKey, tenantKey, run: { id: run.id, token: run.token } };
}

/** A client that a user has allowed. Its rows are made to last, so that retention never takes them. */
async function addSignedIn(node: RealNode): Promise<Handed["signedIn"]> {
  const client = await registeredClient(node, { token_endpoint_auth_method: "client_secret_post" });
  const browser = browserAt(node.url);
  const { at, response } = await browser.follow(client.url());
  const [, ticket] = /name="ticket" value="([^"]+)"/.exec(await response.text());
  const body = new URLSearchParams({ ticket, decision: "allow" });
  const allowed = await browser.visit(at.href, {
    method: "POST",
    headers: { origin: node.url },
    body,
  });
  const { body: tokens } = await client.redeem(new URL(allowed.headers.get("location")));
  await withClient(runningPostgresUrl(node.dataDir), (db) =>
    db.query(`UPDATE authorizations SET expires_at = '2200-01-01';
              UPDATE oauth_grants SET expires_at = '2200-01-01';
              UPDATE oauth_records SET expires_at = '2200-01-01' WHERE kind = 'Client'`),
  );
  return { at: Date.now(), url: node.url, clientId: client.id, secret: client.secret, tokens };
}

/** Some tables are filled by jobs that run each minute. */
async function awaitRowInEveryTable(databaseUrl: string): Promise<void> {
  const deadline = Date.now() + 240_000;
  for (;;) {
    const { rows } = await withClient(databaseUrl, (client) => client.query(EMPTY_TABLES));
    if (rows.length === 0) return;
    assert.ok(Date.now() < deadline, `Make populate() fill ${rows.map((row) => row.name)}.`);
    await sleep(2000);
  }
}

const file = path.join(import.meta.dirname, "fixtures", (await knownMigrations()).at(-1) ?? "");
const [backend, endpoint] = await Promise.all([startHttpBackend(), startEmbeddingEndpoint()]);
const drafter = await startDraftingModel();
const provider = await startOAuthProvider();
const wiki = await startUserMcp(provider);
const company = await startIdentityProvider();
const settings = { ...FIXTURE_SETTINGS, ...endpoint.env("small"), TOOLCRIB_RATE_LIMIT_USER: "999" };
const node = await startRealNode({ ...settings, ...drafter.env, ...company.env }, ["demo"]);
try {
  const handed = {
    ...(await populate(node, backend.url)),
    connections: await addConnections(node),
    limited: await addLimitedRun(node),
    drafted: await addDrafts(node),
    people: await addPeople(node),
    signedIn: await addSignedIn(node),
  };
  // A search that no call follows enters the inbox a minute later.
  await sleep(60_000);
  await awaitRowInEveryTable(runningPostgresUrl(node.dataDir));
  const read = await readBack((token) => apiAt(node.url, token), handed);
  const backup = toolcrib(["backup", `${file}.backup`], { TOOLCRIB_DATA_DIR: node.dataDir });
  assert.equal(await backup.exited, 0, backup.stderr());
  writeFileSync(`${file}.json.gz`, gzipSync(JSON.stringify({ handed, read })));
  console.log(backup.stdout());
} finally {
  await Promise.all([
    node.remove(),
    company.stop(),
    ...[backend, endpoint, provider, wiki, drafter].map((one) => one.close()),
  ]);
}
