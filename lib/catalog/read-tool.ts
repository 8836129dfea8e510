import { etagOf, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Tool, ToolVersion } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { openAlert } from "./alerts";
import type { Card, ModelCard } from "./card";
import type { SideEffect, ToolDefinition } from "./definition";
import { parseDefinition } from "./hydrate";
import { loadRule } from "./revisions";
import { modelName } from "./tool-name";
import { settingsOf, type UpdatedTool } from "./update-tool";

export interface ToolDetail extends UpdatedTool {
  name: string;
  source: string;
  sourceAccess: JsonObject | null;
  listed: boolean;
  listedSideEffect: SideEffect;
  catchAll: boolean;
  activeVersion: number | null;
  pendingVersion: number | null;
  latestVersion: number;
  overlayMisfit: string | null;
  modelCard: ModelCard | null;
}

export type VersionView = Omit<ToolVersion, "definition" | "number"> & { version: number };

export interface CardRevisionView {
  revision: number;
  card: Card | null;
  /** The card that it replaced. */
  previous: Card | null;
  author: string;
  at: Date;
}

export async function toolRow(ctx: Platform, id: string): Promise<Tool> {
  const tool = await ctx.db.tool.findUnique({ where: { id } });
  if (tool) return tool;
  throw new Failure("not_found", `There is no tool ${id}.`);
}

/** Histories run newest first, so a cursor is the number to stay below. */
export function below(cursor: string | undefined): { lt?: number } {
  const number = decodeCursor(cursor) ?? "";
  return /^\d{1,9}$/.test(number) ? { lt: Number(number) } : {};
}

export async function readTool(ctx: Platform, id: string): Promise<Tagged<ToolDetail>> {
  const tool = await toolRow(ctx, id);
  const [source, latestVersion, pending, misfit] = await Promise.all([
    ctx.db.source.findUniqueOrThrow({ where: { name: tool.sourceName }, select: { ruleId: true } }),
    ctx.db.toolVersion.count({ where: { toolId: id } }),
    ctx.db.toolVersion.aggregate({
      where: { toolId: id, status: "pending" },
      _max: { number: true },
    }),
    openAlert(ctx, "overlay_misfit", id),
  ]);
  const settings = settingsOf(tool, await loadRule(ctx, tool.ruleId));
  return {
    id,
    name: modelName(id),
    source: tool.sourceName,
    ...settings,
    etag: etagOf(settings),
    cardRevision: tool.cardRevision,
    sourceAccess: await loadRule(ctx, source.ruleId),
    listed: tool.listedDigest !== null,
    listedSideEffect: tool.listedSideEffect,
    catchAll: tool.catchAll,
    activeVersion: tool.activeVersion,
    pendingVersion: pending._max.number,
    latestVersion,
    overlayMisfit: misfit,
    modelCard: tool.modelCard as ModelCard | null,
  };
}

export function versionTag(
  state: Pick<VersionView, "status" | "reason" | "replacement" | "sunsetAt">,
): string {
  return etagOf([state.status, state.reason, state.replacement, state.sunsetAt?.getTime() ?? null]);
}

export async function readVersion(
  ctx: Platform,
  { id, version }: { id: string; version: number },
): Promise<Tagged<VersionView & { definition: ToolDefinition }>> {
  const row = await ctx.db.toolVersion.findUnique({
    where: { toolId_number: { toolId: id, number: version } },
    omit: { number: true },
  });
  if (!row) throw new Failure("not_found", `There is no version ${version} of ${id}.`);
  return { ...row, version, definition: parseDefinition(row.definition), etag: versionTag(row) };
}

export async function listCardRevisions(
  ctx: Platform,
  toolId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<CardRevisionView>> {
  const tool = await toolRow(ctx, toolId);
  const rows = await ctx.db.cardRevision.findMany({
    where: { toolId, revision: below(cursor) },
    orderBy: { revision: "desc" },
    take: limit + 1,
  });
  const items = rows.map(({ revision, card, author, at }, index) => ({
    revision,
    card: card as Card | null,
    previous: (rows[index + 1]?.card ?? null) as Card | null,
    author,
    at,
  }));
  return pageOf(items, limit, tool.cardRevision, ({ revision }) => String(revision));
}
