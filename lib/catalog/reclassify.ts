import type { CatalogChange } from "@/lib/platform/change";
import type { SideEffect } from "./definition";
import { digestOf } from "./digest";
import { parseDefinition } from "./hydrate";
import { stoppedByOwner } from "./plan-version";
import { versionRow } from "./version-row";

/** The class is part of a version, so an owner who sets another one makes a new version. */
export async function reclassify(
  tx: CatalogChange,
  toolId: string,
  sideEffect: SideEffect,
): Promise<void> {
  const versions = await tx.db.toolVersion.findMany({
    where: { toolId },
    orderBy: { number: "asc" },
  });
  await tx.db.toolVersion.updateMany({
    where: { toolId, status: { not: "revoked" }, sideEffect: { not: sideEffect } },
    data: { status: "revoked", reason: "class_changed", replacement: toolId, statusAt: new Date() },
  });
  // After going back to an earlier version, a tool can have an active and a pending one.
  const current = versions.filter(
    (one) => (one.status === "active" || one.status === "pending") && one.sideEffect !== sideEffect,
  );
  // A later active version would lift an owner's stop, so the version that they stopped comes along.
  const stopped = current.some(({ status }) => status === "active") && stoppedByOwner(versions);
  const carried = versions.filter((one) => one === stopped || current.includes(one));
  await tx.db.toolVersion.createMany({
    data: carried.map((version, at) => {
      const definition = { ...parseDefinition(version.definition), sideEffect };
      const row = versionRow({
        toolId,
        number: versions.length + 1 + at,
        digest: digestOf(toolId, definition),
        definition,
        status: version.status === "active" ? "active" : "pending",
        reason: version.reason,
      });
      if (version !== stopped) return row;
      const { revokedByOwner, deprecatedByOwner } = version;
      return { ...row, status: "revoked" as const, revokedByOwner, deprecatedByOwner };
    }),
  });
}
