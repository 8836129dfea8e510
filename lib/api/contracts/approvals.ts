import { z } from "zod";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const id = z.string().max(100);
const status = z.enum(["pending", "approved", "denied", "used", "expired"]);

const approvalSchema = z.object({
  id: z.string(),
  status,
  runId: z.string(),
  callId: z.string(),
  tenantId: z.string(),
  userId: z.string(),
  toolId: z.string(),
  version: z.int(),
  arguments: jsonObjectSchema.nullable(),
  sideEffect: z.enum(SIDE_EFFECTS),
  agent: z.string().nullable(),
  workflow: z.string().nullable(),
  origin: z
    .enum(["agent", "mcp", "playground", "eval"])
    .nullable()
    .describe("The run's kind, or `mcp` for the implicit run of a personal key or a JWT"),
  condition: z
    .string()
    .nullable()
    .describe("The tool's `approval` when the call asked; null if an earlier release stored it"),
  conditionFailed: z.boolean().describe("The condition gave neither true nor false, which asks"),
  decidedBy: z.string().nullable(),
  decidedAt: timestampSchema.nullable(),
  createdAt: timestampSchema,
  expiresAt: timestampSchema,
});

export const listApprovals = contract({
  method: "GET",
  path: "/api/v1/approvals",
  summary: "List the calls that asked for approval, newest first",
  access: ["viewer"],
  reach: {},
  query: pageQuerySchema.extend({
    status: status.optional(),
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
  summary: "Get a call that asked for approval, with who made it and why it asked",
  access: ["viewer"],
  reach: {},
  params: z.object({ id }),
  reply: approvalSchema,
});

export const decideApproval = contract({
  method: "POST",
  path: "/api/v1/approvals/{id}",
  summary: "Approve or deny a call; it is dispatched only when its caller repeats it",
  access: ["admin"],
  reach: {},
  params: z.object({ id }),
  body: z.strictObject({ decision: z.enum(["approve", "deny"]) }),
  reply: approvalSchema,
});
