// What belongs to no source and no tenant.
import { ADMINS, EVERYONE, type Expectation, open, READERS, SESSIONS } from "./expectation";
import { PASSWORD, type World } from "./world";

const PRINCIPAL = { tenantId: "acme", userId: "ada" };
const CASE = { query: "get an order", acceptable: ["ours.getOrder"], principal: PRINCIPAL };
const POLICY = { tools: ["ours.*"], sideEffects: ["destructive"], approval: true };
let made = 0;

/** The GET, PUT and DELETE of a record at its own path. */
function record(noun: string, path: string, body: object): Record<string, Expectation> {
  const ready = ({ admin }: World) => admin.ok("PUT", path, body);
  return {
    [`get${noun}`]: { ...open(READERS, () => [path]), ready },
    [`put${noun}`]: open(ADMINS, () => [path, body]),
    [`delete${noun}`]: { ...open(ADMINS, () => [path]), ready },
  };
}

function newOperator() {
  return { email: `person${++made}@walk.example`, role: "viewer" };
}

function ofOperator(path: string, body?: object): Expectation {
  return {
    ...open(ADMINS, (_, { id }) => [`operators/${id}${path}`, body]),
    ready: ({ admin }) => admin.ok("POST", "operators", newOperator()),
  };
}

async function firstCaseKey({ admin }: World): Promise<string> {
  await admin.ok("PUT", "datasets/golden", { cases: [CASE] });
  return (await admin.ok("GET", "datasets/golden")).items[0].key;
}

const people: Record<string, Expectation> = {
  listKeys: open(READERS, () => ["keys"]),
  createKey: open(ADMINS, () => ["keys", { kind: "admin", name: "More", sources: ["ours"] }]),
  revokeKey: {
    ...open(ADMINS, (_, { id }) => [`keys/${id}`]),
    ready: ({ admin }) => admin.ok("POST", "keys", { kind: "service", name: "Spare" }),
  },
  listOperators: open(READERS, () => ["operators"]),
  createOperator: open(ADMINS, () => ["operators", newOperator()]),
  getOperator: { ...ofOperator(""), who: READERS },
  setOperatorRole: ofOperator("", { role: "admin" }),
  setOperatorPassword: ofOperator("/password", { password: PASSWORD }),
  removeOperator: ofOperator(""),
  getAccount: open(SESSIONS, () => ["account"]),
  changeOwnPassword: open(SESSIONS, () => [
    "account/password",
    { currentPassword: PASSWORD, newPassword: PASSWORD },
  ]),
  listGroups: open(READERS, () => ["groups"]),
  ...record("Group", "groups/staff", { role: "viewer" }),
  listDirectory: open(READERS, () => ["directory"]),
  ...record("Tenant", "tenants/acme", { plan: "pro" }),
  ...record("User", "tenants/acme/users/ada", { roles: ["lead"] }),
};

const gate: Record<string, Expectation> = {
  startEval: open(ADMINS, () => ["evals?wait=true", { cases: [CASE] }]),
  listEvals: open(READERS, () => ["evals"]),
  getEval: {
    ...open(READERS, (_, { id }) => [`evals/${id}`]),
    ready: async ({ admin }) =>
      (await admin.ok("GET", "evals")).items[0] ??
      admin.ok("POST", "evals?wait=true", { cases: [CASE] }),
  },
  listDatasets: open(READERS, () => ["datasets"]),
  ...record("Dataset", "datasets/golden", { cases: [CASE] }),
  addCase: open(ADMINS, () => ["datasets/golden/cases", CASE]),
  addTracedCase: {
    ...open(ADMINS, (t, requestId) => [
      "datasets/golden/traced-cases",
      { runId: t.run, requestId, acceptable: [t.tool] },
    ]),
    async ready({ admin }, _, { run }) {
      const { events } = await admin.ok("GET", `runs/${run}/trace`);
      return events.find(({ stage }) => stage === "search").requestId;
    },
  },
  replaceCase: {
    ...open(ADMINS, (_, key) => [`datasets/golden/cases/${key}`, CASE]),
    ready: firstCaseKey,
  },
  removeCase: {
    ...open(ADMINS, (_, key) => [`datasets/golden/cases/${key}`]),
    ready: firstCaseKey,
  },
};

export const OF_INSTALLATION: Record<string, Expectation> = {
  ...people,
  ...gate,
  listAgents: open(READERS, () => ["agents"]),
  ...record("Agent", "agents/helper", { tools: ["ours.getOrder"] }),
  listPolicies: open(READERS, () => ["policies"]),
  ...record("Policy", "policies/careful", POLICY),
  previewPolicy: open(READERS, () => ["policy-previews", POLICY]),
  previewAgent: open(READERS, () => ["agent-previews", { tools: ["ours.*"] }]),
  applyConfig: open(ADMINS, () => [
    "config/apply",
    { tools: { "ours.refund": { enabled: true } } },
  ]),
  exportConfig: open(ADMINS, () => ["config"]),
  listAudit: open(READERS, () => ["audit"]),
  getAuditEntry: open(READERS, () => ["audit/1"]),
  getMetrics: open([...READERS, "serviceKey"], () => ["/api/metrics"]),
  getHealth: open(EVERYONE, () => ["/api/health"]),
  getOpenApi: open(EVERYONE, () => ["/api/openapi.json"]),
  getConfigSchema: open(EVERYONE, () => ["/api/config.schema.json"]),
  getPublicKeys: open(EVERYONE, () => ["/.well-known/jwks.json"]),
  getClientDocument: open(EVERYONE, () => ["/api/connections/client.json"]),
};
