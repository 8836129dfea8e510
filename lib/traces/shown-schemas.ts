import type { Platform } from "@/lib/platform/platform";
import { flushTraces } from "./buffer";

/**
 * Whether a search or a refusal has given this run the tool's schema. Another node's events come a
 * moment late, and at worst a schema is then sent twice.
 */
export async function wasShownSchema(
  ctx: Platform,
  runId: string,
  toolId: string,
): Promise<boolean> {
  await flushTraces(ctx);
  const { rowCount } = await ctx.pool.query(
    `SELECT FROM trace_events WHERE run_id = $1 AND CASE stage
       WHEN 'search' THEN jsonb_path_exists(detail,
         '$.candidates[*] ? (@.id == $id && !exists(@.brief))', jsonb_build_object('id', $2::text))
       WHEN 'select' THEN tool_id = $2 AND detail ? 'schemaSent' END
     LIMIT 1`,
    [runId, toolId],
  );
  return rowCount === 1;
}
