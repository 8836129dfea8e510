import type { Agent } from "@/lib/access/agent";
import type { Policy } from "@/lib/access/policy";
import type { AccessRule } from "@/lib/access/rule";
import type { Grant } from "@/lib/identity/grant";
import { listGroups } from "@/lib/identity/groups";
import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import type { SourceConfig } from "@/lib/sources/config";
import { loadSourceConfig } from "@/lib/sources/stored-config";
import { statedSettings, type ToolEntry } from "./manifest";

export interface StoredSource {
  config: SourceConfig;
  access: AccessRule | null;
  fromFile: boolean;
  /** Whether the catalog holds its listing, as far as the last sync tells. */
  synced: boolean;
}

/** What the server holds of all that a manifest can declare. */
export interface Stored {
  sources: Map<string, StoredSource>;
  /** Only the settings that are not at their default, and only the tools that have one. */
  tools: Map<string, ToolEntry>;
  agents: Map<string, Agent>;
  policies: Map<string, Policy>;
  groups: Map<string, Grant>;
  /** The tools, agents, policies and groups that the server's own file states. */
  inServerFile: Record<"tools" | "agents" | "policies" | "groups", Set<string>>;
}

type RuleOf = (id: string | null) => AccessRule | null;

async function readSources(ctx: Platform, ruleOf: RuleOf): Promise<Stored["sources"]> {
  const rows = await ctx.db.source.findMany({
    where: { deletedAt: null },
    orderBy: { name: "asc" },
    select: {
      name: true,
      ruleId: true,
      fromFile: true,
      listedAt: true,
      syncs: { orderBy: { startedAt: "desc" }, take: 1, select: { status: true } },
    },
  });
  const sources: Stored["sources"] = new Map();
  for (const { name, ruleId, fromFile, listedAt, syncs } of rows) {
    const synced = listedAt !== null && !["failed", "held"].includes(syncs[0]?.status ?? "");
    const config = await loadSourceConfig(ctx, name);
    sources.set(name, { config, access: ruleOf(ruleId), fromFile, synced });
  }
  return sources;
}

async function readTools(ctx: Platform, ruleOf: RuleOf): Promise<Stored["tools"]> {
  const set = { not: null };
  const rows = await ctx.db.tool.findMany({
    where: {
      OR: [
        { card: { not: Prisma.DbNull } },
        { overlay: { not: Prisma.DbNull } },
        { enabled: false },
        ...[{ ruleId: set }, { approval: set }, { allowIf: set }, { sideEffect: set }],
      ],
    },
    orderBy: { id: "asc" },
  });
  return new Map(
    rows.map(({ id, card, ruleId, enabled, approval, allowIf, sideEffect, overlay }) => {
      const settings = { enabled, approval: approval === "true" || approval, allowIf, sideEffect };
      const entry = { access: ruleOf(ruleId), ...settings, overlay, card };
      return [id, statedSettings(entry as ToolEntry)];
    }),
  );
}

export async function readStored(ctx: Platform): Promise<Stored> {
  const rules = new Map((await ctx.db.rule.findMany()).map((row) => [row.id, row.definition]));
  const ruleOf: RuleOf = (id) => (id === null ? null : (rules.get(id) as AccessRule));
  const agents = await ctx.db.agent.findMany({ orderBy: { name: "asc" } });
  const policies = await ctx.db.policy.findMany({ orderBy: { name: "asc" } });
  const entries = await ctx.db.fileEntry.findMany({ select: { section: true, name: true } });
  const namesIn = (section: string): Set<string> =>
    new Set(entries.filter((entry) => entry.section === section).map(({ name }) => name));
  return {
    sources: await readSources(ctx, ruleOf),
    tools: await readTools(ctx, ruleOf),
    agents: new Map(agents.map(({ name, definition }) => [name, definition as Agent])),
    policies: new Map(policies.map(({ name, definition }) => [name, definition as Policy])),
    groups: new Map((await listGroups(ctx)).map(({ name, ...grant }) => [name, grant])),
    inServerFile: {
      tools: namesIn("tools"),
      agents: namesIn("agents"),
      policies: namesIn("policies"),
      groups: namesIn("groups"),
    },
  };
}

/** The ids of the tools that each source listed when it was last synced. */
export async function readListed(ctx: Platform, sources: string[]): Promise<Map<string, string[]>> {
  const rows = await ctx.db.tool.findMany({
    where: { sourceName: { in: sources }, listedDigest: { not: null } },
    select: { id: true, sourceName: true },
    orderBy: { id: "asc" },
  });
  const listed = new Map<string, string[]>(sources.map((name) => [name, []]));
  for (const { id, sourceName } of rows) listed.get(sourceName)?.push(id);
  return listed;
}
