import { z } from "zod";
import { agentSchema } from "@/lib/access/agent";
import { indexStateSchema } from "@/lib/discovery/operator-search/tool-search";
import { directoryFactsSchema } from "@/lib/identity/principal";
import { followQuerySchema } from "@/lib/platform/follow";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { timestampSchema } from "@/lib/platform/schemas";
import { agentPreviewSchema } from "@/lib/runs/preview-agent";
import { activitySchema, rangeSchema } from "@/lib/traces/activity";
import { contract, NARROWED } from "../contract";

const textFilter = z.string().trim().max(600).optional();

export const getOverview = contract({
  method: "GET",
  path: "/api/v1/overview",
  summary: "Get the health of discovery and sources, and what waits for an operator",
  access: ["viewer"],
  reach: { sources: NARROWED },
  reply: z.object({
    discovery: z.object({
      status: z.enum(["ok", "degraded"]),
      ranker: z.enum(["hybrid", "lexical"]),
      model: z.string().nullable(),
      pending: z
        .int()
        .optional()
        .describe("Versions that are not yet embedded; not told to owners"),
      reason: z.string().optional().describe("Why the embedding model is not ready"),
    }),
    toolIndex: indexStateSchema,
    sources: z.array(
      z.object({
        name: z.string(),
        toolCount: z.int(),
        outOfService: z.int().describe("Enabled tools that no run gets until they are reviewed"),
        health: z
          .enum(["unknown", "up", "down"])
          .describe(
            "`down` once three calls in a row and then a probe, an MCP ping or a `HEAD` without credentials, got no answer. Of a spec with several servers, only when none that was called answers",
          ),
        outages: z.int().describe("How many of its connections' own addresses are down"),
        sync: z.enum(["ok", "running", "overdue", "held", "failed"]),
        syncedAt: timestampSchema.nullable(),
      }),
    ),
    open: z.object({ alerts: z.int(), reviews: z.int(), approvals: z.int() }),
    newestAlerts: z.array(
      z.object({
        id: z.string(),
        kind: z
          .string()
          .describe(
            [
              "`source_down`: a source, or a tenant's own address of it, does not answer.",
              "`sync_failed`: its listing could not be had or used.",
              "`listing_held`: its listing waits to be forced.",
              "`overlay_misfit`: a tool's overlay no longer fits it.",
              "`index_mismatch`: the console's index and the database disagree.",
              "`digest_mismatch`: a stored definition does not match its digest, and is not served",
            ].join(" "),
          ),
        subject: z.string(),
        message: z.string(),
        raisedAt: timestampSchema,
      }),
    ),
    progress: z
      .object({
        source: z.boolean(),
        access: z.boolean(),
        search: z.boolean(),
        key: z.boolean(),
        call: z.boolean(),
      })
      .describe("Which steps from a first source to a first call have been taken"),
  }),
});

export const getActivity = contract({
  method: "GET",
  path: "/api/v1/activity",
  summary:
    "Get searches, calls, denials, latency and tokens of agents' runs, and the costliest results",
  description: "Runs of the playground and the release gate are left out.",
  access: ["viewer"],
  reach: {},
  query: z.object({ range: rangeSchema.default("24h") }),
  reply: activitySchema,
});

const auditEntrySchema = z.object({
  id: z.int(),
  at: timestampSchema,
  actor: z.string(),
  action: z.string(),
  subject: z.string(),
  subjectName: z.string().optional().describe("The name of the key that `subject` is the id of"),
  before: z.unknown(),
  after: z.unknown(),
});

export const listAudit = contract({
  method: "GET",
  path: "/api/v1/audit",
  summary: "List who changed what, newest first, or follow it oldest first",
  description:
    "Each entry is written in its change's own transaction, holds no secret and is never removed by age. A long change can commit after later ones, so a follower's `id` and `at` are not always rising.",
  access: ["viewer"],
  reach: {},
  query: followQuerySchema.extend({
    order: z
      .enum(["newest", "oldest"])
      .default("newest")
      .describe("`oldest` always gives `nextCursor`, and never skips a change that commits late"),
    q: textFilter.describe("Part of the actor, action or subject, or of a key's name"),
    noun: textFilter.describe("What an action begins with, such as `source` for `source.put`"),
    subject: textFilter.describe("A whole subject, such as a tool's id"),
  }),
  reply: pageSchema(auditEntrySchema),
});

export const getAuditEntry = contract({
  method: "GET",
  path: "/api/v1/audit/{id}",
  summary: "Get one entry of the audit log",
  access: ["viewer"],
  reach: {},
  params: z.object({ id: z.coerce.number().int().min(1).max(999_999_999) }),
  reply: auditEntrySchema,
});

export const listDirectory = contract({
  method: "GET",
  path: "/api/v1/directory",
  summary: "List the directory's records, each tenant before its users",
  access: ["viewer"],
  reach: {},
  query: pageQuerySchema.extend({
    q: textFilter.describe("Part of a tenant's or user's id"),
    tenant: z.string().max(256).optional(),
    user: z.string().max(256).optional(),
  }),
  reply: pageSchema(
    z.object({
      tenant: z.string(),
      user: z.string().nullable(),
      facts: directoryFactsSchema,
      updatedAt: timestampSchema,
    }),
  ),
});

export const previewAgent = contract({
  method: "POST",
  path: "/api/v1/agent-previews",
  summary: "See which tools an agent's entries match and what it costs upfront; saves nothing",
  description:
    "It assumes that every access rule and condition passes. To see what one user gets, preview a snapshot.",
  access: ["viewer"],
  reach: {},
  body: agentSchema,
  reply: agentPreviewSchema,
});
