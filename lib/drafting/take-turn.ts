import pMap from "p-map";
import { asSystem } from "@/lib/platform/change";
import { draftingEndpoint, type NoAnswer } from "@/lib/platform/chat-model";
import { isFailure, loggable } from "@/lib/platform/errors";
import type { DraftJob } from "@/lib/platform/generated/client";
import { enqueue } from "@/lib/platform/jobs";
import { isAbandoned, ownNodeLock } from "@/lib/platform/node-lock";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { type Drafter, draftTool } from "./draft-tool";
import { NO_MODEL, planIn, scheduleTurn } from "./jobs";
import { changeDrafts } from "./keep-lines";
import { siblingFinder } from "./siblings";
import { draftingState } from "./state";
import { toolsOf } from "./work";

// A job is done in turns, so that several share the endpoint fairly and together take one place in
// the queue. Between turns, and while it waits out a rate limit, it is only its rows.

const TURN_MS = 20_000;
const TOOLS_IN_A_TURN = 500;
const CANCEL_CHECK_MS = 250;
/** How many turns in a row may bring no answer: two minutes of an outage, half an hour of a limit. */
const PATIENCE = { refused: 0, unfit: 0, down: 7, busy: 35 };
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_WAIT_MS = 24 * 3_600_000;
const MOST_MISSES = 20;

type Ending = Partial<Pick<DraftJob, "status" | "reason" | "dueAt" | "setbacks" | "misses">>;

const CLAIM = `
  UPDATE draft_jobs SET node_lock = $1 WHERE id = (
    SELECT id FROM draft_jobs WHERE status = 'running' AND due_at <= $2
      AND (node_lock IS NULL OR node_lock = $1 OR ${isAbandoned("node_lock")})
    ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
  RETURNING id`;

/** Waits as long as the endpoint asks, or twice as long each time, and in the end gives up. */
function afterSetback({ fault, reason, retryAfterMs = 0 }: NoAnswer, before: number): Ending {
  const said = `The model's endpoint ${fault === "busy" ? "is limiting requests" : "gave no answer"}: ${reason}.`;
  if (before >= PATIENCE[fault]) return { status: "stopped", reason: said };
  const waitMs = Math.max(retryAfterMs, Math.min(1000 * 2 ** before, LONGEST_BACKOFF_MS));
  const dueAt = new Date(Date.now() + Math.min(waitMs, LONGEST_WAIT_MS));
  return { reason: said, dueAt, setbacks: before + 1 };
}

async function draftSome(ctx: Platform, job: DraftJob, drafter: Drafter): Promise<Ending> {
  const { TOOLCRIB_DRAFT_MODEL_CONCURRENCY: own, TOOLCRIB_EVAL_MODEL_CONCURRENCY: gates } =
    ctx.config;
  const items = await ctx.db.draftItem.findMany({
    where: { jobId: job.id, failure: null },
    orderBy: [{ tries: "asc" }, { toolId: "asc" }],
    take: TOOLS_IN_A_TURN,
  });
  const deadline = Date.now() + TURN_MS;
  const faults: NoAnswer[] = [];
  let { setbacks, misses } = job;
  let stop: string | undefined;

  async function draft({ toolId }: { toolId: string }): Promise<void> {
    if (stop || faults.length > 0 || Date.now() > deadline || !(await isRunning(ctx, job))) return;
    const outcome = await draftTool(asSystem(ctx), drafter, toolId);
    const where = { jobId: job.id, toolId };
    if (outcome === "drafted") [setbacks, misses] = [0, 0];
    else if (outcome === "dropped") await ctx.db.draftItem.deleteMany({ where });
    else if (!drafter.signal.aborted) {
      if ("fault" in outcome) faults.push(outcome);
      else if (++misses >= MOST_MISSES)
        stop = `${MOST_MISSES} tools in a row have failed. ${outcome.failure}`;
      const failure = "failure" in outcome ? outcome.failure : null;
      await ctx.db.draftItem.updateMany({ where, data: { failure, tries: { increment: 1 } } });
    }
  }

  const errors: unknown[] = [];
  // Requests that are under way are paid for, so they are seen through whatever befalls another.
  await pMap(
    items,
    async (item) => {
      if (errors.length === 0 && !drafter.signal.aborted)
        await draft(item).catch((error) => errors.push(error));
    },
    { concurrency: own ?? gates },
  );
  if (errors.length > 0) throw errors[0];
  if (stop) return { status: "stopped", reason: stop };
  const [worst] = faults.sort(
    (a, b) =>
      Number(b.fault === "refused") - Number(a.fault === "refused") ||
      (b.retryAfterMs ?? 0) - (a.retryAfterMs ?? 0),
  );
  return { setbacks, misses, ...(worst && afterSetback(worst, setbacks)) };
}

async function isRunning(ctx: Platform, { id }: DraftJob): Promise<boolean> {
  return (await ctx.db.draftJob.count({ where: { id, status: "running" } })) > 0;
}

async function work(ctx: Platform, job: DraftJob, stopping: AbortSignal): Promise<Ending> {
  const endpoint = draftingEndpoint(ctx.config);
  if (!endpoint) return { status: "stopped", reason: NO_MODEL };
  const { model } = endpoint;
  await ctx.db.draftJob.updateMany({
    where: { id: job.id, status: "running" },
    data: { model, reason: null },
  });
  const tools = await toolsOf(await beginRequest(ctx), job.sourceName);
  const cancelled = new AbortController();
  const watch = setInterval(() => {
    isRunning(ctx, job).then(
      (is) => is || cancelled.abort(),
      () => undefined,
    );
  }, CANCEL_CHECK_MS).unref();
  try {
    return await draftSome(ctx, job, {
      ...{ jobId: job.id, source: job.sourceName, tools, model },
      task: planIn(ctx, job).task,
      endpoint: { ...endpoint, unwanted: draftingState(ctx).unwanted },
      signal: AbortSignal.any([stopping, cancelled.signal]),
      siblingsOf: siblingFinder(tools),
    });
  } finally {
    clearInterval(watch);
  }
}

function afterError(ctx: Platform, job: DraftJob, error: unknown): Ending {
  if (isFailure(error) && error.code !== "service_unavailable")
    return { status: "stopped", reason: error.message };
  ctx.log.warn({ ...loggable(error), job: job.id }, "a drafting job was interrupted");
  const ending = afterSetback({ fault: "down", reason: "" }, job.setbacks);
  return { ...ending, reason: "Drafting was interrupted; see the server's log." };
}

async function runTurn(ctx: Platform, stopping: AbortSignal): Promise<void> {
  const { rows } = await ctx.pool.query<{ id: string }>(CLAIM, [
    await ownNodeLock(ctx),
    new Date(),
  ]);
  const job = rows[0] && (await ctx.db.draftJob.findUnique({ where: rows[0] }));
  if (!job) return;
  const ending = await work(ctx, job, stopping).catch((error) => afterError(ctx, job, error));
  const { id, sourceName: source } = job;
  await changeDrafts(asSystem(ctx), source, async (tx) => {
    const left = await tx.db.draftItem.count({ where: { jobId: id, failure: null } });
    await tx.db.draftJob.updateMany({
      where: { id, status: "running" },
      data: left > 0 ? { dueAt: new Date(), ...ending } : { status: "done", reason: null },
    });
    await tx.db.draftJob.updateMany({ where: { id }, data: { nodeLock: null } });
    if (job.kind === "cards")
      await enqueue(tx, "embedDrafts", { source }, { key: `embedDrafts:${source}` });
  });
}

export async function takeTurn(ctx: Platform): Promise<void> {
  const state = draftingState(ctx);
  // The turn that is under way schedules the next.
  if (state.turn) return;
  if (!state.stopping) {
    state.stopping = new AbortController();
    ctx.onClose(() => {
      state.stopping?.abort();
      return state.turn;
    });
  }
  const { signal } = state.stopping;
  state.turn = runTurn(ctx, signal);
  await state.turn.finally(() => {
    state.turn = undefined;
  });
  if (!signal.aborted) await scheduleTurn(ctx);
}
