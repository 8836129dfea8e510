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
  description:
    "Take the principal from your own session, never from a model. The directory fills in the fields that are left out. A field that is `null` is refused, since it could mean either none or left out. The reply's `token` opens this run and nothing else, and `tools` are what to give the model.",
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
  description:
    "The body is the arguments of `search_tools`, and a field that is `null` counts as left out. An entry of `more` has the first sentence of its description, and can be called as it is. Fallback tools always come whole, since no search could fetch their schemas later.",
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
  description: [
    "The body is the arguments of `execute_tool`, and a field that is `null` counts as left out. Show the model the result's text blocks and any `warning`. A backend's own refusal is the status `tool_error`.",
    "Arguments are checked against the tool's schema, but `format` is not checked and no `default` is filled in. Nor is a `pattern` enforced that JavaScript cannot read. A call that gets `connection_required` has asked for no approval and spent no idempotency key.",
    "An `idempotencyKey` belongs to its tenant, user and tool, across runs. A repeat of a call that was answered, even with `tool_error`, gets that answer with `replayed`. With other arguments it gets `idempotency_conflict`, and while the first is running `call_in_progress`. If the first was provably never sent, or was turned away as with HTTP 429, the repeat is sent. A write that got no answer, or whose node died, is `outcome_unknown` and is never sent again. The key does not cover `select`. The backend's `Idempotency-Key` is a hash of the key and its scope; an OpenAPI write without a key carries its call's id there.",
    "`select` sees the structured content or, without any, the text as JSON. Its value becomes the first text block. If it does not parse, nothing is sent. If it does not suit the result, that comes without it, with a note. It is never applied to a backend's error. Numbers keep every digit, `<` and `>` also order text, and there are the extra functions `lower`, `upper`, `split` and `items`.",
    'A result over its budget keeps its shape: a list its first items, an object its small members. An image or a file is sent whole or not at all, and an image counts as at most 1,500 tokens. The last block is a note, marked by `_meta["toolcrib/note"]`. With a budget or a projection there is no `structuredContent`.',
  ].join("\n\n"),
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
  description: [
    "This is `read_result`. In a run that does not list that tool, a model gets here by giving its name to `execute_tool`. Each page is valid JSON, and following `nextOffset` gives every value once. Where one item alone is over the budget it is divided, and `nextOffset` is a number over a billion that marks the place. An image or a file is read whole, whatever the budget.",
    "A result is kept, encrypted, if it was shortened, or if its projection was an overlay's, was of a write, missed, or left out other blocks. Only its own run can read it, until that ends. A read is authorized as the call would be now.",
  ].join("\n\n"),
  access: ["run"],
  reach: { sources: ownRun },
  params: runParamsSchema.extend({ resultId: z.string().max(100) }),
  body: readRequestSchema,
  fromModel: true,
  reply: resultPageSchema,
  failures: ["not_authorized", "not_found", "tool_version_revoked", "run_expired", "rate_limited"],
});
