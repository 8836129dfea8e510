import { Failure } from "@/lib/platform/errors";
import type { CallStatus } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { nodeIsGone, ownNodeLock } from "@/lib/platform/node-lock";
import type { Platform } from "@/lib/platform/platform";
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
  /** Its backend has begun the call, and waits for the user's answer. */
  isUnderWay?: boolean;
  /** It may be asked for again by its id, without a key. */
  keepsAnswer?: boolean;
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
  nodeLock: number | null;
  isAsking: boolean;
  overdue: boolean;
  expired: boolean;
  sealedAnswer: Buffer | null;
}

export const KEY_HOURS = 24;
/** Longer than connecting to a source and the longest `timeoutMs` together. */
export const CLAIM_MINUTES = 25;
const UNIQUE_VIOLATION = "23505";

export function outcomeUnknown(callId: string, reason: string): Failure {
  return new Failure(
    "outcome_unknown",
    `The write was sent, but ${reason}. It may or may not have happened. Do not repeat it; check with a read tool, or tell the user.`,
    { stage: "execute", details: { callId }, explanation: { reason } },
  );
}

export function questionClosed(): Failure {
  return new Failure("conflict", "The tool's question is no longer open. Make the call again.");
}

async function readEarlier(
  ctx: RunContext,
  by: "id" | "key_hash",
  value: string,
): Promise<Earlier | undefined> {
  const { rows } = await ctx.pool.query<Earlier>({
    name: `earlier-call-by-${by}`,
    text: `SELECT id, arguments_hash AS "argumentsHash", status, node_lock AS "nodeLock",
             deadline < now() AS overdue, open_round IS NOT NULL AS "isAsking", sealed_answer AS "sealedAnswer",
             created_at < now() - interval '${KEY_HOURS} hours' AS expired
           FROM calls WHERE ${by} = $1`,
    values: [value],
  });
  return rows[0];
}

/** The stored answer for this call's id or key. Throws if that is taken and has no answer to give. */
export async function findEarlierOutcome(
  ctx: RunContext,
  call: SelectedCall,
): Promise<Answer | undefined> {
  let earlier = call.callId ? await readEarlier(ctx, "id", call.callId) : undefined;
  if (call.keyHash) earlier ??= await readEarlier(ctx, "key_hash", call.keyHash);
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
  if (earlier.status === "unknown") {
    // Such a read has no key left, and is found only by its id.
    if (call.version.sideEffect === "read" && earlier.id === call.callId) throw questionClosed();
    throw outcomeUnknown(earlier.id, "no answer was recorded");
  }
  const { overdue, nodeLock, isAsking } = earlier;
  if (!overdue && (nodeLock === null || !(await nodeIsGone(ctx, nodeLock)))) {
    const which = earlier.id === call.callId ? "This call" : "A call with this idempotency key";
    const message = isAsking
      ? `${which} waits for the user to answer its tool's question. Repeat it once they have. If they never saw it, the call ends in about ten minutes.`
      : `${which} is still running. Repeat it in a moment.`;
    throw new Failure("call_in_progress", message, { details: { callId: earlier.id } });
  }
  await giveUp(ctx, earlier.id);
  return findEarlierOutcome(ctx, call);
}

/** An abandoned read may be sent again. An abandoned write never is. */
export async function giveUp(ctx: Platform, callId: string): Promise<void> {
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
  const callId = approval?.callId ?? call.callId ?? newId("call");
  const keepsAnswer = call.callId !== undefined;
  const isRecorded = version.sideEffect !== "read" || keyHash || approval || keepsAnswer;
  if (!isRecorded) return { callId, recorded: false };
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
    return rowCount ? { callId, recorded: true, approval, keepsAnswer } : undefined;
  } catch (error) {
    if ((error as { code?: string }).code === UNIQUE_VIOLATION) return undefined;
    throw error;
  }
}

/** Without an answer, the outcome is unknown. Only a call that can be repeated has a use for its answer. */
export async function settle(
  ctx: RunContext,
  call: SelectedCall,
  { callId, keepsAnswer }: Claim,
  answer: Answer | undefined,
): Promise<void> {
  const isKept = answer && (call.keyHash || keepsAnswer);
  const sealed = isKept ? ctx.keyring.privileged().credentials.seal(answer) : undefined;
  const ended: Partial<CallRow> = { outcome: answer?.status, http_status: answer?.http?.status };
  await ctx.pool.query({
    name: "settle",
    text: "UPDATE calls SET status = $2, sealed_answer = $3, unlogged = unlogged || $4 WHERE id = $1",
    values: [callId, answer ? "answered" : "unknown", sealed, ended],
  });
}

/** Frees the key, and gives back the approval unless the same call has asked for a new one. */
export async function release(ctx: RunContext, claim: Claim): Promise<void> {
  const { callId, approval } = claim;
  if (claim.isUnderWay) return giveUp(ctx, callId);
  await ctx.pool.query(
    `WITH freed AS (DELETE FROM calls WHERE id = $1)
     UPDATE approvals SET status = 'approved', open_key = $3
     WHERE id = $2 AND NOT EXISTS (SELECT FROM approvals WHERE open_key = $3)`,
    [callId, approval?.id, approval?.openKey],
  );
}
