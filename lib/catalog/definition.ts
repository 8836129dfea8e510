import type { Json, JsonObject } from "@/lib/platform/json";
import type { Overlay } from "./overlay";

export const SIDE_EFFECTS = ["read", "write", "destructive", "unknown"] as const;
export type SideEffect = (typeof SIDE_EFFECTS)[number];

/** How a binding's `accept` ends when it is only a preference. */
export const OR_ANY_TYPE = ", */*;q=0.8";

/** Where a call goes. It is digested and shown to operators, so it never holds a credential. */
export type Binding = {
  type: "mcp" | "openapi" | "functions";
  /** Origin and path, without user info or query; for a process, its command or folder. */
  url: string;
  /** The MCP tool's name, or `METHOD /path/{template}`. */
  operation: string;
  /** For each top-level argument, how it is put on the wire. */
  arguments?: Record<string, Json>;
  /** The media types to ask for, where the API must be told one. */
  accept?: string;
};

/** What an overlay can change. */
type Described = {
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
};

/** The digested content of a version. Its description and schemas are those that the model sees. */
export type ToolDefinition = Described & {
  sideEffect: SideEffect;
  binding: Binding;
  overlay?: Overlay;
  /** Under an overlay, the source's own. */
  listed?: Described;
};

/** The definition as its source lists it, which is what a call is checked against and sent by. */
export function withoutOverlay(definition: ToolDefinition): ToolDefinition {
  const { listed, sideEffect, binding } = definition;
  return listed ? { ...listed, sideEffect, binding } : definition;
}

/** A tool as its source lists it. */
export type ListedTool = ToolDefinition & {
  /** The name at the source, unique there. */
  name: string;
};
