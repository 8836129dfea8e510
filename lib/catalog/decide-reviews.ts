import {
  type ActorContext,
  audit,
  type CatalogChange,
  changeCatalog,
  paceFor,
} from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import { inBatches } from "@/lib/platform/slices";
import { ACTIVATED, makeWay, stateOf, type VersionKey } from "./change-version";
import type { VersionFacts } from "./explain-version";
import { reviseTools } from "./revisions";
import { lockTools } from "./staged-tools";

export interface ReviewDecision {
  decision: "activate" | "reject";
  /** A version never changes, so its number names exactly what the reviewer saw. */
  versions: VersionKey[];
  reason?: string;
}

const BATCH = 200;

function overtaken(versions: VersionKey[]): Failure {
  const [{ id, version }] = versions as [VersionKey];
  const others =
    versions.length > 1 ? ` and ${versions.length - 1} more no longer wait` : " no longer waits";
  const message = `Version ${version} of ${id}${others} for review, so nothing was changed. Look again at what waits.`;
  return new Failure("conflict", message, {
    details: { versions: versions.map((key) => ({ ...key })) },
  });
}

/** Those that still wait. One that has this decision already is left out, so a repeat is harmless. */
async function lockWaiting(
  tx: CatalogChange,
  { decision, versions }: ReviewDecision,
): Promise<VersionFacts[]> {
  const waiting: VersionFacts[] = [];
  const gone: VersionKey[] = [];
  for (const batch of inBatches(versions, BATCH)) {
    await lockTools(
      tx,
      batch.map(({ id }) => id),
    );
    const rows = await tx.db.toolVersion.findMany({
      where: { OR: batch.map(({ id, version }) => ({ toolId: id, number: version })) },
      omit: { definition: true },
    });
    for (const key of batch) {
      const row = rows.find(({ toolId, number }) => toolId === key.id && number === key.version);
      const isDecided = decision === "activate" ? row?.status === "active" : row?.revokedByOwner;
      if (row?.status === "pending") waiting.push(row);
      else if (!isDecided) gone.push(key);
    }
  }
  if (gone.length > 0) throw overtaken(gone);
  return waiting;
}

/** Decides all of these versions or none, with the audit entry that deciding each alone would leave. */
export function decideReviews(
  ctx: ActorContext,
  request: ReviewDecision,
): Promise<{ selected: number; changed: number }> {
  const { decision, reason = null } = request;
  const versions = [
    ...new Map(request.versions.map((key) => [`${key.version} ${key.id}`, key])).values(),
  ];
  const [action, data] =
    decision === "activate"
      ? ["version.activate", ACTIVATED]
      : ["version.revoke", { status: "revoked", revokedByOwner: true, reason } as const];
  return changeCatalog(ctx, paceFor(versions.length), async (tx) => {
    const waiting = await lockWaiting(tx, { decision, versions });
    for (const batch of inBatches(waiting, BATCH)) {
      const ids = batch.map(({ toolId }) => toolId);
      if (decision === "activate") await makeWay(tx, ids, "superseded");
      await tx.db.toolVersion.updateMany({
        where: { OR: batch.map(({ toolId, number }) => ({ toolId, number })) },
        data: { ...data, statusAt: new Date() },
      });
      await reviseTools(tx, ids);
      const entries = batch.map((row) => ({
        action,
        subject: row.toolId,
        before: stateOf(row),
        after: stateOf({ ...row, ...data }),
      }));
      await audit(tx, ...entries);
    }
    return { selected: versions.length, changed: waiting.length };
  });
}
