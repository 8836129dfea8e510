import { isDeepStrictEqual } from "node:util";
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
import { hasSlot, type SlotSet, type Slots, slotsInUse } from "./slot-set";
import { catalogState } from "./state";
import { modelName } from "./tool-name";

export interface ToolRecord extends ToolRow {
  name: string;
  source: SourceRow;
  /** Those that the mirror holds, by number. The newest is always there. */
  versions: VersionRecord[];
}

export interface VersionRecord extends VersionRow {
  /** Its bit in a `SlotSet`. Meaningful on this node only. */
  slot: number;
  tool: ToolRecord;
}

/**
 * This node's copy of the catalog, less the definitions. Records are updated in place, all in one
 * tick, so code that does not await sees one epoch throughout.
 */
export interface Mirror extends Slots {
  epoch: number;
  revision: number;
  /** The last epoch that changed a tool, a card, a source's rule or its health. */
  toolsEpoch: number;
  sources: Map<string, SourceRow>;
  tools: Map<string, ToolRecord>;
  toolsByName: Map<string, ToolRecord>;
  /** The current ones, and the old ones that some slot set has. See `old-versions.ts` for the rest. */
  versions: VersionRecord[];
  /** Definitions of the rules in use, by id. lib/access gives them meaning. */
  rules: Map<string, JsonObject>;
  /** The rules that some source or tool has now, sorted. */
  ruleIdsInUse: string[];
  agents: Map<string, JsonObject>;
  /** By name. The same list for as long as no policy changes, so it can key a WeakMap. */
  policies: Changes["policies"];
}

function applySources(mirror: Mirror, changes: Changes): void {
  for (const row of changes.sources) {
    const known = mirror.sources.get(row.name);
    if (known?.ruleId !== row.ruleId || known?.down !== row.down) mirror.toolsEpoch = changes.epoch;
    mirror.sources.set(row.name, known ? Object.assign(known, row) : row);
  }
}

// Records are written out field by field: spreading 100,000 rows is several times slower.
function addTool(mirror: Mirror, source: SourceRow, row: ToolRow): void {
  const tool: ToolRecord = {
    id: row.id,
    enabled: row.enabled,
    ruleId: row.ruleId,
    approval: row.approval,
    allowIf: row.allowIf,
    card: row.card,
    ownCard: row.ownCard,
    modelCard: row.modelCard,
    activeVersion: row.activeVersion,
    listed: row.listed,
    catchAll: row.catchAll,
    epoch: row.epoch,
    name: modelName(row.id),
    source,
    versions: [],
  };
  mirror.tools.set(tool.id, tool);
  mirror.toolsByName.set(tool.name, tool);
}

export function holdVersion(mirror: Mirror, tool: ToolRecord, row: VersionRow): void {
  const { number, digest, sideEffect, tokens, status, replacement, sunsetAt } = row;
  const slot = mirror.nextSlot++;
  const version = { slot, tool, number, digest, sideEffect, tokens, status, replacement, sunsetAt };
  const at = tool.versions.findLastIndex((other) => other.number < number) + 1;
  tool.versions = tool.versions.toSpliced(at, 0, version);
  mirror.versions.push(version);
}

function applyTools(mirror: Mirror, changes: Changes): void {
  for (const row of changes.tools) {
    mirror.toolsEpoch = changes.epoch;
    const known = mirror.tools.get(row.id);
    const source = mirror.sources.get(row.sourceName);
    if (known) {
      const { sourceName: _, ...fields } = row;
      Object.assign(known, fields);
    } else if (source) addTool(mirror, source, row);
  }
  for (const row of changes.versions.toSorted((a, b) => b.number - a.number)) {
    const tool = mirror.tools.get(row.toolId);
    if (!tool) continue;
    const known = heldVersion(tool, row.number);
    const isNewest = row.number > (tool.versions.at(-1)?.number ?? 0);
    if (known) {
      const { toolId: _, ...fields } = row;
      Object.assign(known, fields);
    } else if (isNewest || isCurrent(row)) holdVersion(mirror, tool, row);
  }
}

function isCurrent({ status }: VersionRow): boolean {
  return status === "active" || status === "pending";
}

export function heldVersion(tool: ToolRecord, number: number): VersionRecord | undefined {
  return tool.versions.findLast((version) => version.number === number);
}

/** Drops the old versions that no slot set has, and returns them. */
export function dropOldVersions(ctx: Platform): VersionRecord[] {
  const mirror = catalogState(ctx).mirrored?.mirror;
  if (!mirror) return [];
  const inUse = slotsInUse(mirror);
  const isKept = (version: VersionRecord): boolean =>
    isCurrent(version) || version === version.tool.versions.at(-1) || hasSlot(inUse, version.slot);
  const dropped = mirror.versions.filter((version) => !isKept(version));
  if (dropped.length === 0) return [];
  mirror.versions = mirror.versions.filter(isKept);
  for (const { tool } of dropped) tool.versions = tool.versions.filter(isKept);
  return dropped;
}

export function applyChanges(mirror: Mirror, changes: Changes): void {
  applySources(mirror, changes);
  applyTools(mirror, changes);
  for (const rule of changes.rules) mirror.rules.set(rule.id, rule.definition);
  mirror.agents = new Map(changes.agents.map((agent) => [agent.name, agent.definition]));
  if (!isDeepStrictEqual(mirror.policies, changes.policies)) mirror.policies = changes.policies;
  if (changes.revision !== mirror.revision) {
    const inUse = new Set<string>();
    for (const owners of [mirror.sources, mirror.tools]) {
      for (const { ruleId } of owners.values()) if (ruleId) inUse.add(ruleId);
    }
    mirror.ruleIdsInUse = [...inUse].sort();
    for (const id of mirror.rules.keys()) if (!inUse.has(id)) mirror.rules.delete(id);
  }
  mirror.revision = changes.revision;
  mirror.epoch = changes.epoch;
}

export function emptyMirror(): Mirror {
  return {
    epoch: -1,
    revision: -1,
    toolsEpoch: -1,
    sources: new Map(),
    tools: new Map(),
    toolsByName: new Map(),
    versions: [],
    nextSlot: 0,
    slotSets: new Set(),
    rules: new Map(),
    ruleIdsInUse: [],
    agents: new Map(),
    policies: [],
  };
}

function openMirror(ctx: Platform): { mirror: Mirror; catchUp: () => Promise<void> } {
  const mirror = emptyMirror();
  const { pool } = ctx;
  const catchUp = coalesce(async () =>
    applyChanges(mirror, await readChanges(pool, mirror.epoch, [...mirror.rules.keys()])),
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
  return tool.activeVersion === null ? undefined : heldVersion(tool, tool.activeVersion);
}

/** The version by which operators know a tool. */
export function shownVersionOf(tool: ToolRecord): VersionRecord | undefined {
  return activeVersionOf(tool) ?? tool.versions.at(-1);
}

/** Revoked, or past its sunset. */
export function hasEnded(version: Pick<VersionRow, "status" | "sunsetAt">, now: number): boolean {
  return version.status === "revoked" || (version.sunsetAt !== null && version.sunsetAt <= now);
}
