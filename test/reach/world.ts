// Two teams and two tenants. Everything of the other team is called "rival", and everything of the
// other tenant "globex", so that a reply which gives either away can be told by its text.

import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { vi } from "vitest";
import { raiseAlert } from "@/lib/catalog/alerts";
import { connect } from "@/lib/discovery/operator-search/connection";
import { EVENTUALLY } from "@/test/support/api";
import { sourceOf } from "@/test/support/catalog-spec";
import { CONFIRM_URL, OWN_HEADERS, startUserMcp } from "@/test/support/connected-source";
import { manyTools, specSource } from "@/test/support/drafting";
import { startDraftingModel } from "@/test/support/drafting-model";
import { startHttpBackend } from "@/test/support/http-backend";
import { SIGN_IN_ENV } from "@/test/support/oauth-client";
import { startOAuthProvider } from "@/test/support/oauth-provider";
import { browserAt } from "@/test/support/session";
import { allowClient, usersBrowser } from "@/test/support/signed-in-user";
import { startTestNode } from "@/test/support/test-node";

export const PASSWORD = "a-password-of-some-length";
const OWNED = ["ours", "ours-linked", "ours-held", "ours-spare"];
const TOOLS = {
  getOrder: "GET Get an order",
  listParcels: "GET List the parcels of an order",
  refund: "POST Refund a payment",
  trackParcel: "GET Track a parcel",
};

async function startServers() {
  const [backend, model, provider] = [
    await startHttpBackend(),
    await startDraftingModel(),
    await startOAuthProvider(),
  ];
  const pair = await generateKeyPair("ES256");
  const keys = [await exportJWK(pair.publicKey)];
  backend.answer = ({ url }) =>
    url === "/keys" ? { keys } : { jwks_uri: `${backend.url}/keys`, more: "x ".repeat(1000) };
  const tokenOf = (tenant: string) =>
    new SignJWT({ sub: "ada", tenant, iss: backend.url, aud: "toolcrib" })
      .setProtectedHeader({ alg: "ES256" })
      .setExpirationTime("1h")
      .sign(pair.privateKey);
  return { backend, model, provider, mcp: await startUserMcp(provider), tokenOf };
}

async function signInCallers(node, runToken: string, jwt: string) {
  const keyFor = async (body) =>
    node.as((await node.admin.ok("POST", "keys", { name: "walker", ...body })).key);
  async function sessionOf(role: string, more = {}) {
    const account = { email: `${role}@walk.example`, password: PASSWORD };
    await node.admin.ok("POST", "operators", { ...account, role, ...more });
    const browser = browserAt(node.url);
    await browser.signIn(account);
    return Object.assign(browser, { signInAgain: () => browser.signIn(account) });
  }
  const principal = { tenantId: "acme", userId: "ada" };
  return {
    anonymous: node.as(),
    runToken: node.as(runToken),
    jwt: node.as(jwt),
    personalKey: await keyFor({ kind: "personal", principal }),
    user: await usersBrowser(node, principal),
    accessToken: node.as((await allowClient(node, principal)).token),
    serviceKey: await keyFor({ kind: "service" }),
    tenantKey: await keyFor({ kind: "service", tenants: ["acme"] }),
    adminKey: node.admin,
    sourceKey: await keyFor({ kind: "admin", sources: OWNED }),
    viewer: await sessionOf("viewer"),
    owner: await sessionOf("owner", { sources: OWNED }),
    admin: await sessionOf("admin"),
  };
}

export async function startWorld() {
  const { tokenOf, ...servers } = await startServers();
  const { backend, model, provider, mcp } = servers;
  const node = await startTestNode({
    ...model.env,
    MEILISEARCH_URL: process.env.TEST_MEILISEARCH_URL,
    TOOLCRIB_JWT_ISSUER: backend.url,
    TOOLCRIB_JWT_AUDIENCE: "toolcrib",
    TOOLCRIB_JWT_CLAIMS: "tenantId=tenant",
    ...SIGN_IN_ENV,
  });
  const { admin, ctx } = node;
  const config = sourceOf(TOOLS, {
    baseUrl: backend.url,
    access: { everyone: true },
    capture: "all",
  });
  const spare = { type: "mcp", url: mcp.url, headers: OWN_HEADERS };

  async function addTeam(team: string) {
    await admin.addSource(team, config);
    await admin.patchTool(`${team}.trackParcel`, { card: { domain: `${team} domain` } });
    await admin.addSource(`${team}-held`, specSource(manyTools(20), { review: "all" }));
    await admin.addSource(`${team}-spare`, spare);
    const connections = { per: "user", oauth: provider.settings, confirmUrl: CONFIRM_URL };
    await admin.addSource(`${team}-linked`, { ...spare, connections });
    for (const tenant of ["acme", "globex"]) {
      const headers = { authorization: "Bearer pushed:ada" };
      await admin.ok("PUT", `sources/${team}-linked/connections/${tenant}/ada`, { headers });
    }
    // Jobs close an alert whose condition they find mended, and none looks at an unlisted tool.
    await raiseAlert(ctx, "overlay_misfit", `${team}.unlisted`, `Look into ${team}.`);
  }

  /** A run that searches and calls, and so leaves an inbox item and an approval of the team's. */
  async function thingsOf(team: string, tenant: string) {
    const said = { context: { note: "whispered" }, input: { note: "whispered" } };
    const run = await admin.startRun({ tenantId: tenant, userId: "ada" }, said);
    await run.search("get an order");
    const called = await run.call(`${team}.getOrder`);
    const asked = await run.call(`${team}.refund`);
    const { items } = await admin.ok("GET", "inbox?kind=phrase");
    const { events } = await run.trace();
    const things = {
      source: team,
      linked: `${team}-linked`,
      held: `${team}-held`,
      spare: `${team}-spare`,
      tool: `${team}.getOrder`,
      otherTool: `${team}.trackParcel`,
      item: items.find(({ calledId }) => calledId === `${team}.getOrder`).id,
      call: called.body.callId,
      capture: events.find(({ stage }) => stage === "execute").detail.captureId,
      run: run.id,
      liveRun: run.id,
      approval: asked.body.approvalId,
      authorization: (await allowClient(node, { tenantId: tenant, userId: "ada" })).id,
      tenant,
      principalToken: await tokenOf(tenant),
    };
    return { run, things };
  }

  async function draft(task: object): Promise<void> {
    await admin.ok("POST", "sources/ours/drafting/start", { task });
    const isDone = async () => !(await ctx.db.draftJob.count({ where: { status: "running" } }));
    await vi.waitUntil(isDone, { ...EVENTUALLY, interval: 20 });
  }

  await addTeam("ours");
  await addTeam("rival");
  const asksUser = { tools: ["ours.refund", "rival.refund"], approval: true, approver: "user" };
  await admin.ok("PUT", "policies/refunds", asksUser);
  const [ours, theirs] = [await thingsOf("ours", "acme"), await thingsOf("rival", "globex")];
  // One run is of both teams, so that its trace has something to cut.
  await ours.run.search("whispered words about a parcel");
  await ours.run.call("rival.listParcels");
  await ours.run.call("rival.refund");
  const principal = { tenantId: "acme", userId: "ada" };
  await draft({ kind: "cards" });
  await draft({ kind: "dataset", dataset: "rival-cases", principal, limit: 1 });
  const callers = await signInCallers(node, ours.run.token, ours.things.principalToken);
  const playground = (await callers.owner.send("POST", "/api/v1/runs", { principal })).body;

  const absent = Object.fromEntries(Object.keys(ours.things).map((name) => [name, "nothing"]));
  return {
    ...{ node, admin, config, spare, callers, playground },
    things: {
      ours: ours.things,
      theirs: theirs.things,
      absent: { ...absent, principalToken: await tokenOf("nothing") } as typeof ours.things,
    },
    async stop() {
      await connect(ctx, "work")?.index.delete();
      await node.stop();
      await Promise.all(Object.values(servers).map((server) => server.close()));
    },
  };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
export type CallerName = keyof World["callers"];
export type Things = World["things"]["ours"];
