// What a signed-in user may know of their own calls that asked for approval.
import { z } from "zod";
import { approverSchema } from "@/lib/access/asker";
import { classOf } from "@/lib/access/policy-terms";
import type { Owner } from "@/lib/catalog/connection-standing";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { parseDefinition } from "@/lib/catalog/hydrate";
import { sourceOf } from "@/lib/catalog/tool-name";
import { Failure } from "@/lib/platform/errors";
import { type JsonObject, withoutPinned } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { jsonObjectSchema, timestampSchema } from "@/lib/platform/schemas";
import { APPROVAL_STATUSES, decidedAs, statusOf } from "./approvals";
import { pinsKeptFromUser } from "./pins";

export const MOST_WAITING = 100;

export const waitingCallSchema = z.object({
  id: z.string(),
  approver: approverSchema.describe("Whom it waits for. The user decides only their own"),
  toolId: z.string(),
  source: z.string(),
  sideEffect: z.enum(SIDE_EFFECTS),
  createdAt: timestampSchema,
});
type WaitingCall = z.output<typeof waitingCallSchema>;

export const ownApprovalSchema = waitingCallSchema.extend({
  status: z.enum(APPROVAL_STATUSES),
  description: z.string().describe("The tool's, at that version"),
  arguments: jsonObjectSchema
    .nullable()
    .describe("As they will be sent, without `withheld`. Null once they are erased"),
  withheld: z
    .array(z.string())
    .describe("Pointers to pinned arguments that are sent and not shown"),
  origin: z.enum(["mcp", "agent"]).describe("An MCP client, or a run that a product started"),
  agent: z.string().nullable(),
  decidedAs: approverSchema.nullable(),
  decidedAt: timestampSchema.nullable(),
  reason: z.string().nullable().describe("The user's own, and never an operator's"),
  expiresAt: timestampSchema,
});
type OwnApproval = z.output<typeof ownApprovalSchema>;

/** The playground and the gate can name any user, so only agents' runs count. */
const WAITING = `
  SELECT a.id, a.approver, a.tool_id AS "toolId", a.created_at AS at,
    coalesce(v.side_effect::text, 'unknown') AS "sideEffect", count(*) OVER ()::int AS total
  FROM approvals a
  JOIN runs r ON r.id = a.run_id AND r.kind = 'agent'
  LEFT JOIN tool_versions v ON (v.tool_id, v.number) = (a.tool_id, a.version)
  WHERE (a.tenant_id, a.user_id) = ($1, $2) AND a.status = 'pending' AND a.expires_at > now()
  ORDER BY a.approver = 'user' DESC, a.created_at DESC, a.id LIMIT ${MOST_WAITING}`;

/** Those that are theirs to decide come first, and then the newest. */
export async function listWaitingCalls(
  ctx: Platform,
  { tenantId, userId }: Owner,
): Promise<{ items: WaitingCall[]; total: number }> {
  type Row = Omit<WaitingCall, "source" | "createdAt"> & { at: Date; total: number };
  const { rows } = await ctx.pool.query<Row>(WAITING, [tenantId, userId]);
  const items = rows.map(({ at, total: _, ...call }) => ({
    ...call,
    source: sourceOf(call.toolId),
    sideEffect: classOf(call.sideEffect),
    createdAt: at.toISOString(),
  }));
  return { items, total: rows[0]?.total ?? 0 };
}

/** Another's is answered like one that does not exist. */
export async function getOwnApproval(
  ctx: Platform,
  { tenantId, userId }: Owner,
  id: string,
): Promise<OwnApproval> {
  const row = await ctx.db.approval.findUnique({ where: { id, tenantId, userId } });
  const run =
    row &&
    (await ctx.db.run.findUnique({
      where: { id: row.runId, kind: "agent" },
      select: { agent: true, implicitKey: true },
    }));
  if (!row || !run) throw new Failure("not_found", `You have no approval ${id}.`);
  const { toolId, version: number, sealedArguments } = row;
  const version = await ctx.db.toolVersion.findFirst({ where: { toolId, number } });
  const definition = version && parseDefinition(version.definition);
  const withheld = pinsKeptFromUser(definition?.overlay);
  const { credentials } = ctx.keyring.privileged();
  const sent = definition && sealedArguments && credentials.unseal<JsonObject>(sealedArguments);
  return {
    id,
    status: statusOf(row),
    approver: row.approver,
    toolId,
    source: sourceOf(toolId),
    description: definition?.description ?? "",
    sideEffect: classOf(version?.sideEffect ?? "unknown"),
    arguments: sent && withoutPinned(sent, withheld),
    withheld,
    origin: run.implicitKey ? "mcp" : "agent",
    agent: run.agent,
    decidedAs: decidedAs(row),
    decidedAt: row.decidedAt?.toISOString() ?? null,
    reason: decidedAs(row) === "user" ? row.reason : null,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt.toISOString(),
  };
}
