import { z } from "zod";
import { agentToolSchema } from "@/lib/catalog/agent-tool";
import { searchReplySchema, searchRequestSchema } from "@/lib/discovery/search-request";
import {
  callOutcomeSchema,
  callRequestSchema,
  readRequestSchema,
  resultPageSchema,
} from "@/lib/execution/call-request";
import { principalSchema } from "@/lib/identity/principal";
import { contextLimitsSchema } from "@/lib/platform/context-limits";
import { timestampSchema } from "@/lib/platform/schemas";
import { recalledRequestSchema } from "@/lib/runs/recall-request";
import { runRequestSchema } from "@/lib/runs/run-request";
import { contract } from "../contract";

export const runParamsSchema = z.object({ id: z.string().max(100) });
const metaToolSchema = agentToolSchema.pick({ name: true, description: true, inputSchema: true });
const ownRun = { names: { "params.id": "ownRun" } } as const;

export const startRun = contract({
  method: "POST",
  path: "/api/v1/runs",
  summary: "Start a run, freezing the tools that its principal may use",
  access: ["service"],
  reach: {
    sources: { sessionOnly: true, only: { "body.agent": [] }, narrows: true },
    tenants: {
      names: { "body.principal.tenantId": "tenant", "body.principalToken": "principalToken" },
    },
  },
  body: runRequestSchema
    .extend({
      principal: principalSchema.optional(),
      principalToken: z.string().min(1).optional().describe("A JWT of the configured issuer"),
    })
    .refine((body) => !body.principal !== !body.principalToken, {
      path: ["principal"],
      error: "is required, unless principalToken is given in its place",
    }),
  reply: z.object({
    id: z.string(),
    token: z.string(),
    snapshotId: z.string(),
    eligibleCount: z.int(),
    expiresAt: timestampSchema,
    tools: z.array(z.union([agentToolSchema, metaToolSchema])),
    systemPrompt: z.string().optional(),
    limits: contextLimitsSchema.optional().describe("Those that hold in the run, if any"),
    asksUser: z.literal(true).optional().describe("A policy has users confirm a tool of this run"),
  }),
  status: 201,
  failures: ["not_authorized", "not_found"],
});

export const getRunRequest = contract({
  method: "GET",
  path: "/api/v1/runs/{id}/request",
  summary: "Get the request that started a run, without what the directory filled in",
  access: ["viewer"],
  reach: { sources: { names: { "params.id": "run" }, narrows: true } },
  params: runParamsSchema,
  reply: recalledRequestSchema,
});

export const searchTools = contract({
  method: "POST",
  path: "/api/v1/runs/{id}/search",
  summary: "Search a run's snapshot for the tools that fit a task",
  access: ["run"],
  reach: { sources: ownRun },
  params: runParamsSchema,
  body: searchRequestSchema,
  fromModel: true,
  reply: searchReplySchema,
  failures: ["not_authorized", "run_expired", "rate_limited", "discovery_unavailable"],
  discovery: true,
});

export const callTool = contract({
  method: "POST",
  path: "/api/v1/runs/{id}/calls",
  isCall: true,
  summary: "Call a tool of a run's snapshot",
  access: ["run"],
  reach: { sources: ownRun },
  params: runParamsSchema,
  body: callRequestSchema,
  fromModel: true,
  reply: callOutcomeSchema,
  acceptedStatus: "approval_required",
  failures: [
    "not_authorized",
    "approval_denied",
    "tool_not_found",
    "tool_version_revoked",
    "idempotency_conflict",
    "call_in_progress",
    "connection_required",
    "run_expired",
    "invalid_arguments",
    "rate_limited",
    "outcome_unknown",
    "backend_unavailable",
  ],
});

export const readResult = contract({
  method: "POST",
  path: "/api/v1/runs/{id}/results/{resultId}",
  summary: "Read the whole of a result that was shortened or projected; calls no backend",
  access: ["run"],
  reach: { sources: ownRun },
  params: runParamsSchema.extend({ resultId: z.string().max(100) }),
  body: readRequestSchema,
  fromModel: true,
  reply: resultPageSchema,
  failures: ["not_authorized", "not_found", "tool_version_revoked", "run_expired", "rate_limited"],
});
