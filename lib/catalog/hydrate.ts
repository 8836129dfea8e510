import { parseJson } from "@/lib/platform/json";
import { lookUp } from "@/lib/platform/look-up";
import type { Platform } from "@/lib/platform/platform";
import type { AgentTool } from "./agent-tool";
import type { ToolDefinition } from "./definition";
import { digestOf } from "./digest";
import type { VersionRecord } from "./mirror";
import { catalogState } from "./state";

export interface HydratedVersion {
  version: VersionRecord;
  definition: ToolDefinition;
}

export interface Hydration {
  /** In the order asked for. */
  verified: HydratedVersion[];
  /** Versions whose stored definition does not have their digest. They must not be used. */
  mismatched: VersionRecord[];
}

export function parseDefinition(text: string): ToolDefinition {
  return parseJson(text) as ToolDefinition;
}

/** Stored definitions as they are, unverified and uncached: for building an index. */
export async function readDefinitions(
  ctx: Platform,
  versions: VersionRecord[],
): Promise<{ version: VersionRecord; text: string }[]> {
  if (versions.length === 0) return [];
  const { rows } = await ctx.pool.query<{ at: number; text: string }>({
    name: "definitions",
    text: `SELECT asked.at::int, definition AS text
           FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS asked (id, wanted, at),
             ${lookUp("tool_versions", "tool_id = id AND number = wanted")}`,
    values: [versions.map((one) => one.tool.id), versions.map((one) => one.number)],
  });
  return rows.flatMap(({ at, text }) => {
    const version = versions[at - 1];
    return version ? [{ version, text }] : [];
  });
}

/** The exact definitions of these versions, each checked against its digest. */
export async function hydrate(ctx: Platform, versions: VersionRecord[]): Promise<Hydration> {
  const cache = catalogState(ctx).definitions;
  const found = new Map(versions.map((version) => [version, cache.get(version.digest)]));
  const missing = versions.filter((version) => !found.get(version));
  for (const { version, text } of await readDefinitions(ctx, missing)) {
    const definition = parseDefinition(text);
    if (digestOf(version.tool.id, definition) !== version.digest) continue;
    cache.set(version.digest, definition, { size: text.length });
    found.set(version, definition);
  }
  const hydration: Hydration = { verified: [], mismatched: [] };
  for (const [version, definition] of found) {
    if (definition) hydration.verified.push({ version, definition });
    else hydration.mismatched.push(version);
  }
  return hydration;
}

export function agentToolOf({ version, definition }: HydratedVersion): AgentTool {
  return {
    id: version.tool.id,
    name: version.tool.name,
    version: version.number,
    digest: version.digest,
    description: definition.description,
    inputSchema: definition.inputSchema,
    sideEffect: definition.sideEffect === "unknown" ? "write" : definition.sideEffect,
  };
}
