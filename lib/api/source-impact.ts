import { sourceDependents } from "@/lib/runs/source-dependents";
import { foreseeSync } from "@/lib/sources/foresee-sync";
import type { Parsed, Reply } from "./contract";
import type { contracts } from "./contracts";
import type { ApiContext } from "./route";

const NAMED_TOOLS = 20;

/** A rule is in no version, so a change of `access` counts for nothing here. */
export async function sourceImpact(
  ctx: ApiContext,
  name: string,
  { access: _, ...patch }: Parsed<typeof contracts.previewSourceChange, "body">,
): Promise<Reply<typeof contracts.previewSourceChange>> {
  const { revoked, ...sync } = await foreseeSync(ctx, name, patch);
  return {
    ...sync,
    revoked: [...revoked.values()].flat().length,
    tools: [...revoked.keys()].sort().slice(0, NAMED_TOOLS),
    toolCount: revoked.size,
    ...(await sourceDependents(ctx, name, revoked)),
  };
}
