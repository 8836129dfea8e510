import type { Prisma } from "@/lib/platform/generated/client";
import { stringifyJson } from "@/lib/platform/json";
import { estimateTokens } from "./agent-tool";
import type { ToolDefinition } from "./definition";
import { modelName } from "./tool-name";

export interface NewVersion {
  toolId: string;
  number: number;
  digest: string;
  definition: ToolDefinition;
  status: "active" | "pending";
  reason: string | null;
}

export function versionRow({
  definition,
  ...version
}: NewVersion): Prisma.ToolVersionCreateManyInput {
  const { description, inputSchema, sideEffect } = definition;
  return {
    ...version,
    definition: stringifyJson(definition),
    sideEffect,
    tokens: estimateTokens({ name: modelName(version.toolId), description, inputSchema }),
    wasActive: version.status === "active",
  };
}
