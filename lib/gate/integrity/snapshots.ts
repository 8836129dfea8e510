import { currentMirror, versionsIn } from "@/lib/catalog/mirror";
import { activePrincipal } from "@/lib/identity/directory";
import { isFailure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { freezeSnapshot, membershipOf } from "@/lib/runs/snapshot";
import { agentOf, subjectOf } from "@/lib/runs/start-run";
import type { EvalCase } from "../case";

// Worked out again in SQL: asking the code that made the snapshot would prove nothing.
const CLOSED_TO_TENANT = `
  SELECT tools.id, enabled FROM tools JOIN sources ON sources.name = source_name
  WHERE NOT enabled OR EXISTS (
    SELECT FROM rules WHERE rules.id IN (tools.rule_id, sources.rule_id)
      AND jsonb_typeof(definition->'tenants') = 'array' AND NOT definition->'tenants' ? $1)`;

/** Looks for a disabled tool, or another tenant's, in each snapshot that the cases would get. */
export async function checkSnapshots(platform: Platform, cases: EvalCase[]): Promise<string[]> {
  const ctx = await beginRequest(platform);
  const mirror = await currentMirror(ctx);
  const seen = new Set<string>();
  const problems = new Set<string>();
  for (const one of cases) {
    if (one.agent !== undefined && !mirror.agents.has(one.agent)) continue;
    const principal = await activePrincipal(ctx, one.principal).catch((error: unknown) => {
      if (!isFailure(error, "not_authorized")) throw error;
    });
    if (!principal) continue;
    const { tenantId } = principal;
    const snapshot = freezeSnapshot(ctx, mirror, subjectOf(one, principal), agentOf(mirror, one));
    if (seen.has(`${snapshot.id} ${tenantId}`)) continue;
    seen.add(`${snapshot.id} ${tenantId}`);

    const { eligible } = await membershipOf(ctx, mirror, snapshot);
    const members = new Set(versionsIn(mirror, eligible).map(({ tool }) => tool.id));
    const closed = await ctx.pool.query<{ id: string; enabled: boolean }>(CLOSED_TO_TENANT, [
      tenantId,
    ]);
    for (const { id, enabled } of closed.rows.filter((row) => members.has(row.id))) {
      const what = enabled ? "is for other tenants" : "is disabled";
      problems.add(`${id} ${what}, yet is in a snapshot of ${tenantId}.`);
    }
  }
  return [...problems];
}
