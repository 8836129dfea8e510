import { coalesce } from "@/lib/platform/coalesce";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import {
  type Changes,
  readChanges,
  type SourceRow,
  type ToolRow,
  type VersionRow,
} from "./read-changes";
import { hasSlot, type SlotSet } from "./slot-set";
import { catalogState } from "./state";
import { modelName } from "./tool-name";

export interface ToolRecord extends ToolRow {
  name: string;
  source: SourceRow;
  /** Version `n` is at index `n - 1`. */
  versions: VersionRecord[];
}

export interface VersionRecord extends VersionRow {
  /** Its index in `Mirror.versions`. Meaningful on this node only. */
  slot: number;
  tool: ToolRecord;
}

/**
 * This node's copy of the catalog, less the definitions. Records are updated in place and never
 * removed, all in one tick, so code that does not await sees one epoch throughout.
 */
export interface Mirror {
  epoch: number;
  revision: number;
  /** The last epoch that changed a tool, a card, a source's rule or its health. */
  toolsEpoch: number;
  sources: Map<string, SourceRow>;
  tools: Map<string, ToolRecord>;
  toolsByName: Map<string, ToolRecord>;
  versions: VersionRecord[];
  /** Definitions by id. lib/access gives them meaning. */
  rules: Map<string, JsonObject>;
  /** The rules that some source or tool has now, sorted. */
  ruleIdsInUse: string[];
  agents: Map<string, JsonObject>;
}

function applySources(mirror: Mirror, changes: Changes): void {
  for (const row of changes.sources) {
    const known = mirror.sources.get(row.name);
    if (known?.ruleId !== row.ruleId || known?.down !== row.down) mirror.toolsEpoch = changes.epoch;
    mirror.sources.set(row.name, known ? Object.assign(known, row) : row);
  }
}

function applyTools(mirror: Mirror, changes: Changes): void {
  for (const { sourceName, ...row } of changes.tools) {
    mirror.toolsEpoch = changes.epoch;
    const known = mirror.tools.get(row.id);
    const source = mirror.sources.get(sourceName);
    if (known) Object.assign(known, row);
    else if (source) {
      const tool: ToolRecord = { ...row, name: modelName(row.id), source, versions: [] };
      mirror.tools.set(tool.id, tool);
      mirror.toolsByName.set(tool.name, tool);
    }
  }
  for (const { toolId, ...row } of changes.versions) {
    const tool = mirror.tools.get(toolId);
    const known = tool?.versions[row.number - 1];
    if (known) Object.assign(known, row);
    else if (tool) {
      const version: VersionRecord = { slot: mirror.versions.length, tool, ...row };
      tool.versions[row.number - 1] = version;
      mirror.versions.push(version);
    }
  }
}

function apply(mirror: Mirror, changes: Changes): void {
  applySources(mirror, changes);
  applyTools(mirror, changes);
  for (const rule of changes.rules) mirror.rules.set(rule.id, rule.definition);
  mirror.agents = new Map(changes.agents.map((agent) => [agent.name, agent.definition]));
  if (changes.revision !== mirror.revision) {
    const inUse = new Set<string>();
    for (const owners of [mirror.sources, mirror.tools]) {
      for (const { ruleId } of owners.values()) if (ruleId) inUse.add(ruleId);
    }
    mirror.ruleIdsInUse = [...inUse].sort();
  }
  mirror.revision = changes.revision;
  mirror.epoch = changes.epoch;
}

function openMirror(ctx: Platform): { mirror: Mirror; catchUp: () => Promise<void> } {
  const mirror: Mirror = {
    epoch: -1,
    revision: -1,
    toolsEpoch: -1,
    sources: new Map(),
    tools: new Map(),
    toolsByName: new Map(),
    versions: [],
    rules: new Map(),
    ruleIdsInUse: [],
    agents: new Map(),
  };
  const { pool } = ctx;
  const catchUp = coalesce(async () =>
    apply(mirror, await readChanges(pool, mirror.epoch, [...mirror.rules.keys()])),
  );
  return { mirror, catchUp };
}

/** The mirror, at least as new as the request's epoch. */
export async function currentMirror(ctx: RequestContext): Promise<Mirror> {
  const state = catalogState(ctx);
  state.mirrored ??= openMirror(ctx);
  const { mirror, catchUp } = state.mirrored;
  if (mirror.epoch < ctx.epochs.catalog) await catchUp();
  return mirror;
}

export function versionsIn(mirror: Mirror, set: SlotSet): VersionRecord[] {
  return mirror.versions.filter((version) => hasSlot(set, version.slot));
}

export function activeVersionOf(tool: ToolRecord): VersionRecord | undefined {
  return tool.activeVersion === null ? undefined : tool.versions[tool.activeVersion - 1];
}

/** Revoked, or past its sunset. */
export function hasEnded(version: VersionRecord, now: number): boolean {
  return version.status === "revoked" || (version.sunsetAt !== null && version.sunsetAt <= now);
}
