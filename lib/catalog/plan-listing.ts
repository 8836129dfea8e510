import type { Tool } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { inSlices } from "@/lib/platform/slices";
import { type DigestedTool, isAsListed } from "./digest-listing";
import { parseDefinition } from "./hydrate";
import { type Content, contentOf, type OwnersPart } from "./owners-content";
import {
  holdReason,
  type KnownVersion,
  planVersion,
  type Review,
  type VersionPlan,
} from "./plan-version";
import { type VersionInsert, versionRow } from "./version-row";

/** A tool that a listing has otherwise than the catalog. `listed` is absent for one that left. */
export type Difference = { id: string; listed?: DigestedTool };

type KnownTool = Pick<Tool, "id" | "listedDigest" | "activeVersion"> & OwnersPart;

export interface Step extends Difference {
  /** Absent for a tool that we have never seen. */
  known?: KnownTool;
  versions: KnownVersion[];
  plan: VersionPlan;
  version?: VersionInsert;
  misfit?: string;
}

const PAGE = 500;

/** Each tool of a source, with its digest in the last listing, or null if it was not in that. */
export async function listedDigests(
  ctx: Platform,
  source: string,
): Promise<Map<string, string | null>> {
  const digests = new Map<string, string | null>();
  for (let after: string | undefined = ""; after !== undefined; ) {
    const rows: { id: string; digest: string | null }[] = await ctx.db.$queryRaw`
      SELECT id, CASE WHEN s.tool_id IS NULL THEN t.listed_digest ELSE s.listed_digest END AS digest
      FROM (SELECT id, listed_digest FROM tools WHERE source_name = ${source} AND id > ${after}
        ORDER BY id LIMIT ${PAGE}) t
      LEFT JOIN staged_tools s ON s.tool_id = id ORDER BY id`;
    for (const { id, digest } of rows) digests.set(id, digest);
    after = rows[PAGE - 1]?.id;
  }
  return digests;
}

/** What a listing would change, and why it should be held instead, if it should. */
export async function differencesOf(
  known: Map<string, string | null>,
  tools: DigestedTool[],
): Promise<{ differences: Difference[]; held?: string }> {
  const differences: Difference[] = [];
  const dropped = new Set<string>();
  await inSlices(known, ([id, digest]) => digest && dropped.add(id));
  const listedBefore = dropped.size;
  await inSlices(tools, (listed) => {
    dropped.delete(listed.id);
    if (!isAsListed(listed, known.get(listed.id))) differences.push({ id: listed.id, listed });
  });
  for (const id of dropped) differences.push({ id });
  // Once an empty listing has been forced through, the next one is no news.
  if (known.size > 0 && listedBefore === 0) return { differences };
  return { differences, held: holdReason(tools.length, listedBefore, dropped.size) };
}

function contentFor({ id, definition, digest }: DigestedTool, known?: KnownTool): Content {
  return known?.sideEffect || known?.overlay
    ? contentOf(id, definition, known)
    : { definition, digest };
}

/** What follows from these differences. It only reads, so nothing of these tools may be staged. */
export async function planSteps(
  ctx: Platform,
  review: Review,
  batch: Difference[],
): Promise<Step[]> {
  const ids = batch.map(({ id }) => id);
  const tools = await ctx.db.$queryRaw<KnownTool[]>`
    SELECT id, listed_digest AS "listedDigest", side_effect AS "sideEffect", overlay,
      active_version AS "activeVersion"
    FROM tools WHERE id = ANY(${ids})`;
  const rows = await ctx.db.$queryRaw<(KnownVersion & { id: string; text: string | null })[]>`
    SELECT tool_id AS id, number, digest, status, reason, side_effect AS "sideEffect",
      was_active AS "wasActive", revoked_by_owner AS "revokedByOwner",
      deprecated_by_owner AS "deprecatedByOwner",
      CASE WHEN status <> 'revoked' OR bool_or(revoked_by_owner) OVER (PARTITION BY tool_id)
        THEN definition END AS text
    FROM tool_versions WHERE tool_id = ANY(${ids}) ORDER BY number`;
  const steps: Step[] = [];
  await inSlices(batch, ({ id, listed }) => {
    const known = tools.find((tool) => tool.id === id);
    const versions = rows
      .filter((row) => row.id === id)
      .map((row) => ({ ...row, definition: row.text ? parseDefinition(row.text) : undefined }));
    const next = listed && contentFor(listed, known);
    const plan = planVersion(versions, next, review);
    const version =
      next &&
      plan.create &&
      versionRow({ toolId: id, digest: next.digest, definition: next.definition, ...plan.create });
    steps.push({ id, listed, known, versions, plan, version, misfit: next?.misfit });
  });
  return steps;
}

/** The number of the version that is active after this step. */
export function activeAfter({ known, plan: { create, retire } }: Step): number | null {
  if (create?.status === "active") return create.number;
  const before = known?.activeVersion ?? null;
  return retire.some(({ number }) => number === before) ? null : before;
}
