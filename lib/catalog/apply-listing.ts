import type { Change } from "@/lib/platform/change";
import type { Tool } from "@/lib/platform/generated/client";
import { enqueue } from "@/lib/platform/jobs";
import { isCatchAll } from "./catch-all";
import { digestOf } from "./digest";
import { type DigestedTool, isAsListed, type Skipped } from "./digest-listing";
import { parseDefinition } from "./hydrate";
import { holdReason, type KnownVersion, planVersion, type Review } from "./plan-version";
import { reviseTools } from "./revisions";
import { type NewVersion, versionRow } from "./version-row";

/** Tool ids. `pending` are those of `added` and `changed` that wait for review. */
export interface ListingOutcome {
  added: string[];
  changed: string[];
  removed: string[];
  pending: string[];
  skipped: Skipped[];
  /** Why nothing was applied. */
  held?: string;
}

type KnownTool = Pick<Tool, "id" | "listedDigest" | "sideEffect">;

/** `listed` is absent for a tool that left, `known` for one we have never seen. */
type Difference = { id: string; listed?: DigestedTool; known?: KnownTool };

const BATCH = 250;

async function versionsOf(tx: Change, toolIds: string[]): Promise<Map<string, KnownVersion[]>> {
  const rows = await tx.db.toolVersion.findMany({
    where: { toolId: { in: toolIds } },
    orderBy: { number: "asc" },
  });
  const byTool = new Map<string, KnownVersion[]>(toolIds.map((id) => [id, []]));
  for (const row of rows) {
    const definition = row.status === "revoked" ? undefined : parseDefinition(row.definition);
    byTool.get(row.toolId)?.push({ ...row, definition });
  }
  return byTool;
}

function withOwnersClass({ listed, known }: Difference): DigestedTool | undefined {
  if (!listed || !known?.sideEffect) return listed;
  const definition = { ...listed.definition, sideEffect: known.sideEffect };
  return { id: listed.id, definition, digest: digestOf(listed.id, definition) };
}

async function storeTools(tx: Change, source: string, batch: Difference[]): Promise<void> {
  const rows = batch.map(({ id, listed }) => ({
    id,
    digest: listed?.digest,
    class: listed?.definition.sideEffect ?? "unknown",
    catch_all: listed !== undefined && isCatchAll(listed.definition),
  }));
  await tx.db.$executeRaw`
    INSERT INTO tools (id, source_name, listed_digest, listed_side_effect, catch_all, epoch)
    SELECT id, ${source}, digest, class, catch_all, ${tx.changeEpoch}
    FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS listed (id text, digest text, class "SideEffect", catch_all boolean)
    ON CONFLICT (id) DO UPDATE SET listed_digest = excluded.listed_digest,
      listed_side_effect = excluded.listed_side_effect, catch_all = excluded.catch_all`;
}

async function storeRetirements(tx: Change, rows: object[]): Promise<void> {
  await tx.db.$executeRaw`
    UPDATE tool_versions v SET status = r.status, reason = r.reason, status_at = now(),
      replacement = coalesce(v.replacement, r.replacement)
    FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS r (id text, number int, status "VersionStatus", reason text, replacement text)
    WHERE v.tool_id = r.id AND v.number = r.number`;
}

async function applyBatch(
  tx: Change,
  { source, review }: { source: string; review: Review },
  batch: Difference[],
  outcome: ListingOutcome,
): Promise<void> {
  const ids = batch.map((one) => one.id);
  const versions = await versionsOf(tx, ids);
  const retired: object[] = [];
  const created: NewVersion[] = [];
  for (const difference of batch) {
    const { id, known } = difference;
    const next = withOwnersClass(difference);
    const plan = planVersion(versions.get(id) ?? [], next, review);
    retired.push(...plan.retire.map((one) => ({ ...one, id, replacement: next && id })));
    if (!next) outcome.removed.push(id);
    else if (plan.blocked) {
      const reason = "An owner revoked this exact definition. Activate that version to restore it.";
      outcome.skipped.push({ name: id.slice(source.length + 1), reason });
    } else if (plan.create) {
      created.push({
        toolId: id,
        digest: next.digest,
        definition: next.definition,
        ...plan.create,
      });
      outcome[known?.listedDigest ? "changed" : "added"].push(id);
      if (plan.create.status === "pending") outcome.pending.push(id);
    }
  }
  await storeTools(tx, source, batch);
  await storeRetirements(tx, retired);
  await tx.db.toolVersion.createMany({ data: created.map(versionRow) });
  await reviseTools(tx, ids);
}

/** Makes the catalog follow a source's whole listing. */
export async function applyListing(
  tx: Change,
  request: { source: string; tools: DigestedTool[]; review: Review; force: boolean },
): Promise<ListingOutcome> {
  const rows: KnownTool[] = await tx.db.tool.findMany({
    where: { sourceName: request.source },
    select: { id: true, listedDigest: true, sideEffect: true },
  });
  const knownById = new Map(rows.map((tool) => [tool.id, tool]));
  const listedIds = new Set(request.tools.map((tool) => tool.id));
  const listedBefore = rows.filter((tool) => tool.listedDigest);
  const dropped = listedBefore.filter((tool) => !listedIds.has(tool.id));
  const outcome: ListingOutcome = { added: [], changed: [], removed: [], pending: [], skipped: [] };

  // Once an empty listing has been forced through, the next one is no news.
  const emptiedBefore = rows.length > 0 && listedBefore.length === 0;
  const held = holdReason(listedIds.size, listedBefore.length, dropped.length);
  if (held && !request.force && !emptiedBefore) return { ...outcome, held };

  const differences: Difference[] = [
    ...request.tools
      .map((listed) => ({ id: listed.id, listed, known: knownById.get(listed.id) }))
      .filter(({ listed, known }) => !isAsListed(listed, known?.listedDigest)),
    ...dropped.map((known) => ({ id: known.id, known })),
  ];
  for (let start = 0; start < differences.length; start += BATCH) {
    await applyBatch(tx, request, differences.slice(start, start + BATCH), outcome);
  }
  if (differences.length > 0) await enqueue(tx, "index", {}, { key: "index" });
  return outcome;
}
