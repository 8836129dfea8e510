import type { Tool } from "@/lib/platform/generated/client";
import { type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { hasOtherOverlay, restorable } from "./change-version";
import { comparedWith, explainVersion, type VersionFacts } from "./explain-version";
import { hasEnded } from "./mirror";
import { below, readVersion, toolRow, type VersionView } from "./read-tool";

export interface ListedVersion extends VersionView {
  hasEnded: boolean;
  canActivate: boolean;
  explanation: string | null;
  comparedWith: number | null;
}

/** Revoked content comes back from the last version that has it, while its source lists it. */
async function canActivate(
  ctx: Platform,
  tool: Tool,
  { number, status, digest }: VersionFacts,
  all: VersionFacts[],
): Promise<boolean> {
  if (status === "active" || status === "pending") return status === "pending";
  const isRevoked = status === "revoked";
  const hasTwin = all.some(
    (one) => one.digest === digest && (one.number > number || one.status === "active"),
  );
  // With nothing of an owner's in it, the digests tell it without the definition.
  const isPlain = !tool.sideEffect && !tool.overlay && tool.activeVersion !== null;
  if (isRevoked && (hasTwin || (isPlain && digest !== tool.listedDigest))) return false;
  const { definition } = await readVersion(ctx, { id: tool.id, version: number });
  if (!isRevoked && !hasOtherOverlay(tool, definition)) return true;
  return restorable(tool, definition) !== undefined;
}

export async function listVersions(
  ctx: Platform,
  toolId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<ListedVersion>> {
  const tool = await toolRow(ctx, toolId);
  const all = await ctx.db.toolVersion.findMany({
    where: { toolId },
    omit: { definition: true },
    orderBy: { number: "asc" },
  });
  const { lt = Number.POSITIVE_INFINITY } = below(cursor);
  const items: ListedVersion[] = [];
  for (const one of all.filter(({ number }) => number < lt).slice(-limit - 1)) {
    const { number: version, ...row } = one;
    items.unshift({
      ...row,
      version,
      hasEnded: hasEnded({ ...row, sunsetAt: row.sunsetAt?.getTime() ?? null }, Date.now()),
      canActivate: await canActivate(ctx, tool, one, all),
      explanation: explainVersion(one, all),
      comparedWith: comparedWith(one, all),
    });
  }
  return pageOf(items, limit, all.length, ({ version }) => String(version));
}
