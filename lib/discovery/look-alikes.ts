import { hydrate } from "@/lib/catalog/hydrate";
import { activeVersionOf, currentMirror } from "@/lib/catalog/mirror";
import type { Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { enabledSlots } from "./active-slots";
import { type RankedVersion, rankTools } from "./rank-tools";
import { readDefinition } from "./ranking/wording";
import { spellOut } from "./ranking/words";

export type LookAlike = RankedVersion & {
  /** Its score as a share of the best one's, from 0 to 1. */
  likeness: number;
};

/** The other enabled tools that a request in this tool's own words would find, closest first. */
export async function lookAlikes(
  ctx: RequestContext & Reaching,
  { toolId, limit }: { toolId: string; limit: number },
): Promise<LookAlike[]> {
  const mirror = await currentMirror(ctx);
  const tool = mirror.tools.get(toolId);
  const version = tool && (activeVersionOf(tool) ?? tool.versions.at(-1));
  if (!version) throw new Failure("not_found", `There is no tool ${toolId}.`);
  const [hydrated] = (await hydrate(ctx, [version])).verified;
  if (!hydrated) return [];
  const { fields } = readDefinition({ ...hydrated.definition, id: tool.id });
  const query = `${fields.summary.replace(/\.$/, "")} (${spellOut(fields.name)})`;
  const slots = enabledSlots(ctx, mirror);
  const { candidates } = await rankTools(ctx, { query, limit: limit + 1, slots });
  const best = candidates[0]?.score ?? 1;
  return candidates
    .filter((candidate) => candidate.version.tool !== tool && candidate.score > 0)
    .slice(0, limit)
    .map((candidate) => ({ ...candidate, likeness: candidate.score / best }));
}
