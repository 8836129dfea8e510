import { type ActorContext, audit } from "@/lib/platform/change";
import { draftingEndpoint } from "@/lib/platform/chat-model";
import type { Config } from "@/lib/platform/config";
import { Failure } from "@/lib/platform/errors";
import type { DraftJob } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { enqueue } from "@/lib/platform/jobs";
import { canonicalJson } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { inSlices } from "@/lib/platform/slices";
import type { DraftKind, Estimate, Job, JobRequest, Prices, Task, Usage } from "./drafting";
import { changeDrafts } from "./keep-lines";
import { expectedTokens, messagesFor } from "./prompt";
import { siblingFinder } from "./siblings";
import { type Briefed, datasetOf, toolsOf, workOf } from "./work";

type Context = RequestContext & ActorContext;
export type Spent = Omit<Usage, "cost">;

export interface Plan {
  task: Task;
  prices: Prices | null;
  estimate: Usage;
}

const FAILURES_SHOWN = 100;
/** How soon to look whether the node that has a job is still alive. */
const WATCH_MS = 1000;

export const NO_MODEL =
  "No model is set. Give the server TOOLCRIB_DRAFT_MODEL and TOOLCRIB_DRAFT_MODEL_URL, or export a file for an assistant to fill in.";

export function pricesOf(config: Config): Prices | null {
  const { TOOLCRIB_DRAFT_PRICE_INPUT: input, TOOLCRIB_DRAFT_PRICE_OUTPUT: output } = config;
  return input === undefined || output === undefined ? null : { input, output };
}

function priced({ requests, inputTokens, outputTokens }: Spent, prices: Prices | null): Usage {
  const cost = prices && (inputTokens * prices.input + outputTokens * prices.output) / 1e6;
  return { requests, inputTokens, outputTokens, cost: cost && Number(cost.toPrecision(6)) };
}

async function planOf(
  ctx: RequestContext,
  source: string,
  request: JobRequest,
): Promise<Plan & { work: Briefed[] }> {
  const { task, prices = pricesOf(ctx.config) } = request;
  const work = await workOf(ctx, source, task);
  const siblingsOf = siblingFinder(await toolsOf(ctx, source));
  const spent = { requests: work.length, inputTokens: 0, outputTokens: 0 };
  await inSlices(work, ({ tool, brief }) => {
    const messages = messagesFor(task.kind, brief, { otherTools: siblingsOf(tool) });
    const { input, output } = expectedTokens(task.kind, messages);
    spent.inputTokens += input;
    spent.outputTokens += output;
  });
  return { task, prices, estimate: priced(spent, prices), work };
}

export async function estimateJob(
  ctx: RequestContext,
  source: string,
  request: JobRequest,
): Promise<Estimate> {
  const { task, estimate, work } = await planOf(ctx, source, request);
  const model = draftingEndpoint(ctx.config)?.model ?? null;
  return { ...estimate, tools: work.length, model, dataset: datasetOf(source, task) };
}

export function planIn(ctx: Platform, job: DraftJob): Plan {
  return ctx.keyring.data.unseal<Plan>(job.sealedPlan);
}

export async function viewJob(ctx: Platform, job: DraftJob): Promise<Job> {
  const { id, kind, status, reason, model, startedBy, dueAt } = job;
  const { task, prices, estimate } = planIn(ctx, job);
  // In one statement, so that the three add up while the job moves on.
  const [{ drafted, left, failed } = { drafted: job.drafted, left: 0, failed: 0 }] = await ctx.db
    .$queryRaw<Pick<Job, "drafted" | "left" | "failed">[]>`
    SELECT drafted, (count(tool_id) - count(failure))::int AS left, count(failure)::int AS failed
    FROM draft_jobs LEFT JOIN draft_items ON job_id = id WHERE id = ${id} GROUP BY id`;
  const failures = await ctx.db.draftItem.findMany({
    where: { jobId: id, failure: { not: null } },
    orderBy: { toolId: "asc" },
    take: FAILURES_SHOWN,
  });
  return {
    ...{ id, kind, status, reason, model, startedBy, drafted, left, failed, estimate },
    retryAt: status === "running" && reason ? dueAt.toISOString() : null,
    dataset: datasetOf(job.sourceName, task),
    total: drafted + left + failed,
    failures: failures.map(({ toolId, failure }) => ({ toolId, reason: failure ?? "" })),
    usage: priced(job, prices),
    startedAt: job.startedAt.toISOString(),
    updatedAt: job.updatedAt.toISOString(),
  };
}

/** Sees that a turn comes when the next job is due. Nothing but `draft_jobs` need survive a crash. */
export async function scheduleTurn(ctx: Platform): Promise<void> {
  const jobs = await ctx.db.draftJob.findMany({
    where: { status: "running" },
    select: { dueAt: true, nodeLock: true },
  });
  if (jobs.length === 0) return;
  const waits = jobs.map(({ dueAt, nodeLock }) =>
    nodeLock === null ? dueAt.getTime() - Date.now() : WATCH_MS,
  );
  await enqueue(ctx, "draft", {}, { key: "draft", delayMs: Math.max(Math.min(...waits), 0) });
}

function modelOf(config: Config): string {
  const endpoint = draftingEndpoint(config);
  if (!endpoint) throw new Failure("conflict", NO_MODEL);
  return endpoint.model;
}

/** Asking for what is already under way gives that job. */
export async function startJob(
  ctx: Context,
  sourceName: string,
  request: JobRequest,
): Promise<Job> {
  const { work, ...plan } = await planOf(ctx, sourceName, request);
  const model = modelOf(ctx.config);
  const { kind } = plan.task;
  const job = await changeDrafts(ctx, sourceName, async (tx) => {
    const last = await tx.db.draftJob.findFirst({ where: { sourceName, kind } });
    if (last?.status === "running") {
      if (canonicalJson(planIn(tx, last).task) === canonicalJson(plan.task)) return last;
      const message = `Another drafting job of ${sourceName} is running. Wait for it, or cancel it.`;
      throw new Failure("conflict", message);
    }
    await tx.db.draftJob.deleteMany({ where: { sourceName, kind } });
    const started = await tx.db.draftJob.create({
      data: {
        ...{ id: newId("job"), sourceName, kind, model, startedBy: tx.actor },
        status: work.length > 0 ? "running" : "done",
        sealedPlan: tx.keyring.data.seal(plan),
        items: { createMany: { data: work.map(({ tool }) => ({ toolId: tool.id })) } },
      },
    });
    const after = { kind, model, tools: work.length };
    await audit(tx, { action: "drafting.start", subject: sourceName, after });
    await scheduleTurn(tx);
    return started;
  });
  return viewJob(ctx, job);
}

async function lastJob(ctx: Platform, sourceName: string, kind: DraftKind): Promise<DraftJob> {
  const job = await ctx.db.draftJob.findFirst({ where: { sourceName, kind } });
  if (job) return job;
  throw new Failure(
    "not_found",
    `No job has drafted ${kind === "cards" ? "cards" : "a dataset"} for ${sourceName}.`,
  );
}

export function cancelJob(ctx: Context, source: string, kind: DraftKind): Promise<Job> {
  return changeDrafts(ctx, source, async (tx) => {
    const job = await lastJob(tx, source, kind);
    if (job.status !== "running") return viewJob(tx, job);
    await audit(tx, { action: "drafting.cancel", subject: source, after: { kind } });
    const data = { status: "cancelled", reason: null } as const;
    return viewJob(tx, await tx.db.draftJob.update({ where: { id: job.id }, data }));
  });
}

/** The tools that failed get another try, after the rest. */
export function resumeJob(ctx: Context, source: string, kind: DraftKind): Promise<Job> {
  return changeDrafts(ctx, source, async (tx) => {
    const job = await lastJob(tx, source, kind);
    if (job.status === "running") return viewJob(tx, job);
    const model = modelOf(tx.config);
    const open = await tx.db.draftItem.updateMany({
      where: { jobId: job.id },
      data: { failure: null },
    });
    const status = open.count > 0 ? "running" : "done";
    const resumed = await tx.db.draftJob.update({
      where: { id: job.id },
      data: { status, model, reason: null, setbacks: 0, misses: 0, dueAt: new Date() },
    });
    await audit(tx, { action: "drafting.resume", subject: source, after: { kind, model } });
    await scheduleTurn(tx);
    return viewJob(tx, resumed);
  });
}
