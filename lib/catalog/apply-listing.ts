import type { CatalogChange } from "@/lib/platform/change";
import { Prisma, type Tool } from "@/lib/platform/generated/client";
import { lookUp } from "@/lib/platform/look-up";
import type { Platform } from "@/lib/platform/platform";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { isCatchAll } from "./catch-all";
import { digestOf } from "./digest";
import { type DigestedTool, isAsListed, type Skipped } from "./digest-listing";
import { parseDefinition } from "./hydrate";
import {
  holdReason,
  type KnownVersion,
  planVersion,
  type Review,
  type VersionPlan,
} from "./plan-version";
import { lockTools, settleTools } from "./staged-tools";
import { insertVersions, type VersionInsert, versionRow } from "./version-row";

/** Tool ids. `pending` are those of `added` and `changed` that wait for review. */
export interface ListingOutcome {
  added: string[];
  changed: string[];
  removed: string[];
  pending: string[];
  skipped: Skipped[];
}

/** A tool that a listing has otherwise than the catalog. `listed` is absent for one that left. */
export type Difference = { id: string; listed?: DigestedTool };

interface Listing {
  source: string;
  review: Review;
  differences: Difference[];
}

type KnownTool = Pick<Tool, "id" | "listedDigest" | "sideEffect" | "activeVersion">;

interface Step extends Difference {
  /** Absent for a tool that we have never seen. */
  known?: KnownTool;
  versions: KnownVersion[];
  plan: VersionPlan;
  version?: VersionInsert;
}

/** What is remembered of a tool whose rows are written. */
interface Written {
  fate?: "added" | "changed" | "removed" | "blocked";
  pending: boolean;
  /** The number of the version that was inserted. */
  inserted?: number;
}

const PAGE = 500;
const BATCH = 50;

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

function withOwnersClass(listed?: DigestedTool, known?: KnownTool): DigestedTool | undefined {
  if (!listed || !known?.sideEffect) return listed;
  const definition = { ...listed.definition, sideEffect: known.sideEffect };
  return { id: listed.id, definition, digest: digestOf(listed.id, definition) };
}

/** What follows from these differences. It only reads, so nothing of these tools may be staged. */
export async function planSteps(
  ctx: Platform,
  review: Review,
  batch: Difference[],
): Promise<Step[]> {
  const ids = batch.map(({ id }) => id);
  const tools = await ctx.db.$queryRaw<KnownTool[]>`
    SELECT id, listed_digest AS "listedDigest", side_effect AS "sideEffect",
      active_version AS "activeVersion"
    FROM tools WHERE id = ANY(${ids})`;
  const rows = await ctx.db.$queryRaw<(KnownVersion & { id: string; text: string | null })[]>`
    SELECT tool_id AS id, number, digest, status, side_effect AS "sideEffect",
      was_active AS "wasActive", revoked_by_owner AS "revokedByOwner",
      deprecated_by_owner AS "deprecatedByOwner",
      CASE WHEN status <> 'revoked' THEN definition END AS text
    FROM tool_versions WHERE tool_id = ANY(${ids}) ORDER BY number`;
  const steps: Step[] = [];
  await inSlices(batch, ({ id, listed }) => {
    const known = tools.find((tool) => tool.id === id);
    const versions = rows
      .filter((row) => row.id === id)
      .map((row) => ({ ...row, definition: row.text ? parseDefinition(row.text) : undefined }));
    const next = withOwnersClass(listed, known);
    const plan = planVersion(versions, next, review);
    const version =
      next &&
      plan.create &&
      versionRow({ toolId: id, digest: next.digest, definition: next.definition, ...plan.create });
    steps.push({ id, listed, known, versions, plan, version });
  });
  return steps;
}

/** The number of the version that is active after this step. */
export function activeAfter({ known, plan: { create, retire } }: Step): number | null {
  if (create?.status === "active") return create.number;
  const before = known?.activeVersion ?? null;
  return retire.some(({ number }) => number === before) ? null : before;
}

function toolRow(step: Step): object {
  const { id, listed, plan } = step;
  return {
    id,
    digest: listed?.digest,
    class: listed?.definition.sideEffect ?? "unknown",
    catch_all: listed !== undefined && isCatchAll(listed.definition),
    active: activeAfter(step),
    retired: Object.fromEntries(
      plan.retire.map(({ number, ...fate }) => [number, { ...fate, replacement: listed && id }]),
    ),
  };
}

/** Inserts, and so locks no row that anyone else can see. */
async function insertTools(tx: CatalogChange, source: string, steps: Step[]): Promise<void> {
  await tx.db.$executeRaw`
    WITH listed AS (
        SELECT listed.*, ${tx.changeEpoch}::int AS epoch, tools.id IS NULL AS new, tools.enabled, tools.rule_id
        FROM json_to_recordset(${JSON.stringify(steps.map(toolRow))}::json) AS listed
          (id text, digest text, class "SideEffect", catch_all boolean, active int, retired jsonb)
        LEFT JOIN ${Prisma.raw(lookUp("tools", "id = listed.id"))} ON true),
      added AS (
        INSERT INTO tools (id, source_name, epoch, listed_digest, listed_side_effect, catch_all, active_version)
        SELECT id, ${source}, epoch, digest, class, catch_all, active FROM listed WHERE new
        ON CONFLICT DO NOTHING),
      staged AS (
        INSERT INTO staged_tools (tool_id, epoch, listed_digest, listed_side_effect, catch_all, active_version, retired)
        SELECT id, epoch, digest, class, catch_all, active, retired FROM listed WHERE NOT new
        ON CONFLICT DO NOTHING)
    INSERT INTO tool_revisions (tool_id, revision, active_version, enabled, rule_id)
    SELECT id, epoch, active, coalesce(enabled, true), rule_id FROM listed ON CONFLICT DO NOTHING`;
}

function fateOf({ listed, known, plan }: Step): Written["fate"] {
  if (!listed) return "removed";
  if (plan.blocked) return "blocked";
  if (plan.create) return known?.listedDigest ? "changed" : "added";
  return plan.retire.length > 0 ? "changed" : undefined;
}

/** A row that conflicts is of a change that came between, which `applyListing` goes on to find. */
async function write(
  tx: CatalogChange,
  { source, review, differences }: Listing,
  written: Map<string, Written>,
): Promise<void> {
  for (const batch of inBatches(differences, BATCH)) {
    await settleTools(
      tx,
      batch.map(({ id }) => id),
    );
    const steps = await planSteps(tx, review, batch);
    await insertTools(tx, source, steps);
    const inserted = await insertVersions(
      tx,
      steps.flatMap(({ version }) => version ?? []),
    );
    for (const step of steps) {
      const pending = step.version?.status === "pending";
      written.set(step.id, { fate: fateOf(step), pending, inserted: inserted.get(step.id) });
    }
  }
}

/** Leaves nothing staged. A long change may hold these tools, and would not see what is. */
async function writeInPlace(
  tx: CatalogChange,
  listing: Listing,
  written: Map<string, Written>,
): Promise<void> {
  for (const differences of inBatches(listing.differences, PAGE)) {
    const ids = differences.map(({ id }) => id);
    await lockTools(tx, ids);
    await write(tx, { ...listing, differences }, written);
    await settleTools(tx, ids);
  }
}

/** Plans again for the tools that others have changed since `epoch`. Returns the epoch it reached. */
async function follow(
  tx: CatalogChange,
  listing: Listing,
  written: Map<string, Written>,
  epoch: number,
): Promise<number> {
  const [now] = await tx.db.$queryRaw<{ epoch: number; ids: string[] }[]>`
    SELECT epoch, ARRAY(SELECT id FROM tools WHERE epoch > ${epoch} AND epoch < ${tx.changeEpoch}) AS ids
    FROM policy_state`;
  const ids = new Set(now?.ids.filter((id) => written.has(id)));
  if (ids.size > 0) {
    const own = [...ids].map((id) => ({ id, number: written.get(id)?.inserted }));
    await tx.db.$executeRaw`
      WITH own AS (SELECT * FROM json_to_recordset(${JSON.stringify(own)}::json) AS own (id text, number int)),
        versions AS (DELETE FROM tool_versions v USING own WHERE (v.tool_id, v.number) = (own.id, own.number)),
        staged AS (DELETE FROM staged_tools USING own WHERE tool_id = id AND epoch = ${tx.changeEpoch})
      DELETE FROM tool_revisions USING own WHERE tool_id = id AND revision = ${tx.changeEpoch}`;
    const differences = listing.differences.filter(({ id }) => ids.has(id));
    await write(tx, { ...listing, differences }, written);
  }
  return now?.epoch ?? epoch;
}

function outcomeOf(source: string, written: Map<string, Written>): ListingOutcome {
  const outcome: ListingOutcome = { added: [], changed: [], removed: [], pending: [], skipped: [] };
  for (const [id, { fate, pending }] of written) {
    if (fate === "blocked") {
      const reason = "An owner revoked this exact definition. Activate that version to restore it.";
      outcome.skipped.push({ name: id.slice(source.length + 1), reason });
    } else if (fate) outcome[fate].push(id);
    if (pending) outcome.pending.push(id);
  }
  return outcome;
}

/**
 * Makes the catalog follow a listing, and returns with the catalog locked. In a long change, owners go
 * on changing the same tools meanwhile, and what they do counts as done before it. The caller makes sure
 * that no other listing has landed since the differences were found, and calls `settleStaged` after the
 * commit.
 */
export async function applyListing(tx: CatalogChange, listing: Listing): Promise<ListingOutcome> {
  const written = new Map<string, Written>();
  if (tx.isLong) {
    await write(tx, listing, written);
    // Once without the lock, so that little is left to do with it.
    const reached = await follow(tx, listing, written, tx.baseEpoch);
    await tx.lockCatalog();
    await follow(tx, listing, written, reached);
  } else await writeInPlace(tx, listing, written);
  return outcomeOf(listing.source, written);
}

/** Takes away all of a source's tools, and returns how many it had. The caller locks the source. */
export async function removeTools(tx: CatalogChange, source: string): Promise<number> {
  const { differences } = await differencesOf(await listedDigests(tx, source), []);
  await writeInPlace(tx, { source, review: "none", differences }, new Map());
  return differences.length;
}
