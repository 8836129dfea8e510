import { lookUp } from "@/lib/platform/look-up";
import type { Platform } from "@/lib/platform/platform";
import {
  hasEnded,
  heldVersion,
  holdVersion,
  type Mirror,
  type ToolRecord,
  type VersionRecord,
} from "./mirror";
import { VERSION_COLUMNS, type VersionRow } from "./read-changes";

export interface VersionOfTool {
  tool: ToolRecord;
  number: number;
}

/** Of a version that was only looked up, and so is in no set. */
const NO_SLOT = -1;

async function readVersions(ctx: Platform, wanted: VersionOfTool[]): Promise<VersionRecord[]> {
  if (wanted.length === 0) return [];
  const { rows } = await ctx.pool.query<VersionRow & { at: number }>(
    `SELECT asked.at::int, ${VERSION_COLUMNS}
     FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS asked (id, wanted, at)
     CROSS JOIN ${lookUp("tool_versions", "tool_id = id AND number = wanted")}
     LEFT JOIN ${lookUp("staged_tools", "tool_id = id")} ON true`,
    [wanted.map(({ tool }) => tool.id), wanted.map(({ number }) => number)],
  );
  return rows.flatMap(({ at, ...row }) => {
    const tool = wanted[at - 1]?.tool;
    return tool ? [{ slot: NO_SLOT, tool, ...row }] : [];
  });
}

/** Brings versions back into the mirror. They are sure to stay only if put in a set at once. */
export async function recallVersions(
  ctx: Platform,
  mirror: Mirror,
  wanted: VersionOfTool[],
): Promise<void> {
  for (;;) {
    const missing = wanted.filter(({ tool, number }) => !heldVersion(tool, number));
    if (missing.length === 0) return;
    const epochs = new Map(missing.map(({ tool }) => [tool, tool.epoch]));
    const found = await readVersions(ctx, missing);
    if (found.length < missing.length) throw new Error("A version of a snapshot is missing.");
    for (const row of found) {
      const { tool } = row;
      // The mirror may have passed over a revocation of this version meanwhile: read it again.
      if (tool.epoch !== epochs.get(tool) || heldVersion(tool, row.number)) continue;
      holdVersion(mirror, tool, row);
    }
  }
}

/** Any version that the tool has had. */
export async function findVersion(
  ctx: Platform,
  tool: ToolRecord,
  number: number,
): Promise<VersionRecord | undefined> {
  if (number > (tool.versions.at(-1)?.number ?? 0)) return undefined;
  return heldVersion(tool, number) ?? (await readVersions(ctx, [{ tool, number }]))[0];
}

/** The versions that have not ended, of one tool or of all, whether the mirror has them or not. */
export async function unendedVersions(
  ctx: Platform,
  mirror: Mirror,
  of?: ToolRecord,
): Promise<VersionRecord[]> {
  const { rows } = await ctx.pool.query<VersionRow & { toolId: string }>(
    `SELECT v.tool_id AS "toolId", ${VERSION_COLUMNS}
     FROM tool_versions v LEFT JOIN ${lookUp("staged_tools", "tool_id = v.tool_id")} ON true
     WHERE (status = 'deprecated' OR retired ? number::text) AND ($1::text IS NULL OR v.tool_id = $1)
     ORDER BY v.tool_id, number`,
    [of?.id],
  );
  const dropped = rows.flatMap(({ toolId, ...row }) => {
    const tool = mirror.tools.get(toolId);
    return tool && !heldVersion(tool, row.number) ? [{ slot: NO_SLOT, tool, ...row }] : [];
  });
  const now = Date.now();
  return [...(of ?? mirror).versions, ...dropped].filter((version) => !hasEnded(version, now));
}
