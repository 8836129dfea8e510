import type { z } from "zod";
import type { Agent } from "@/lib/access/agent";
import type { Policy } from "@/lib/access/policy";
import type { AccessRule } from "@/lib/access/rule";
import type { toolPatchSchema } from "@/lib/api/contracts/tools";
import type { Grant } from "@/lib/identity/grant";
import type { SourceConfig } from "@/lib/sources/config";

export type ToolEntry = z.output<typeof toolPatchSchema>;

export interface SourceEntry {
  /** Left out, the stored configuration stays, secrets included. */
  config?: SourceConfig;
  access?: AccessRule | null;
  /** Without `access` it starts open to everyone, as an agent file's servers do. */
  openIfNew?: boolean;
}

/** What config files declare, whichever form they are written in. */
export interface Manifest {
  sources: Record<string, SourceEntry>;
  tools: Record<string, ToolEntry>;
  agents: Record<string, Agent>;
  /** Like `policies`, it is there only if a file has the section. */
  groups?: Record<string, Grant>;
  /** Unset if no file has the section. Then nothing is said of policies, and a prune spares them. */
  policies?: Record<string, Policy>;
}

export type { Path, Problem } from "@/lib/platform/reading/check";

/** A tool's entry that puts every setting back to its default. */
export const CLEARED_TOOL: Required<ToolEntry> = {
  card: null,
  access: null,
  enabled: null,
  approval: null,
  allowIf: null,
  sideEffect: null,
  overlay: null,
};

/** The settings that are not at their default. */
export function statedSettings(entry: ToolEntry): ToolEntry {
  const stated = Object.entries(entry).filter(
    ([field, value]) => value != null && value !== (field === "enabled"),
  );
  return Object.fromEntries(stated);
}
