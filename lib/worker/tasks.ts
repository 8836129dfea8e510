import { makeSearchable } from "@/lib/discovery/make-searchable";
import { reconcileIndex } from "@/lib/discovery/operator-search/reconcile-index";
import { updateIndex } from "@/lib/discovery/operator-search/update-index";
import { pruneEmbeddings } from "@/lib/discovery/prune-embeddings";
import { embedDrafts } from "@/lib/drafting/review-drafts";
import { takeTurn } from "@/lib/drafting/take-turn";
import { runEval } from "@/lib/gate/run-eval";
import { tendInbox } from "@/lib/inbox/fill-inbox";
import { warnOfUnmatched } from "@/lib/manifest/config-file";
import { asSystem } from "@/lib/platform/change";
import { isFailure } from "@/lib/platform/errors";
import type { Jobs } from "@/lib/platform/jobs";
import type { Platform } from "@/lib/platform/platform";
import { deliverWebhook } from "@/lib/platform/webhook";
import { probeSource } from "@/lib/sources/breaker";
import { compareListing } from "@/lib/sources/compare-listing";
import { revokeGrants } from "@/lib/sources/connections/revoke";
import { syncInBackground } from "@/lib/sources/sync-in-background";
import { countCalls } from "@/lib/traces/calls/count-calls";
import { countActivity } from "@/lib/traces/count-activity";
import { reconcile } from "./reconcile";
import { applyRetention } from "./retention";

export type Tasks = {
  [Name in keyof Jobs]: (ctx: Platform, payload: Jobs[Name]) => Promise<unknown>;
};

export const TASKS: Tasks = {
  // A source's own failure has raised its alert, and the next sync is already scheduled.
  async sync(ctx, request) {
    try {
      await syncInBackground(asSystem(ctx), request);
      if (request.trigger === "config_file") await warnOfUnmatched(ctx, request.source);
    } catch (error) {
      if (!isFailure(error)) throw error;
    }
  },
  probe: probeSource,
  revokeGrants,
  index: (ctx) => Promise.all([makeSearchable(ctx), updateIndex(ctx)]),
  updateIndex,
  reconcileIndex,
  webhook: deliverWebhook,
  eval: (ctx, { id }) => runEval(ctx, id, compareListing),
  draft: takeTurn,
  embedDrafts,
  reconcile,
  tendInbox,
  countActivity: (ctx) => countActivity(ctx).then(() => countCalls(ctx)),
  retention: (ctx) => applyRetention(ctx),
  pruneEmbeddings,
};

export const CRONTAB = [
  "* * * * * reconcile ?max=1&jobKey=reconcile",
  "* * * * * revokeGrants ?max=1&jobKey=revokeGrants",
  "* * * * * updateIndex ?max=1&jobKey=updateIndex",
  "*/5 * * * * reconcileIndex ?max=1&jobKey=reconcileIndex",
  "* * * * * countActivity ?max=1&jobKey=countActivity",
  "* * * * * tendInbox ?max=1&jobKey=tendInbox",
  // `fill` makes up for a turn that came while no node was running.
  "17 * * * * retention ?max=1&jobKey=retention&fill=1h",
  "43 3 * * * pruneEmbeddings ?max=1&jobKey=pruneEmbeddings&fill=1d",
];
