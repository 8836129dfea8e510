import { frozenJudge } from "@/lib/access/eligibility";
import { deciderOf } from "@/lib/access/verdict";
import { currentMirror } from "@/lib/catalog/mirror";
import { findVersion } from "@/lib/catalog/old-versions";
import type { RequestContext } from "@/lib/platform/request";
import type { Snapshot } from "./snapshot";

type Holder = Pick<Snapshot, "passedRules" | "selection"> & {
  runs: number;
  active: number;
  enabled: boolean;
  ruleId: string | null;
  sourceRuleId: string | null;
};

/** Each snapshot in use, with the one tool as it stood then: no whole membership is derived. */
const HOLDERS = `
  SELECT live.runs, s.passed_rules AS "passedRules", s.selection, t.active_version AS active,
    t.enabled, t.rule_id AS "ruleId",
    (SELECT rule_id FROM source_revisions WHERE source_name = $2 AND revision <= s.revision
     ORDER BY revision DESC LIMIT 1) AS "sourceRuleId"
  FROM (SELECT snapshot_id, count(*)::int AS runs FROM runs
        WHERE expires_at > now() AND kind = 'agent' GROUP BY snapshot_id) live
  JOIN snapshots s ON s.id = live.snapshot_id,
  LATERAL (SELECT * FROM tool_revisions WHERE tool_id = $1 AND revision <= s.revision
           ORDER BY revision DESC LIMIT 1) t
  WHERE t.active_version IS NOT NULL`;

/** By version number: the agents' runs that have not expired and whose snapshot holds it. */
export async function countLiveRuns(
  ctx: RequestContext,
  toolId: string,
): Promise<Map<number, number>> {
  const counts = new Map<number, number>();
  const tool = (await currentMirror(ctx)).tools.get(toolId);
  if (!tool) return counts;
  const { rows } = await ctx.pool.query<Holder>(HOLDERS, [toolId, tool.source.name]);
  for (const { runs, passedRules, selection, active, ...state } of rows) {
    const decide = deciderOf(frozenJudge(passedRules), selection);
    const version = await findVersion(ctx, tool, active);
    if (!decide({ ...state, tool, version }).eligible) continue;
    counts.set(active, (counts.get(active) ?? 0) + runs);
  }
  return counts;
}
