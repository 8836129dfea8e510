import { type Agent, parseEntry } from "@/lib/access/agent";
import { currentMirror, type ToolRecord } from "@/lib/catalog/mirror";
import { hasSlot } from "@/lib/catalog/slot-set";
import { matchesGlob } from "@/lib/platform/glob";
import type { RequestContext } from "@/lib/platform/request";
import { membershipOf, type Snapshot } from "./snapshot";

export interface Dependents {
  liveRuns: number;
  agents: string[];
}

/**
 * The live runs whose snapshots hold a tool of the source, and the agents that name one. With `only`,
 * just these versions count, by their tool's id.
 */
export async function sourceDependents(
  ctx: RequestContext,
  source: string,
  only?: Map<string, number[]>,
): Promise<Dependents> {
  const mirror = await currentMirror(ctx);
  const tools = [...mirror.tools.values()].filter(
    (tool) => tool.source.name === source && (only?.has(tool.id) ?? true),
  );
  if (tools.length === 0) return { liveRuns: 0, agents: [] };
  const snapshots = await ctx.db.$queryRaw<(Snapshot & { runs: number })[]>`
    SELECT s.id, s.revision, s.passed_rules AS "passedRules", s.selection, count(*)::int AS runs
    FROM runs r JOIN snapshots s ON s.id = r.snapshot_id
    WHERE r.expires_at > now() AND r.kind = 'agent' AND s.revision <= ${mirror.revision}
    GROUP BY s.id`;
  let liveRuns = 0;
  for (const snapshot of snapshots) {
    const { eligible } = await membershipOf(ctx, mirror, snapshot);
    const isHeld = ({ id, versions }: ToolRecord): boolean =>
      versions.some(
        ({ slot, number }) => hasSlot(eligible, slot) && (only?.get(id)?.includes(number) ?? true),
      );
    if (tools.some(isHeld)) liveRuns += snapshot.runs;
  }

  const namesOne = (agent: Agent): boolean =>
    [agent.tools, agent.discoverable_tools, agent.fallback_tools]
      .flatMap((entries) => entries?.map(parseEntry) ?? [])
      .some(({ pattern }) => tools.some(({ id }) => matchesGlob(pattern, id)));
  const agents = await ctx.db.agent.findMany({ orderBy: { name: "asc" } });
  return {
    liveRuns,
    agents: agents
      .filter(({ definition }) => namesOne(definition as Agent))
      .map(({ name }) => name),
  };
}
