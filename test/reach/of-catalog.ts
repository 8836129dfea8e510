// Sources, their connections and drafts, tools, versions and the inbox.
import { codeFor } from "@/test/support/oauth-provider";
import {
  ADMINS,
  EDITORS,
  type Expectation,
  OPERATORS,
  open,
  PRODUCTS,
  READERS,
} from "./expectation";
import type { World } from "./world";

const PUSHED = { headers: { authorization: "Bearer pushed:ada" } };
const CONNECTORS = [...EDITORS, ...PRODUCTS];
const DATASET = { kind: "dataset", principal: { tenantId: "acme", userId: "ada" } };

let reviewed = 0;

/** The name of a tool whose first version still waits for review. */
const pending = async () => `tool${reviewed++}`;

async function active({ admin }: World): Promise<string> {
  const name = await pending();
  await admin.ok("POST", `tools/ours-held.${name}/versions/1/activate`);
  return name;
}

function drafting(who: Expectation["who"], step: string, more = {}): Expectation {
  return {
    ...open(who, (t) => [
      `sources/${t.source}/drafting/${step}`,
      { task: { kind: "cards", toolIds: [t.tool] }, ...more },
    ]),
    notForOwners: [[`sources/ours/drafting/${step}`, { task: DATASET, ...more }]],
  };
}

function job(step: string): Expectation {
  return {
    ...open(EDITORS, (t) => [`sources/${t.source}/drafting/${step}`, {}]),
    notForOwners: [[`sources/ours/drafting/${step}`, { kind: "dataset" }]],
  };
}

function drafts(who: Expectation["who"], step: string): Expectation {
  return open(who, (t) => [
    `sources/${t.source}/drafts/${step}`,
    { items: [{ toolId: t.tool, revision: 1 }] },
  ]);
}

const sources: Record<string, Expectation> = {
  listSources: { ...open(OPERATORS, () => ["sources"]), cuts: true },
  getSource: open(OPERATORS, (t) => [`sources/${t.source}`]),
  putSource: open(EDITORS, (t, _, world) => [`sources/${t.source}`, world.config]),
  updateSource: open(EDITORS, (t) => [`sources/${t.spare}`, { timeoutMs: 5000 }]),
  previewSourceChange: open(EDITORS, (t) => [`sources/${t.source}/impact`, { tools: ["refund"] }]),
  getSourceDependents: open(OPERATORS, (t) => [`sources/${t.source}/dependents`]),
  deleteSource: {
    ...open(EDITORS, (t) => [`sources/${t.spare}`]),
    ready: ({ admin, spare }) => admin.addSource("ours-spare", spare),
  },
  syncSource: open(EDITORS, (t) => [`sources/${t.source}/sync?wait=true`]),
  countCaptures: open(OPERATORS, (t) => [`sources/${t.source}/captures`]),
  viewCapture: open(EDITORS, (t, _, { things }) => [
    `sources/${t.source}/captures/${(t.source === "rival" ? things.theirs : things.ours).capture}`,
  ]),
  eraseCaptures: open(EDITORS, (t) => [`sources/${t.source}/captures`]),
  listSyncs: open(OPERATORS, (t) => [`sources/${t.source}/syncs`]),
};

const connections: Record<string, Expectation> = {
  listConnections: {
    ...open(
      [...OPERATORS, ...PRODUCTS],
      (t) => [`sources/${t.linked}/connections`],
      (t) => [`sources/${t.linked}/connections?tenant=${t.tenant}`],
    ),
    cuts: true,
  },
  putTenantConnection: open(CONNECTORS, (t) => [`sources/${t.linked}/connections/${t.tenant}`, {}]),
  deleteTenantConnection: {
    ...open(CONNECTORS, (t) => [`sources/${t.linked}/connections/${t.tenant}`]),
    ready: ({ admin }) => admin.ok("PUT", "sources/ours-linked/connections/acme", {}),
  },
  putUserConnection: open(CONNECTORS, (t) => [
    `sources/${t.linked}/connections/${t.tenant}/bo`,
    PUSHED,
  ]),
  deleteUserConnection: {
    ...open(CONNECTORS, (t) => [`sources/${t.linked}/connections/${t.tenant}/ada`]),
    ready: ({ admin }) => admin.ok("PUT", "sources/ours-linked/connections/acme/ada", PUSHED),
  },
  createConnectLink: open(CONNECTORS, (t) => [
    `sources/${t.linked}/connections/${t.tenant}/cy/link`,
  ]),
  confirmConnection: {
    ...open([...ADMINS, ...PRODUCTS], (t, code) => [
      "connections/confirm",
      { code, tenantId: t.tenant, userId: "di" },
    ]),
    async ready({ admin }) {
      const link = await admin.ok("POST", "sources/ours-linked/connections/acme/di/link");
      return codeFor("di", link.connectUrl);
    },
  },
  createListingLink: open(["admin", "owner"], (t) => [`sources/${t.linked}/listing-connection`]),
  deleteListingConnection: {
    ...open(EDITORS, (t) => [`sources/${t.linked}/listing-connection`]),
    ready: ({ node }) =>
      node.ctx.pool.query(`INSERT INTO connections
        (id, source_name, tenant_id, user_id, credential, made_for, sealed_pushed)
        VALUES ('conn_listing', 'ours-linked', '', '', 'none', '', '') ON CONFLICT DO NOTHING`),
  },
};

const cards: Record<string, Expectation> = {
  getDrafting: { ...open(OPERATORS, (t) => [`sources/${t.source}/drafting`]), cuts: true },
  estimateDrafting: drafting(OPERATORS, "estimate"),
  startDrafting: drafting(EDITORS, "start"),
  exportDrafting: drafting(OPERATORS, "export"),
  importDrafting: drafting(EDITORS, "import", { text: "getOrder | what did I order" }),
  cancelDrafting: job("cancel"),
  resumeDrafting: job("resume"),
  listCardDrafts: open(OPERATORS, (t) => [`sources/${t.source}/drafts`]),
  replayCardDrafts: drafts(READERS, "replay"),
  acceptCardDrafts: drafts(EDITORS, "accept"),
  rejectCardDrafts: drafts(EDITORS, "reject"),
  withdrawCardDrafts: open(EDITORS, (t) => [
    `sources/${t.source}/drafts/withdraw`,
    { toolIds: [t.tool] },
  ]),
  listInbox: {
    ...open(
      OPERATORS,
      ...["missed", "phrase", "confusion"].map((kind) => () => [`inbox?kind=${kind}`]),
    ),
    cuts: true,
  },
  dismissItems: open(EDITORS, (t) => ["inbox/dismiss", { ids: [t.item] }]),
  restoreItems: open(EDITORS, (t) => ["inbox/restore", { ids: [t.item] }]),
  acceptLessons: open(EDITORS, (t) => [
    "inbox/accept",
    { items: [{ id: t.item, toolId: t.tool, notFor: ["parcels"], useInstead: [t.otherTool] }] },
  ]),
};

const tools: Record<string, Expectation> = {
  listTools: {
    ...open(
      OPERATORS,
      () => ["tools?limit=200"],
      (t) => [`tools?source=${t.source}`],
    ),
    cuts: true,
  },
  searchCatalog: {
    ...open(
      OPERATORS,
      () => ["tool-search?limit=200"],
      () => ["tool-search?q=parcel"],
      (t) => [`tool-search?q=parcel&source=ours&source=${t.source}`],
    ),
    cuts: true,
  },
  rebuildToolIndex: open(ADMINS, () => ["tool-search/rebuild"]),
  getTool: open(OPERATORS, (t) => [`tools/${t.tool}`]),
  updateTool: open(EDITORS, (t) => [`tools/${t.tool}`, { card: { useInstead: [t.otherTool] } }]),
  updateTools: open(
    EDITORS,
    (t) => ["tools", { ids: ["ours.refund", t.tool], domain: "orders" }],
    (t) => ["tools", { matching: { source: t.source, except: [t.tool], count: 3 }, enabled: true }],
  ),
  listLookAlikes: { ...open(OPERATORS, (t) => [`tools/${t.tool}/look-alikes`]), cuts: true },
  previewRank: {
    ...open(OPERATORS, (t) => [
      `tools/${t.tool}/rank-previews`,
      { query: "get an order", card: { useInstead: [t.otherTool] } },
    ]),
    cuts: true,
  },
  previewOverlay: open(OPERATORS, (t) => [`tools/${t.tool}/overlay-previews`, {}]),
  listToolPolicies: open(OPERATORS, (t) => [`tools/${t.source}.refund/policies`]),
  listUnguardedTools: open(OPERATORS, (t) => [`sources/${t.source}/unguarded`]),
  listCardRevisions: open(OPERATORS, (t) => [`tools/${t.tool}/card-revisions`]),
  listVersions: open(OPERATORS, (t) => [`tools/${t.tool}/versions`]),
  getVersion: open(OPERATORS, (t) => [`tools/${t.tool}/versions/1`]),
  activateVersion: {
    ...open(EDITORS, (t, name) => [`tools/${t.held}.${name}/versions/1/activate`]),
    ready: pending,
  },
  deprecateVersion: {
    ...open(EDITORS, (t, name) => [
      `tools/${t.held}.${name}/versions/1/deprecate`,
      { replacement: t.tool },
    ]),
    ready: active,
  },
  revokeVersion: open(EDITORS, (t) => [
    `tools/${t.held}.tool19/versions/1/revoke`,
    { reason: "It is wrong", replacement: t.tool },
  ]),
  listReviews: {
    ...open(
      OPERATORS,
      () => ["reviews"],
      (t) => [`reviews?source=${t.held}`],
    ),
    cuts: true,
  },
  decideReviews: {
    ...open(EDITORS, (t, name) => [
      "reviews",
      { decision: "activate", versions: [{ id: `${t.held}.${name}`, version: 1 }] },
    ]),
    ready: pending,
  },
};

export const OF_CATALOG = { ...sources, ...connections, ...cards, ...tools };
