import { isWritten } from "@/lib/catalog/card";
import { parseDefinition, readDefinitions } from "@/lib/catalog/hydrate";
import { activeVersionOf, currentMirror, type ToolRecord } from "@/lib/catalog/mirror";
import { findDataset } from "@/lib/datasets/datasets";
import type { EvalCase } from "@/lib/gate/case";
import { Failure, invalidField } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/json";
import { byId } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { previewSnapshot } from "@/lib/runs/preview-snapshot";
import { type Brief, briefOf } from "./brief";
import type { DatasetTask, Task } from "./drafting";
import { draftingState } from "./state";

export interface Briefed {
  tool: ToolRecord;
  brief: Brief;
}

const BATCH = 200;

/** All that the source has ever had, by id. */
export async function toolsOf(ctx: RequestContext, source: string): Promise<ToolRecord[]> {
  const mirror = await currentMirror(ctx);
  if (mirror.sources.get(source)?.deleted !== false) {
    throw new Failure("not_found", `There is no source named ${source}.`);
  }
  return [...mirror.tools.values()].filter((tool) => tool.source.name === source).sort(byId);
}

/** Those of these tools that have an active version, in the same order. */
export async function withBriefs(ctx: Platform, tools: ToolRecord[]): Promise<Briefed[]> {
  const cache = draftingState(ctx).briefs;
  const versions = tools.flatMap((tool) => activeVersionOf(tool) ?? []);
  const briefs = new Map(versions.map((version) => [version, cache.get(version.digest)]));
  const unread = versions.filter((version) => !briefs.get(version));
  for (const batch of inBatches(unread, BATCH)) {
    await inSlices(await readDefinitions(ctx, batch), ({ version, text }) => {
      const brief = briefOf(version.tool.id, parseDefinition(text));
      cache.set(version.digest, brief);
      briefs.set(version, brief);
    });
  }
  return [...briefs].flatMap(([{ tool }, brief]) => (brief ? [{ tool, brief }] : []));
}

/** Phrases that are in search are kept up to date, even if the owner has since written a card. */
export function takesDrafts({ ownCard, modelCard }: ToolRecord): boolean {
  return !isWritten(ownCard) || modelCard !== null;
}

/** Of these, the tools that have no draft of their present text. */
export async function undrafted(ctx: Platform, briefed: Briefed[]): Promise<Briefed[]> {
  const drafts = await ctx.db.$queryRaw<{ id: string; basis: string }[]>`
    SELECT tool_id AS id, basis FROM card_drafts
    WHERE tool_id = ANY(${briefed.map(({ tool }) => tool.id)})`;
  const bases = new Map(drafts.map(({ id, basis }) => [id, basis]));
  return briefed.filter(({ tool, brief }) => bases.get(tool.id) !== brief.basis);
}

/** Only a task for a dataset has one. */
export function datasetOf(source: string, task: DatasetTask): string;
export function datasetOf(source: string, task: Task): string | undefined;
export function datasetOf(source: string, task: Task): string | undefined {
  return task.kind === "dataset" ? (task.dataset ?? `${source.slice(0, 56)}-starter`) : undefined;
}

/** The cases that the dataset has. One that is all an owner's own work gets no drafts. */
export async function starterCases(ctx: Platform, name: string): Promise<EvalCase[]> {
  const cases = (await findDataset(ctx, name))?.cases ?? [];
  if (cases.length === 0 || cases.some(({ labelledBy }) => labelledBy)) return cases;
  const message = `The dataset ${name} holds your own cases, so no drafts go into it. Name another.`;
  throw new Failure("conflict", message);
}

/** The source's tools that the task's principal could find by searching. */
export async function findableBy(
  ctx: RequestContext,
  source: string,
  task: DatasetTask,
): Promise<ToolRecord[]> {
  const tools = await toolsOf(ctx, source);
  const verdicts = (await previewSnapshot(ctx, task)).tools;
  const findable = verdicts.filter((one) => one.eligible && !one.direct && !one.fallbackOnly);
  const ids = new Set(findable.map(({ id }) => id));
  const found = tools.filter(({ id }) => ids.has(id));
  if (found.length > 0) return found;
  const problem = `can find no tool of ${source}, so no case could pass. Give one whom its access rule admits.`;
  throw invalidField("task.principal", problem);
}

/** A sample spread over the whole source, which stays the same as tools come and go. */
async function casesWanted(
  ctx: RequestContext,
  source: string,
  task: DatasetTask,
): Promise<ToolRecord[]> {
  const findable = await findableBy(ctx, source, task);
  const cases = await starterCases(ctx, datasetOf(source, task));
  const covered = new Set(cases.flatMap(({ acceptable }) => acceptable));
  const open = findable.filter(({ id }) => !covered.has(id));
  const shuffled = open.map((tool) => ({ id: sha256(tool.id), tool })).sort(byId);
  const wanted = Math.max(task.limit - (findable.length - open.length), 0);
  return shuffled
    .slice(0, wanted)
    .map(({ tool }) => tool)
    .sort(byId);
}

/** The tools that a task has yet to draft for, by id. */
export async function workOf(ctx: RequestContext, source: string, task: Task): Promise<Briefed[]> {
  if (task.kind === "dataset") return withBriefs(ctx, await casesWanted(ctx, source, task));
  const tools = await toolsOf(ctx, source);
  const unknown = new Set(task.toolIds);
  const chosen = task.toolIds ? tools.filter(({ id }) => unknown.delete(id)) : tools;
  for (const id of unknown) throw invalidField("task.toolIds", `${source} has no tool ${id}.`);
  const briefed = await withBriefs(ctx, chosen.filter(takesDrafts));
  return (task.again ? briefed : await undrafted(ctx, briefed)).slice(0, task.limit);
}
