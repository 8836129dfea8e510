import { z } from "zod";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { explanationSchema } from "@/lib/runs/explanation";
import { previewSchema } from "@/lib/runs/preview-snapshot";
import { traceSchema } from "@/lib/runs/read-trace";
import { runSummarySchema, runsQuerySchema } from "@/lib/runs/run-listing";
import { runRequestSchema } from "@/lib/runs/run-request";
import { versionRefSchema } from "@/lib/traces/event";
import { contract } from "../contract";
import { runParamsSchema as params } from "./runs";

const ofRun = { names: { "params.id": "run" } } as const;

export const listRuns = contract({
  method: "GET",
  path: "/api/v1/runs",
  summary: "List runs, newest first, counting `total` up to 1,000",
  description: "Each filter is an exact match.",
  access: ["viewer"],
  reach: { sources: { names: { "query.tool": "tool" }, narrows: true } },
  query: runsQuerySchema,
  reply: pageSchema(runSummarySchema).extend({ totalIsExact: z.boolean() }),
});

export const getTrace = contract({
  method: "GET",
  path: "/api/v1/runs/{id}/trace",
  summary: "Get what happened at each boundary of a run",
  description: [
    "A trace holds no argument values or results, unless their source has `capture` on. A reply with captured values is an entry in the audit log, so a program that polls traces with an admin key should pass `captures=false`. Viewers and service keys get only `detail.captureId`.",
    "A search or call that is turned away at `identify`, such as a suspended user's, keeps its query or tool. A request that is malformed or left unread is not traced.",
  ].join("\n\n"),
  access: ["service", "viewer"],
  reach: { sources: { ...ofRun, narrows: true }, tenants: ofRun },
  params,
  query: z.object({
    captures: z
      .stringbool()
      .default(true)
      .describe("Whether admins and owners get captured values, which the audit log records"),
  }),
  reply: traceSchema,
});

export const listEligible = contract({
  method: "GET",
  path: "/api/v1/runs/{id}/eligible",
  summary: "List the tool versions in a run's snapshot",
  access: ["service", "viewer"],
  reach: { sources: { ...ofRun, narrows: true }, tenants: ofRun },
  params,
  query: pageQuerySchema,
  reply: pageSchema(versionRefSchema.extend({ name: z.string(), digest: z.string() })),
});

export const explainTool = contract({
  method: "GET",
  path: "/api/v1/runs/{id}/explain",
  summary:
    "Explain why a tool was in or out of a run's snapshot and searches, by the rules of that time",
  description:
    "A tool outside the snapshot is explained by the rules that the run started with, and a `direct` one was given upfront. Any other has a `fate` in each of the run's last ten searches.",
  access: ["viewer"],
  reach: { sources: { names: { "params.id": "ownRun", "query.tool": "tool" } } },
  params,
  query: z.object({
    tool: z.string().trim().min(1).max(1000).describe("An id or a name"),
    request: z.string().max(100).optional().describe("The one search to explain"),
  }),
  reply: explanationSchema,
});

export const previewSnapshot = contract({
  method: "POST",
  path: "/api/v1/snapshots/preview",
  summary: "Explain each tool in or out of the snapshot that a run would get, and start no run",
  description:
    "Connections change no snapshot, so a tool stays in even if the user has no working connection to its source.",
  access: ["viewer"],
  reach: {},
  body: runRequestSchema,
  reply: previewSchema,
});
