import type { CatalogChange } from "@/lib/platform/change";
import { Prisma } from "@/lib/platform/generated/client";
import { lookUp } from "@/lib/platform/look-up";
import { inBatches } from "@/lib/platform/slices";
import { openAlerts } from "./alerts";
import { isCatchAll } from "./catch-all";
import type { Skipped } from "./digest-listing";
import { reportFit } from "./owners-content";
import {
  activeAfter,
  type Difference,
  differencesOf,
  listedDigests,
  planSteps,
  type Step,
} from "./plan-listing";
import type { Review } from "./plan-version";
import { lockTools, settleTools } from "./staged-tools";
import { insertVersions } from "./version-row";

/** Tool ids. `pending` are those of `added` and `changed` that wait for review. */
export interface ListingOutcome {
  added: string[];
  changed: string[];
  removed: string[];
  pending: string[];
  skipped: Skipped[];
}

interface Listing {
  source: string;
  review: Review;
  differences: Difference[];
}

/** What is remembered of a tool whose rows are written. */
interface Written {
  fate?: "added" | "changed" | "removed" | "blocked";
  pending: boolean;
  /** The number of the version that was inserted. */
  inserted?: number;
  misfit?: string;
}

const PAGE = 500;
const BATCH = 50;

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
      const { id, misfit } = step;
      written.set(id, { fate: fateOf(step), pending, inserted: inserted.get(id), misfit });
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

async function reportFits(tx: CatalogChange, written: Map<string, Written>): Promise<void> {
  if (written.size === 0) return;
  const open = await openAlerts(tx, "overlay_misfit");
  for (const [id, { misfit }] of written)
    if (misfit || open.has(id)) await reportFit(tx, id, misfit);
}

function outcomeOf(source: string, written: Map<string, Written>): ListingOutcome {
  const outcome: ListingOutcome = { added: [], changed: [], removed: [], pending: [], skipped: [] };
  for (const [id, { fate, pending, misfit }] of written) {
    const name = id.slice(source.length + 1);
    if (misfit) outcome.skipped.push({ name, reason: `Its overlay does not fit. ${misfit}` });
    if (fate === "blocked") {
      const reason = "An owner revoked this exact definition. Activate that version to restore it.";
      outcome.skipped.push({ name, reason });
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
  await reportFits(tx, written);
  return outcomeOf(listing.source, written);
}

/** Takes away all of a source's tools, and returns how many it had. The caller locks the source. */
export async function removeTools(tx: CatalogChange, source: string): Promise<number> {
  const { differences } = await differencesOf(await listedDigests(tx, source), []);
  const written = new Map<string, Written>();
  await writeInPlace(tx, { source, review: "none", differences }, written);
  await reportFits(tx, written);
  return differences.length;
}
