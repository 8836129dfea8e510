import type { CatalogChange } from "@/lib/platform/change";
import type { SideEffect } from "./definition";
import { digestOf } from "./digest";
import { parseDefinition } from "./hydrate";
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
  await tx.db.toolVersion.createMany({
    data: current.map((version, at) => {
      const definition = { ...parseDefinition(version.definition), sideEffect };
      return versionRow({
        toolId,
        number: versions.length + 1 + at,
        digest: digestOf(toolId, definition),
        definition,
        status: version.status === "active" ? "active" : "pending",
        reason: version.reason,
      });
    }),
  });
}
