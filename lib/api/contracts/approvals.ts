import { z } from "zod";
import { approverSchema, askerSchema } from "@/lib/access/asker";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { APPROVAL_STATUSES } from "@/lib/execution/approvals";
import { askOutcomeSchema } from "@/lib/execution/call-request";
import { decisionSchema } from "@/lib/execution/decide-approval";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { jsonObjectSchema, labelSchema, timestampSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";
import { callTool } from "./runs";

const id = z.string().max(100);
const status = z.enum(APPROVAL_STATUSES);

const ownApproval = { names: { "params.id": "approval" } } as const;

/** A service key is given none of these. */
const forOperators = z.object({
  agent: z.string().nullable(),
  workflow: z.string().nullable(),
  origin: z
    .enum(["agent", "mcp", "playground", "eval"])
    .nullable()
    .describe("The run's kind, or `mcp` for the implicit run of a personal key or a JWT"),
  askedBy: z.array(askerSchema).describe("The conditions that asked, as they were then"),
  condition: z
    .string()
    .nullable()
    .describe("The first of those; null if an earlier release stored the call without it"),
  conditionFailed: z.boolean().describe("The condition gave neither true nor false, which asks"),
});

const approvalSchema = z.object({
  id: z.string(),
  status: status.describe(
    "`used` once the approved call was made; `expired` if its run ended first",
  ),
  approver: approverSchema.describe(
    "Whom it waits for. An operator may also decide a user's. A user's passes to an operator, and is pending again, if policies come to need one before it is used",
  ),
  runId: z.string(),
  callId: z.string(),
  tenantId: z.string(),
  userId: z.string(),
  toolId: z.string(),
  version: z.int(),
  description: z.string().describe("The tool's, at that version"),
  sideEffect: z.enum(SIDE_EFFECTS),
  arguments: jsonObjectSchema
    .nullable()
    .describe("As they will be sent. A service key gets them while it is pending or approved"),
  ...forOperators.partial().shape,
  decidedAs: approverSchema.nullable(),
  decidedBy: z
    .string()
    .nullable()
    .describe(
      "An operator's e-mail, `key:NAME` or `user:TENANT/USER`. A service key gets it only if the user decided",
    ),
  decidedVia: z
    .string()
    .nullable()
    .describe(
      "What relayed the user's decision: `key:NAME`, `page` for `/me`, or `mcp:` and the client's credential",
    ),
  decidedAt: timestampSchema.nullable(),
  reason: z.string().nullable().describe("A service key gets it only if the user decided"),
  createdAt: timestampSchema,
  expiresAt: timestampSchema.describe("When its run ends"),
});

export const listApprovals = contract({
  method: "GET",
  path: "/api/v1/approvals",
  summary:
    "List the calls that asked for approval, newest first; for a service key, one user's own",
  access: ["viewer", "service"],
  reach: {
    sources: { narrows: true },
    tenants: { names: { "query.tenant": "tenant" }, narrows: true },
  },
  query: pageQuerySchema.extend({
    status: status.optional().describe("`pending` for those that wait"),
    approver: approverSchema.optional().describe("Only those that are for a user, or an operator"),
    tenant: labelSchema.optional().describe("A service key must give it"),
    user: labelSchema.optional().describe("A service key must give it"),
    id: z
      .union([id, z.array(id).max(200)])
      .optional()
      .describe("Only these; may be repeated"),
  }),
  reply: pageSchema(approvalSchema),
});

export const getApproval = contract({
  method: "GET",
  path: "/api/v1/approvals/{id}",
  summary: "Get a call that asked for approval; for a service key, only one that is for its user",
  access: ["viewer", "service"],
  reach: { sources: ownApproval, tenants: ownApproval },
  params: z.object({ id }),
  reply: approvalSchema,
});

export const decideApproval = contract({
  method: "POST",
  path: "/api/v1/approvals/{id}",
  summary: "Approve or deny a call; it is dispatched only when its caller repeats it",
  description: [
    "An admin, an admin key or an owner of the tool's source decides any approval. A key that names the run's user in `user` decides as them, and only an approval that is the user's: Toolcrib takes its word for what they said.",
    "The repeated call is authorized afresh and sent once. An approval holds only for its run, tool version and arguments.",
  ].join("\n\n"),
  access: ["service"],
  reach: { sources: ownApproval, tenants: ownApproval },
  params: z.object({ id }),
  body: decisionSchema,
  reply: approvalSchema,
  failures: ["conflict", "run_expired"],
});

export const askUser = contract({
  method: "POST",
  path: "/api/v1/runs/{id}/approvals",
  summary: "Raise the approval that a call needs of its user, if it needs one; sends nothing",
  access: ["run"],
  reach: callTool.reach,
  params: callTool.params,
  body: callTool.body,
  fromModel: true,
  reply: askOutcomeSchema,
  acceptedStatus: "approval_required",
  failures: [
    "not_authorized",
    "approval_denied",
    "tool_version_revoked",
    "idempotency_conflict",
    "call_in_progress",
    "connection_required",
    "run_expired",
    "rate_limited",
    "outcome_unknown",
  ],
});
