// Runs, and what they leave behind.
import {
  ADMINS,
  EDITORS,
  type Expectation,
  OPERATORS,
  open,
  PRODUCTS,
  READERS,
} from "./expectation";
import type { CallerName } from "./world";

const PRINCIPAL = { tenantId: "acme", userId: "ada" };
const IN_RUN: CallerName[] = [...ADMINS, "runToken", "owner"];

function ofCalls(path: string, ...more: Expectation["ask"]): Expectation {
  const asked = open(
    OPERATORS,
    () => [path],
    (t) => [`${path}?source=${t.source}&tool=${t.tool}`],
    ...more,
  );
  return { ...asked, cuts: true };
}

export const OF_RUNS: Record<string, Expectation> = {
  startRun: {
    ...open(
      [...ADMINS, ...PRODUCTS, "owner"],
      (t) => ["runs", { principal: { tenantId: t.tenant, userId: "ada" } }],
      (t) => ["runs", { principalToken: t.principalToken }],
    ),
    notForOwners: [["runs", { principal: PRINCIPAL, agent: "helper" }]],
  },
  searchTools: {
    ...open(IN_RUN, (t) => [`runs/${t.liveRun}/search`, { query: "get an order" }]),
    cuts: true,
  },
  callTool: open(IN_RUN, (t) => [`runs/${t.liveRun}/calls`, { tool: "ours.getOrder" }]),
  readResult: {
    ...open(IN_RUN, (t, resultId) => [`runs/${t.liveRun}/results/${resultId}`, {}]),
    async ready({ admin }, _, { liveRun }) {
      const call = { tool: "ours.getOrder", maxTokens: 200 };
      return (await admin.ok("POST", `runs/${liveRun}/calls`, call)).shortened.resultId;
    },
  },
  explainTool: open([...READERS, "owner"], (t) => [`runs/${t.liveRun}/explain?tool=${t.tool}`]),
  getRunRequest: { ...open(OPERATORS, (t) => [`runs/${t.run}/request`]), cuts: true },
  getTrace: { ...open([...OPERATORS, ...PRODUCTS], (t) => [`runs/${t.run}/trace`]), cuts: true },
  listEligible: {
    ...open([...OPERATORS, ...PRODUCTS], (t) => [`runs/${t.run}/eligible`]),
    cuts: true,
  },
  listRuns: {
    ...open(
      OPERATORS,
      () => ["runs"],
      (t) => [`runs?tool=${t.tool}`],
    ),
    cuts: true,
  },
  previewSnapshot: open(READERS, () => ["snapshots/preview", { principal: PRINCIPAL }]),
  replayDraft: open(READERS, () => ["replays", { tools: { "ours.refund": { enabled: false } } }]),
  getOverview: { ...open(OPERATORS, () => ["overview"]), cuts: true },
  getActivity: open(READERS, () => ["activity"]),
  listCalls: ofCalls("calls", (t) => [`calls?run=${t.run}`]),
  exportCalls: ofCalls("calls/export", (t) => [`calls/export?run=${t.run}`]),
  listToolCalls: ofCalls("calls/tools"),
  askUser: open(IN_RUN, (t) => [`runs/${t.liveRun}/approvals`, { tool: "ours.refund" }]),
  listApprovals: {
    ...open([...OPERATORS, ...PRODUCTS], (t) => [`approvals?tenant=${t.tenant}&user=ada`]),
    cuts: true,
  },
  getApproval: open([...OPERATORS, ...PRODUCTS], (t) => [`approvals/${t.approval}`]),
  decideApproval: {
    ...open([...EDITORS, ...PRODUCTS], (t, user) => [
      `approvals/${t.approval}`,
      { decision: "approve", user },
    ]),
    async ready({ node }, caller) {
      await node.ctx.db.approval.updateMany({ data: { status: "pending" } });
      return PRODUCTS.includes(caller) ? PRINCIPAL : undefined;
    },
  },
};
