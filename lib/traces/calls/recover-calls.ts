import { isAbandoned } from "@/lib/platform/node-lock";
import type { Platform } from "@/lib/platform/platform";
import { bufferCall, type CallRow, flushTraces } from "../buffer";

const ORPHANED = `
  SELECT unlogged FROM calls
  WHERE unlogged IS NOT NULL AND (deadline < now() OR ${isAbandoned("node_lock")})
  ORDER BY id LIMIT 1000`;

/**
 * Stores this node's waiting rows, and those that a killed node never stored. The ledger holds a
 * write's row from before its dispatch until the log has it.
 */
export async function recoverCalls(ctx: Platform): Promise<void> {
  const { rows } = await ctx.pool.query<{ unlogged: CallRow }>(ORPHANED);
  for (const { unlogged } of rows) bufferCall(ctx, unlogged);
  await flushTraces(ctx);
}
