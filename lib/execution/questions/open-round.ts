// A call that has stopped to ask keeps its row in the ledger, which names the round that is open.
// Whoever closes the round has the call, so an answer is acted on once.
import { isAbandoned, ownNodeLock } from "@/lib/platform/node-lock";
import type { Platform } from "@/lib/platform/platform";
import { ANSWER_WITHIN_MS } from "@/lib/platform/questions";
import type { RunContext } from "@/lib/runs/run-context";
import { storable } from "@/lib/traces/buffer";
import { noteCall, rowOf } from "@/lib/traces/calls/log-call";
import { CLAIM_MINUTES, giveUp } from "../ledger";
import type { SelectedCall } from "../select-call";

export interface Round {
  callId: string;
  round: number;
  /** The lock of the node that holds the backend's request open, if one must. */
  holder?: number;
}

/** Long enough for an answer that was given in time to arrive, and for a holder to end the call. */
const OPEN_MS = ANSWER_WITHIN_MS + 60_000;

const OPEN = `
  INSERT INTO calls (id, run_id, tool_id, version, arguments_hash, status, open_round, node_lock, deadline,
    unlogged)
  VALUES ($1, $2, $3, $4, $5, 'claimed', $6, $7, now() + interval '${OPEN_MS} ms', $8)
  ON CONFLICT (id) DO UPDATE SET open_round = $6, node_lock = $7, deadline = excluded.deadline,
    unlogged = coalesce(calls.unlogged, $8)`;

/** The call has not ended, so the log of calls hears of it later: from its last round, or from this row. */
export async function openRound(
  ctx: RunContext,
  { version, argumentsHash }: SelectedCall,
  { callId, round, holder }: Round,
): Promise<void> {
  const row = rowOf(
    ctx,
    "execute",
    version.sideEffect === "read" ? "cancelled" : "outcome_unknown",
  );
  const unlogged = row && storable({ ...row, call_id: callId });
  const identity = [callId, ctx.run.id, version.tool.id, version.number, argumentsHash];
  await ctx.pool.query(OPEN, [...identity, round, holder, unlogged]);
  noteCall(ctx, { dropped: true });
}

const CLOSE = `
  UPDATE calls SET open_round = NULL, node_lock = $3, deadline = now() + make_interval(mins => $4)
  WHERE id = $1 AND open_round = $2 AND status = 'claimed' AND deadline > now()
    AND (node_lock IS NULL OR NOT ${isAbandoned("node_lock")})
  RETURNING unlogged->>'id' AS "logId", unlogged->>'approval_id' AS "approvalId"`;

type Closed = { logId: string | null; approvalId: string | null };

async function close(ctx: Platform, at: Round, minutes: number): Promise<Closed | undefined> {
  const values = [at.callId, at.round, await ownNodeLock(ctx), minutes];
  return (await ctx.pool.query<Closed>(CLOSE, values)).rows[0];
}

/** Takes the call over, with its row in the log of calls. False if the round is not open. */
export async function takeRound(ctx: RunContext, at: Round): Promise<boolean> {
  const closed = await close(ctx, at, CLAIM_MINUTES);
  if (!closed) return false;
  const detail = { callId: at.callId, approvalId: closed.approvalId ?? undefined };
  noteCall(ctx, { detail, ...(closed.logId && { id: closed.logId }) });
  return true;
}

/** Ends the call as one that is overdue. False if the round is not open. */
export async function abandonRound(ctx: Platform, at: Round): Promise<boolean> {
  if (!(await close(ctx, at, 0))) return false;
  await giveUp(ctx, at.callId);
  return true;
}
