import { canonicalJson } from "@/lib/platform/json";
import { type ToolDefinition, withoutOverlay } from "./definition";

export const CHANGED_PARTS = [
  "class",
  "address",
  "description",
  "operation",
  "inputSchema",
  "outputSchema",
  "overlay",
] as const;

export interface ChangedPart {
  part: (typeof CHANGED_PARTS)[number];
  before?: string;
  after?: string;
}

/** Everything that a digest covers. What is plain text is quoted in a change. */
function partsOf(definition: ToolDefinition): Record<ChangedPart["part"], string | object> {
  const { sideEffect, description, inputSchema, outputSchema, binding } =
    withoutOverlay(definition);
  const { url: address, ...operation } = binding;
  return {
    class: sideEffect,
    address,
    description,
    operation,
    inputSchema,
    outputSchema: [outputSchema ?? null],
    overlay: [definition.overlay ?? null],
  };
}

/** Without `older`, the tool is new, and its text parts are given. */
export function changedParts(
  older: ToolDefinition | undefined,
  newer: ToolDefinition,
): ChangedPart[] {
  const [was, now] = [older && partsOf(older), partsOf(newer)];
  return CHANGED_PARTS.flatMap((part): ChangedPart[] => {
    const [before, after] = [was?.[part], now[part]];
    if (before !== undefined && canonicalJson(before) === canonicalJson(after)) return [];
    if (typeof after === "string") return [{ part, before: before?.toString(), after }];
    return was ? [{ part }] : [];
  });
}
