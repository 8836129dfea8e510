import { raiseAlert, resolveAlerts } from "@/lib/catalog/alerts";
import { applyListing, type ListingOutcome } from "@/lib/catalog/apply-listing";
import { digestListing, type Skipped } from "@/lib/catalog/digest-listing";
import type { Review } from "@/lib/catalog/plan-version";
import { markUp } from "@/lib/catalog/source-health";
import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { isFailure } from "@/lib/platform/errors";
import type { SyncTrigger } from "@/lib/platform/jobs";
import type { Platform } from "@/lib/platform/platform";
import { cutText } from "@/lib/platform/text";
import { backendFor } from "./backends";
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

function reportOf(outcome: ListingOutcome, skipped: Skipped[]): SyncReport {
  const { added, changed, removed, pending, held } = outcome;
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

async function publish(tx: Change, request: SyncRequest, report: SyncReport): Promise<void> {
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
export async function knownToCompile(
  ctx: Platform,
  source: { name: string; type: string },
): Promise<(digest: string) => boolean> {
  if (source.type === "openapi") return () => true;
  const where = { sourceName: source.name };
  const tools = await ctx.db.tool.findMany({ where, select: { listedDigest: true } });
  const digests = new Set(tools.map((tool) => tool.listedDigest));
  return (digest) => digests.has(digest);
}

/** Undefined if the listing was out of date by the time it came: the caller lists again. */
async function listAndApply(
  ctx: ActorContext,
  request: SyncRequest,
  syncId: string,
): Promise<SyncReport | undefined> {
  const { source: name, force = false } = request;
  const source = await getSourceRow(ctx, name);
  const listedAt = new Date();
  const listing = await (await backendFor(ctx, source)).list();
  // A spec can be read while the API that it describes is down.
  if (source.type !== "openapi") {
    await noteAnswer(ctx, { source });
    if (source.health === "down") await markUp(ctx, name);
  }
  await ctx.db.sync.updateMany({ where: { id: syncId }, data: { status: "applying" } });
  const compiles = await knownToCompile(ctx, source);
  const { tools, skipped } = await digestListing(name, listing.tools, compiles);

  return change(ctx, async (tx) => {
    const now = await getSourceRow(tx, name);
    const overtaken = now.listedAt?.getTime() !== source.listedAt?.getTime() && now.listedAt;
    if (now.configEpoch !== source.configEpoch || (overtaken && overtaken > listedAt))
      return undefined;
    const { review } = now.settings as { review: Review };
    const outcome = await applyListing(tx, { source: name, tools, review, force });
    const report = reportOf(outcome, [...listing.skipped, ...skipped]);
    const { server } = listing;
    await tx.db.source.update({
      where: { name },
      data: {
        listedAt,
        serverName: server ? plain(server.name) : null,
        serverVersion: server ? plain(server.version) : null,
      },
      select: { name: true },
    });
    await publish(tx, request, report);
    await finishSync(tx, syncId, { status: report.held ? "held" : "done", report });
    return report;
  });
}

/** Lists a source and applies all of the listing or none. Every kind of sync takes this path. */
export async function syncSource(ctx: ActorContext, request: SyncRequest): Promise<SyncReport> {
  const { source: name } = request;
  const source = await getSourceRow(ctx, name);
  await scheduleNextSync(ctx, name);
  const syncId = await beginSync(ctx, name, request.trigger);
  try {
    for (;;) {
      const report = await listAndApply(ctx, request, syncId);
      if (report) return report;
    }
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
}
