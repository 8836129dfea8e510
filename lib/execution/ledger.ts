import { Failure } from "@/lib/platform/errors";
import type { CallStatus } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { nodeIsGone, ownNodeLock } from "@/lib/platform/node-lock";
import type { RunContext } from "@/lib/runs/run-context";
import { type CallRow, storable } from "@/lib/traces/buffer";
import { rowOf } from "@/lib/traces/calls/log-call";
import type { Answer } from "./call-request";
import type { SelectedCall } from "./select-call";

// The `calls` table, which is what makes a write happen at most once per key.

/** The right to dispatch one call. */
export interface Claim {
  callId: string;
  /** False for a read with no key and no approval, which leaves no row. */
  recorded: boolean;
  approval?: GrantedApproval;
}

export interface GrantedApproval {
  id: string;
  callId: string;
  openKey: string;
  /** Set if its user gave it. */
  decidedVia?: string;
}

interface Earlier {
  id: string;
  argumentsHash: string;
  status: CallStatus;
  nodeLock: number;
  overdue: boolean;
  expired: boolean;
  sealedAnswer: Buffer | null;
}

export const KEY_HOURS = 24;
/** Longer than connecting to a source and the longest `timeoutMs` together. */
const CLAIM_MINUTES = 25;
const UNIQUE_VIOLATION = "23505";

export function outcomeUnknown(callId: string, reason: string): Failure {
  return new Failure(
    "outcome_unknown",
    `The write was sent, but ${reason}. It may or may not have happened. Do not repeat it; check with a read tool, or tell the user.`,
    { stage: "execute", details: { callId }, explanation: { reason } },
  );
}

async function readEarlier(ctx: RunContext, keyHash: string): Promise<Earlier | undefined> {
  const { rows } = await ctx.pool.query<Earlier>({
    name: "earlier-call",
    text: `SELECT id, arguments_hash AS "argumentsHash", status, node_lock AS "nodeLock",
             deadline < now() AS overdue, sealed_answer AS "sealedAnswer",
             created_at < now() - interval '${KEY_HOURS} hours' AS expired
           FROM calls WHERE key_hash = $1`,
    values: [keyHash],
  });
  return rows[0];
}

/** The stored answer for this call's key. Throws if the key is taken and has no answer to give. */
export async function findEarlierOutcome(
  ctx: RunContext,
  call: SelectedCall,
): Promise<Answer | undefined> {
  const earlier = call.keyHash ? await readEarlier(ctx, call.keyHash) : undefined;
  if (!earlier) return undefined;
  if (earlier.expired) {
    await ctx.pool.query("UPDATE calls SET key_hash = NULL WHERE id = $1", [earlier.id]);
    return undefined;
  }
  if (![call.argumentsHash, call.sentHash].includes(earlier.argumentsHash)) {
    const message =
      "This idempotency key was used with other arguments. Use a new key for a new call.";
    throw new Failure("idempotency_conflict", message);
  }
  if (earlier.sealedAnswer) {
    const answer = ctx.keyring.privileged().credentials.unseal<Answer>(earlier.sealedAnswer);
    return { ...answer, replayed: true };
  }
  if (earlier.status === "unknown") throw outcomeUnknown(earlier.id, "no answer was recorded");
  if (!earlier.overdue && !(await nodeIsGone(ctx, earlier.nodeLock))) {
    const message = "A call with this idempotency key is still running. Repeat it in a moment.";
    throw new Failure("call_in_progress", message, { details: { callId: earlier.id } });
  }
  await giveUp(ctx, earlier.id);
  return findEarlierOutcome(ctx, call);
}

/** An abandoned read may be sent again. An abandoned write never is. */
async function giveUp(ctx: RunContext, callId: string): Promise<void> {
  await ctx.pool.query(
    `UPDATE calls c SET status = 'unknown',
       key_hash = CASE WHEN v.side_effect = 'read' THEN NULL ELSE key_hash END
     FROM tool_versions v
     WHERE c.id = $1 AND c.status = 'claimed' AND v.tool_id = c.tool_id AND v.number = c.version`,
    [callId],
  );
}

const CLAIM = `
  WITH used AS (
    UPDATE approvals SET status = 'used', open_key = NULL WHERE id = $8 AND status = 'approved'
    RETURNING id)
  INSERT INTO calls (id, run_id, tool_id, version, key_hash, arguments_hash, node_lock, status, deadline,
    unlogged)
  SELECT $1, $2, $3, $4, $5, $6, $7, 'claimed', now() + interval '${CLAIM_MINUTES} minutes', $9
  WHERE $8::text IS NULL OR EXISTS (SELECT FROM used)`;

/** Takes the key and uses up the approval in one commit. Undefined if another request was first. */
export async function claim(
  ctx: RunContext,
  call: SelectedCall,
  approval: GrantedApproval | undefined,
): Promise<Claim | undefined> {
  const { version, keyHash, argumentsHash } = call;
  const callId = approval?.callId ?? newId("call");
  if (version.sideEffect === "read" && !keyHash && !approval) return { callId, recorded: false };
  const nodeLock = await ownNodeLock(ctx);
  const identity = [callId, ctx.run.id, version.tool.id, version.number];
  // What the log of calls will say if this node is killed before it can say better.
  const row = rowOf(ctx, "execute", "outcome_unknown");
  const unlogged = row && storable({ ...row, call_id: callId, approval_id: approval?.id });
  try {
    const { rowCount } = await ctx.pool.query({
      name: "claim",
      text: CLAIM,
      values: [...identity, keyHash, argumentsHash, nodeLock, approval?.id, unlogged],
    });
    return rowCount ? { callId, recorded: true, approval } : undefined;
  } catch (error) {
    if ((error as { code?: string }).code === UNIQUE_VIOLATION) return undefined;
    throw error;
  }
}

/** Without an answer, the outcome is unknown. Only a call with a key has a use for its answer. */
export async function settle(
  ctx: RunContext,
  call: SelectedCall,
  { callId }: Claim,
  answer: Answer | undefined,
): Promise<void> {
  const sealed = answer && call.keyHash && ctx.keyring.privileged().credentials.seal(answer);
  const ended: Partial<CallRow> = { outcome: answer?.status, http_status: answer?.http?.status };
  await ctx.pool.query({
    name: "settle",
    text: "UPDATE calls SET status = $2, sealed_answer = $3, unlogged = unlogged || $4 WHERE id = $1",
    values: [callId, answer ? "answered" : "unknown", sealed, ended],
  });
}

/** Frees the key, and gives back the approval unless the same call has asked for a new one. */
export async function release(ctx: RunContext, { callId, approval }: Claim): Promise<void> {
  await ctx.pool.query(
    `WITH freed AS (DELETE FROM calls WHERE id = $1)
     UPDATE approvals SET status = 'approved', open_key = $3
     WHERE id = $2 AND NOT EXISTS (SELECT FROM approvals WHERE open_key = $3)`,
    [callId, approval?.id, approval?.openKey],
  );
}
