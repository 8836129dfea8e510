import { raiseAlert, resolveAlerts } from "@/lib/catalog/alerts";
import { applyListing, type ListingOutcome } from "@/lib/catalog/apply-listing";
import { type DigestedTool, digestListing, type Skipped } from "@/lib/catalog/digest-listing";
import { differencesOf, listedDigests } from "@/lib/catalog/plan-listing";
import type { Review } from "@/lib/catalog/plan-version";
import { markUp } from "@/lib/catalog/source-health";
import { settleStaged } from "@/lib/catalog/staged-tools";
import {
  type ActorContext,
  audit,
  type Change,
  changeCatalog,
  paceFor,
} from "@/lib/platform/change";
import { isFailure } from "@/lib/platform/errors";
import type { Source } from "@/lib/platform/generated/client";
import type { SyncTrigger } from "@/lib/platform/jobs";
import { cutText } from "@/lib/platform/text";
import { askForTools } from "./ask-for-tools";
import { noteAnswer, noteFailure } from "./breaker";
import { scheduleNextSync } from "./schedule-sync";
import { getSourceRow } from "./stored-config";
import { beginSync, finishSync } from "./sync-history";
import type { SyncReport } from "./sync-report";

export interface SyncRequest {
  source: string;
  trigger: SyncTrigger;
  /** Applies a listing that would be held. */
  force?: boolean;
}

const LISTED_IDS = 100;

/** A source's own text, made fit for Postgres. */
function plain(text: string): string {
  return cutText(text, 1000).replace(/[\p{Cc}\p{Cs}]/gu, " ");
}

function reportOf(outcome: ListingOutcome, skipped: Skipped[], held?: string): SyncReport {
  const { added, changed, removed, pending } = outcome;
  const first = (ids: string[]): string[] => ids.slice(0, LISTED_IDS);
  return {
    added: added.length,
    changed: changed.length,
    removed: removed.length,
    pending: pending.length,
    skipped: [...skipped, ...outcome.skipped].map(({ name, reason }) => ({
      name: plain(name),
      reason: plain(reason),
    })),
    ...(held && { held: true, heldReason: held }),
    tools: {
      added: first(added),
      changed: first(changed),
      removed: first(removed),
      pending: first(pending),
    },
  };
}

async function announce(tx: Change, request: SyncRequest, report: SyncReport): Promise<void> {
  const { source, trigger, force } = request;
  const { added, changed, removed, held, heldReason } = report;
  await resolveAlerts(tx, held ? ["sync_failed"] : ["sync_failed", "listing_held"], source);
  if (held) {
    const message = `${source} and the catalog disagree. ${heldReason} Force a sync if that is meant.`;
    await raiseAlert(tx, "listing_held", source, message);
  }
  if (added + changed + removed > 0) {
    const after = { added, changed, removed, trigger, force };
    await audit(tx, { action: "source.sync", subject: source, after });
  }
}

/** An OpenAPI tool's schema is our converter's work, and a listed digest has been compiled before. */
export function knownToCompile(
  source: { type: string },
  known: Map<string, string | null>,
): (digest: string) => boolean {
  if (source.type === "openapi") return () => true;
  const digests = new Set(known.values());
  return (digest) => digests.has(digest);
}

/** A listing, ready to be applied if the source is still as it was when `known` was read. */
interface Prepared {
  source: Omit<Source, "spec">;
  known: Map<string, string | null>;
  tools: DigestedTool[];
  skipped: Skipped[];
  /** What the source's row is to say of this listing. */
  stamp: Pick<Source, "listedAt" | "serverName" | "serverVersion">;
}

/** Undefined, and nothing changed, if the source was configured or synced meanwhile. */
async function apply(
  ctx: ActorContext,
  request: SyncRequest,
  syncId: string,
  { source, known, tools, skipped, stamp }: Prepared,
): Promise<SyncReport | undefined> {
  const { name, configEpoch, listedAt } = source;
  const { review } = source.settings as { review: Review };
  const found = await differencesOf(known, tools);
  const held = request.force ? undefined : found.held;
  const differences = held ? [] : found.differences;
  const where = { name, configEpoch, listedAt, deletedAt: null };
  const overtaken = new Error("The source has changed.");
  try {
    return await changeCatalog(ctx, paceFor(differences.length), async (tx) => {
      // The check that counts is the second; this one saves work that would be thrown away.
      if ((await tx.db.source.count({ where })) === 0) throw overtaken;
      const outcome = await applyListing(tx, { source: name, review, differences });
      if ((await tx.db.source.updateMany({ where, data: stamp })).count === 0) throw overtaken;
      const report = reportOf(outcome, skipped, held);
      await announce(tx, request, report);
      await finishSync(tx, syncId, { status: held ? "held" : "done", report });
      return report;
    });
  } catch (error) {
    if (error !== overtaken) throw error;
    return undefined;
  }
}

/** Undefined if the listing was out of date by the time it came: the caller lists again. */
async function listAndApply(
  ctx: ActorContext,
  request: SyncRequest,
  syncId: string,
): Promise<SyncReport | undefined> {
  const { source: name } = request;
  const asked = await getSourceRow(ctx, name);
  const listedAt = new Date();
  const { server, ...listing } = await askForTools(ctx, asked);
  // A spec can be read while the API that it describes is down.
  if (asked.type !== "openapi") {
    await noteAnswer(ctx, { source: asked });
    if (asked.health === "down") await markUp(ctx, name);
  }
  await ctx.db.sync.updateMany({ where: { id: syncId }, data: { status: "applying" } });
  const stamp = {
    listedAt,
    serverName: server ? plain(server.name) : null,
    serverVersion: server ? plain(server.version) : null,
  };
  for (;;) {
    const source = await getSourceRow(ctx, name);
    // Others tell by this time that a listing has landed, so it must differ from the last.
    if (source.listedAt?.getTime() === listedAt.getTime()) listedAt.setTime(listedAt.getTime() + 1);
    const another = source.listedAt?.getTime() !== asked.listedAt?.getTime() && source.listedAt;
    if (source.configEpoch !== asked.configEpoch || (another && another > listedAt)) return;
    await settleStaged(ctx, name);
    const known = await listedDigests(ctx, name);
    const digested = await digestListing(name, listing.tools, knownToCompile(source, known));
    const skipped = [...listing.skipped, ...digested.skipped];
    const prepared = { source, known, tools: digested.tools, skipped, stamp };
    const report = await apply(ctx, request, syncId, prepared);
    if (report) return report;
  }
}

/** Lists a source and applies all of the listing or none. Every kind of sync takes this path. */
export async function syncSource(ctx: ActorContext, request: SyncRequest): Promise<SyncReport> {
  const { source: name } = request;
  const source = await getSourceRow(ctx, name);
  await scheduleNextSync(ctx, name);
  const syncId = await beginSync(ctx, name, request.trigger);
  let report: SyncReport | undefined;
  try {
    while (!report) report = await listAndApply(ctx, request, syncId);
  } catch (error) {
    const reason = isFailure(error) ? plain(error.message) : "An internal error; see the log.";
    await finishSync(ctx, syncId, { status: "failed", error: reason });
    if (!isFailure(error, "not_found")) {
      await raiseAlert(ctx, "sync_failed", name, `${name} could not be synced. ${reason}`);
    }
    if (source.type !== "openapi" && isFailure(error, "backend_unavailable")) {
      noteFailure(ctx, { source }, reason);
    }
    throw error;
  }
  await settleStaged(ctx, name);
  return report;
}
