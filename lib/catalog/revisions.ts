import type { CatalogChange } from "@/lib/platform/change";
import { canonicalJson, type JsonObject, sha256 } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import {
  activeVersionOf,
  heldVersion,
  type Mirror,
  type ToolRecord,
  type VersionRecord,
} from "./mirror";
import { recallVersions } from "./old-versions";

/** What decided a tool's eligibility at some revision. */
export interface ToolState {
  tool: ToolRecord;
  /** The version that was active. */
  version: VersionRecord | undefined;
  enabled: boolean;
  sourceRuleId: string | null;
  ruleId: string | null;
}

export function stateNow(tool: ToolRecord): ToolState {
  const { enabled, ruleId, source } = tool;
  return { tool, version: activeVersionOf(tool), enabled, sourceRuleId: source.ruleId, ruleId };
}

type Revised = { id: string; active: number | null; enabled: boolean; ruleId: string | null };

/** The state of each tool that existed at `revision`, which is no newer than the mirror. */
export async function statesAt(
  ctx: Platform,
  mirror: Mirror,
  revision: number,
): Promise<ToolState[]> {
  if (revision === mirror.revision) return Array.from(mirror.tools.values(), stateNow);
  // Most tools are as they were, so only the others are read.
  const then: (Omit<Revised, "id"> & { tool: ToolRecord })[] = [];
  const changed: string[] = [];
  for (const tool of mirror.tools.values()) {
    const { id, epoch, activeVersion: active, enabled, ruleId } = tool;
    if (epoch > revision) changed.push(id);
    else then.push({ tool, active, enabled, ruleId });
  }
  const sources = await ctx.pool.query<{ name: string; ruleId: string | null }>(
    `SELECT DISTINCT ON (source_name) source_name AS name, rule_id AS "ruleId"
     FROM source_revisions WHERE revision <= $1 ORDER BY source_name DESC, revision DESC`,
    [revision],
  );
  const sourceRules = new Map(sources.rows.map((row) => [row.name, row.ruleId]));
  const tools = await ctx.pool.query<Revised>(
    `SELECT DISTINCT ON (tool_id) tool_id AS id, active_version AS active, enabled, rule_id AS "ruleId"
     FROM tool_revisions WHERE tool_id = ANY($2) AND revision <= $1
     ORDER BY tool_id DESC, revision DESC`,
    [revision, changed],
  );
  for (const { id, ...state } of tools.rows) {
    const tool = mirror.tools.get(id);
    if (tool) then.push({ tool, ...state });
  }
  const active = then.flatMap(({ tool, active: number }) => (number ? [{ tool, number }] : []));
  await recallVersions(ctx, mirror, active);
  return then.map(({ tool, active: number, enabled, ruleId }) => ({
    tool,
    version: number ? heldVersion(tool, number) : undefined,
    enabled,
    sourceRuleId: sourceRules.get(tool.source.name) ?? null,
    ruleId,
  }));
}

/** Call after changing these tools' versions, `enabled` or rule: nodes and snapshots read this. */
export async function reviseTools(tx: CatalogChange, toolIds: string[]): Promise<void> {
  if (toolIds.length === 0) return;
  await tx.db.$executeRaw`
    WITH revised AS (
      UPDATE tools SET epoch = ${tx.changeEpoch}, active_version =
        (SELECT number FROM tool_versions WHERE tool_id = tools.id AND status::text = 'active')
      WHERE id = ANY(${toolIds}) RETURNING id, epoch, active_version, enabled, rule_id)
    INSERT INTO tool_revisions (tool_id, revision, active_version, enabled, rule_id)
    SELECT * FROM revised
    ON CONFLICT (tool_id, revision) DO UPDATE SET active_version = excluded.active_version,
      enabled = excluded.enabled, rule_id = excluded.rule_id`;
}

export async function reviseSourceRule(
  tx: CatalogChange,
  sourceName: string,
  ruleId: string | null,
): Promise<void> {
  const key = { sourceName, revision: tx.changeEpoch };
  const updated = await tx.db.$executeRaw`
    UPDATE sources SET rule_id = ${ruleId} WHERE name = ${sourceName} AND rule_id IS DISTINCT FROM ${ruleId}`;
  if (updated === 0) return;
  await tx.db.sourceRevision.upsert({
    where: { sourceName_revision: key },
    create: { ...key, ruleId },
    update: { ruleId },
  });
}

/** Stores a rule under the digest of its definition, so equal rules are evaluated once. */
export async function storeRule(
  tx: CatalogChange,
  definition: JsonObject | null | undefined,
): Promise<string | null> {
  if (!definition) return null;
  const id = `rule_${sha256(canonicalJson(definition)).slice(0, 32)}`;
  await tx.db.rule.createMany({ data: [{ id, definition }], skipDuplicates: true });
  return id;
}

export async function loadRule(ctx: Platform, id: string | null): Promise<JsonObject | null> {
  if (!id) return null;
  return (await ctx.db.rule.findUniqueOrThrow({ where: { id } })).definition as JsonObject;
}

/** The definitions of a state's rules, which the mirror drops once they are out of use. */
export async function rulesOf(ctx: Platform, state: ToolState): Promise<Mirror["rules"]> {
  const ids = [state.sourceRuleId, state.ruleId].filter((id) => id !== null);
  const rows = await ctx.db.rule.findMany({ where: { id: { in: ids } } });
  return new Map(rows.map(({ id, definition }) => [id, definition as JsonObject]));
}
