import { type GroupChange, objectionTo } from "@/lib/identity/groups";
import type { Platform } from "@/lib/platform/platform";
import type { Manifest, Problem } from "./manifest";

const MAX_REPORTED = 100;

/** An owner may be given a source that is yet to come, so an unknown name is only a warning. */
export async function checkGroups(
  ctx: Platform,
  { groups = {} }: Manifest,
  changes: GroupChange[],
  sources: { has(name: string): boolean },
): Promise<{ problems: Problem[]; warnings: Problem[] }> {
  const message = await objectionTo(ctx, changes);
  const warnings = Object.entries(groups).flatMap(([name, grant]) =>
    (grant.sources ?? []).flatMap((source, at) =>
      sources.has(source)
        ? []
        : {
            path: ["groups", name, "sources", at],
            message: `There is no source ${source}. The group's members may add one of that name.`,
          },
    ),
  );
  return {
    problems: message ? [{ path: ["groups", changes[0]?.name ?? ""], message }] : [],
    warnings: warnings.slice(0, MAX_REPORTED),
  };
}
