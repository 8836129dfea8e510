import type { CatalogChange } from "@/lib/platform/change";
import type { Tool, ToolVersion } from "@/lib/platform/generated/client";
import { isLaxer } from "./apply-overlay";
import type { ToolDefinition } from "./definition";
import { parseDefinition } from "./hydrate";
import { contentOf, isListed, type OwnersPart, reportFit } from "./owners-content";
import { MISFIT, planVersion, type Review, stoppedByOwner } from "./plan-version";
import { versionRow } from "./version-row";

type Version = Omit<ToolVersion, "definition"> & { definition: ToolDefinition };
type Ending = { status: "deprecated" | "revoked"; reason: "class_changed" | "overlay_changed" };

function isCurrent({ status }: Version): boolean {
  return status === "active" || status === "pending";
}

/** A restriction holds for every call from now on, so a version that lacks it cannot run on. */
function endingOf(version: Version, owners: OwnersPart, isRemade: boolean): Ending | undefined {
  const { status, sideEffect, definition } = version;
  if (status === "revoked") return undefined;
  if (sideEffect !== (owners.sideEffect ?? sideEffect)) {
    return { status: "revoked", reason: "class_changed" };
  }
  const reason = "overlay_changed";
  if (isLaxer(definition.overlay, owners.overlay)) return { status: "revoked", reason };
  return isRemade ? { status: status === "active" ? "deprecated" : "revoked", reason } : undefined;
}

/** Brings back a tool that its overlay kept out of service, as a sync would have brought it. */
async function mend(
  tx: CatalogChange,
  tool: Tool,
  versions: Version[],
  owners: OwnersPart,
): Promise<void> {
  const kept = versions.at(-1);
  if (kept?.status !== "revoked" || !isListed(tool, kept.definition)) return;
  const sideEffect = owners.sideEffect ?? tool.sideEffect ?? tool.listedSideEffect;
  const content = contentOf(tool.id, kept.definition, { ...owners, sideEffect });
  await reportFit(tx, tool.id, content.misfit);
  if (content.misfit || kept.reason !== MISFIT.reason) return;
  const where = { name: tool.sourceName };
  const { settings } = await tx.db.source.findUniqueOrThrow({ where, select: { settings: true } });
  const { create } = planVersion(versions, content, (settings as { review: Review }).review);
  const { definition, digest } = content;
  if (!create) return;
  await tx.db.toolVersion.create({
    data: versionRow({ toolId: tool.id, definition, digest, ...create }),
  });
}

/**
 * The class and the overlay are part of a version, so an owner who changes either makes a new one.
 * `tool` is as it was before, and `owners` has a class only if that has changed.
 */
export async function remakeVersions(
  tx: CatalogChange,
  tool: Tool,
  owners: OwnersPart,
): Promise<void> {
  const toolId = tool.id;
  const rows = await tx.db.toolVersion.findMany({ where: { toolId }, orderBy: { number: "asc" } });
  const versions = rows.map((row) => ({ ...row, definition: parseDefinition(row.definition) }));
  // After going back to an earlier version, a tool can have an active and a pending one.
  const remade = versions.filter(isCurrent).filter((one) => {
    const { digest, misfit } = contentOf(toolId, one.definition, owners);
    return misfit || digest !== one.digest;
  });
  for (const version of versions) {
    const ending = endingOf(version, owners, remade.includes(version));
    if (!ending) continue;
    await tx.db.toolVersion.update({
      where: { toolId_number: { toolId, number: version.number } },
      data: { ...ending, replacement: toolId, statusAt: new Date() },
    });
  }
  // A later active version would lift an owner's stop, so the version that they stopped comes along.
  const stopped = remade.some(({ status }) => status === "active") && stoppedByOwner(versions);
  const carried = versions.filter((one) => one === stopped || remade.includes(one));
  for (const [at, version] of carried.entries()) {
    const { misfit, ...content } = contentOf(toolId, version.definition, owners);
    const { revokedByOwner, deprecatedByOwner, reason } = version;
    const status =
      version === stopped ? "revoked" : version.status === "active" ? "active" : "pending";
    const fate = misfit && version !== stopped ? MISFIT : ({ status, reason } as const);
    const row = versionRow({ toolId, number: versions.length + 1 + at, ...content, ...fate });
    await tx.db.toolVersion.create({ data: { ...row, revokedByOwner, deprecatedByOwner } });
    if (version !== stopped) await reportFit(tx, toolId, misfit);
  }
  if (carried.length === 0) await mend(tx, tool, versions, owners);
}
