import { type apiAt, outcomeOf } from "../support/api";

type Api = ReturnType<typeof apiAt>;

/** What a fixture's maker was handed, and a later release must still accept. */
export interface Handed {
  run: { id: string; token: string };
  serviceKey: string;
  /** What the connections of user-2 and user-1 to `wiki` hold. Older fixtures have none. */
  connections?: { pushed: object; grant: { accessToken: string; refreshToken: string } };
  /** A run with limits, and a result that it keeps. Older fixtures have none. */
  limited?: { run: Handed["run"]; resultId: string };
  /** Whether `stock` has drafts. Older fixtures have none. */
  drafted?: true;
  /** Keys with limits, and a run whose call its user confirmed and `desk` captured. Likewise. */
  people?: { deskKey: string; tenantKey: string; run: Handed["run"] };
  /** What a client got at that time and address, when its user allowed it. Likewise. */
  signedIn?: {
    at: number;
    url: string;
    clientId: string;
    secret: string;
    tokens: { access_token: string; refresh_token: string };
  };
}

/** The settings that a fixture is made and read under. Nothing in it expires or falls due. */
export const FIXTURE_SETTINGS = {
  TOOLCRIB_SECRET: "the secret of the stored-data fixtures",
  TOOLCRIB_ADMIN_KEY: "the-admin-key-of-the-stored-data-fixtures",
  TOOLCRIB_RUN_TTL_SECONDS: "3000000000",
  TOOLCRIB_SYNC_INTERVAL_SECONDS: "3000000000",
  TOOLCRIB_SEALED_RETENTION_DAYS: "36500",
  TOOLCRIB_TRACE_RETENTION_DAYS: "36500",
  TOOLCRIB_CALL_LOG_RETENTION_DAYS: "36500",
};

/** Of each route's reply, the fields that are stored rather than worked out for the moment. */
const LISTS = {
  sources: "name type access",
  "tools?limit=200": "id name",
  "sources/orders/syncs": "id trigger status startedAt",
  "tools/orders.getOrder/versions": "version digest status",
  "tools/orders.getOrder/card-revisions": "revision card author",
  agents: "name system_prompt tools discoverable_tools fallback_tools",
  directory: "tenant user facts",
  keys: "id kind name hint principal revokedAt",
  operators: "id email role",
  approvals: "id runId toolId status arguments",
  "audit?limit=200": "at actor action subject",
  datasets: "name caseCount",
  "datasets/orders": "key case",
  evals: "id name status",
  "inbox?kind=missed": "id",
  "runs?limit=200": "id",
};

function pick(from: object, fields: string): object {
  return Object.fromEntries(fields.split(" ").map((field) => [field, from[field]]));
}

/** Everything in a database, as the API tells it. It contacts no backend. */
export async function readBack(as: (token: string) => Api, handed: Handed) {
  const { run, serviceKey, connections, limited } = handed;
  const admin = as(FIXTURE_SETTINGS.TOOLCRIB_ADMIN_KEY);
  const get = (path: string) => admin.ok("GET", path);
  const list = async (path: string, fields: string) =>
    (await get(path)).items.map((item) => pick(item, fields));
  const read: Record<string, unknown> = {};

  for (const [path, fields] of Object.entries(LISTS)) read[path] = await list(path, fields);
  for (const { id } of await list("runs?limit=200", "id")) {
    // To view captures would add to the audit log.
    const { events, ...trace } = await get(`runs/${id}/trace?captures=false`);
    read[`runs/${id}/trace`] = {
      ...pick(trace, "run eligible candidates selected executed"),
      events: events.map((event) => pick(event, "at stage outcome toolId query")),
    };
  }
  for (const { id } of await list("evals", "id")) {
    const { passed, stages } = await get(`evals/${id}`);
    read[`evals/${id}`] = { passed, stages: stages.map((one) => pick(one, "stage status")) };
  }
  for (const source of connections ? ["calendar", "wiki"] : []) {
    const path = `sources/${source}/connections`;
    read[path] = await list(path, "id tenantId userId status credential baseUrl createdAt");
  }
  if (limited) {
    read.overlay = (await get("tools/stock.createOrder")).overlay;
    read.overlaid = (await get("tools/stock.createOrder/versions/2")).definition;
    read.limits = (await get("agents/collections")).limits;
  }
  if (handed.drafted) {
    read.drafting = pick(await get("sources/stock/drafting"), "toDraft inSearch drafts jobs");
    read.drafts = await list(
      "sources/stock/drafts",
      "toolId revision status phrases model outdated inSearch",
    );
    read.starter = await list("datasets/stock-starter", "key case");
  }
  if (handed.people) {
    read.policies = await list("policies", "name tools sideEffects approval approver allowIf");
    read.groups = await list("groups", "name role sources");
    read.owners = await list("operators", "email role sources");
    read.keyLimits = await list("keys", "id sources tenants");
    read.decisions = await list("approvals", "id approver askedBy decidedBy decidedVia reason");
    read.calls = await list("calls?limit=200", "callId runId at userId tool outcome httpStatus");
    read.followed = await list("audit?order=oldest&limit=200", "id");
  }
  if (handed.signedIn) {
    read.clients = await list("authorizations", "id tenantId userId clientName host createdAt");
  }
  read.eligible = await list(`runs/${run.id}/eligible?limit=200`, "id version");
  read.alerts = (await get("overview")).newestAlerts;
  read.publicKeys = await get("/.well-known/jwks.json");
  read.serviceKey = outcomeOf(await as(serviceKey).send("GET", `runs/${run.id}/trace`));
  return JSON.parse(JSON.stringify(read));
}
