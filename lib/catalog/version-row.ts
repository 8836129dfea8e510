import type { CatalogChange } from "@/lib/platform/change";
import { stringifyJson } from "@/lib/platform/json";
import { estimateTokens } from "./agent-tool";
import type { SideEffect, ToolDefinition } from "./definition";
import { modelName } from "./tool-name";

export interface NewVersion {
  toolId: string;
  number: number;
  digest: string;
  definition: ToolDefinition;
  status: "active" | "pending" | "revoked";
  reason: string | null;
}

export interface VersionInsert extends Omit<NewVersion, "definition"> {
  definition: string;
  sideEffect: SideEffect;
  tokens: number;
  wasActive: boolean;
}

/** What a definition costs in a model's context. */
export function tokensOf(toolId: string, { description, inputSchema }: ToolDefinition): number {
  return estimateTokens({ name: modelName(toolId), description, inputSchema });
}

export function versionRow({ definition, ...version }: NewVersion): VersionInsert {
  return {
    ...version,
    definition: stringifyJson(definition),
    sideEffect: definition.sideEffect,
    tokens: tokensOf(version.toolId, definition),
    wasActive: version.status === "active",
  };
}

/** Leaves out a version whose number is taken. Returns the numbers that were inserted, by tool. */
export async function insertVersions(
  tx: CatalogChange,
  versions: VersionInsert[],
): Promise<Map<string, number>> {
  // Prisma's own createMany holds the event loop several times as long.
  const rows = await tx.db.$queryRaw<{ id: string; number: number }[]>`
    INSERT INTO tool_versions (tool_id, number, digest, definition, side_effect, tokens, status, reason, was_active)
    SELECT * FROM json_to_recordset(${JSON.stringify(versions)}::json) AS v ("toolId" text, number int,
      digest text, definition text, "sideEffect" "SideEffect", tokens int, status "VersionStatus",
      reason text, "wasActive" boolean)
    ON CONFLICT DO NOTHING RETURNING tool_id AS id, number`;
  return new Map(rows.map(({ id, number }) => [id, number]));
}
