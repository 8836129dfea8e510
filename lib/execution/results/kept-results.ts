// The `kept_results` table, from which any node can give the rest of a result.
import { Failure } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { RunContext } from "@/lib/runs/run-context";

export const MAX_KEPT_RESULTS = 500;
export const MAX_KEPT_MB = 50;

export interface KeptResult {
  id: string;
  toolId: string;
  bytes: number;
  arguments: JsonObject;
}

/** The newest is never the one to go. */
const KEEP = `
  WITH dropped AS (
    DELETE FROM kept_results WHERE id IN (
      SELECT id FROM (
        SELECT id, row_number() OVER newest AS nth, sum(bytes + octet_length(sealed_arguments)) OVER newest AS held
        FROM kept_results WHERE run_id = $2 WINDOW newest AS (ORDER BY created_at DESC, id)) AS older
      WHERE nth >= ${MAX_KEPT_RESULTS} OR held + $4::int + octet_length($5::bytea) > ${MAX_KEPT_MB * 2 ** 20}))
  INSERT INTO kept_results (id, run_id, tool_id, bytes, sealed_arguments, sealed_result, expires_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7)`;

export async function keepResult(
  ctx: RunContext,
  kept: KeptResult,
  compressed: Uint8Array,
): Promise<void> {
  const { credentials } = ctx.keyring.privileged();
  const sealed = [credentials.seal(kept.arguments), credentials.sealBytes(compressed)];
  await ctx.pool.query({
    name: "keep-result",
    text: KEEP,
    values: [kept.id, ctx.run.id, kept.toolId, kept.bytes, ...sealed, ctx.run.expiresAt],
  });
}

/** Another run's result and one that never was get the same reply. */
function notKept(): Failure {
  const message = `This run has no such result. It keeps its newest ${MAX_KEPT_RESULTS}, up to ${MAX_KEPT_MB} MB. Repeat a read, but never a write, to see its answer.`;
  return new Failure("not_found", message);
}

export async function findResult(ctx: RunContext, id: string): Promise<KeptResult> {
  const where = { id, runId: ctx.run.id };
  const row = await ctx.db.keptResult.findUnique({ where, omit: { sealedResult: true } });
  if (!row) throw notKept();
  const args = ctx.keyring.privileged().credentials.unseal<JsonObject>(row.sealedArguments);
  return { id, toolId: row.toolId, bytes: row.bytes, arguments: args };
}

export async function loadResult(ctx: RunContext, { id }: KeptResult): Promise<Uint8Array> {
  const { rows } = await ctx.pool.query<{ sealed: Buffer }>(
    "SELECT sealed_result AS sealed FROM kept_results WHERE id = $1",
    [id],
  );
  if (!rows[0]) throw notKept();
  return ctx.keyring.privileged().credentials.unsealBytes(rows[0].sealed);
}
