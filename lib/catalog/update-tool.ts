import {
  type ActorContext,
  type AuditedChange,
  audit,
  type CatalogChange,
  changeCatalog,
  paceFor,
} from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Tool } from "@/lib/platform/generated/client";
import { canonicalJson, type JsonObject } from "@/lib/platform/json";
import { inBatches, inSlices } from "@/lib/platform/slices";
import type { Card } from "./card";
import type { SideEffect } from "./definition";
import type { Overlay } from "./overlay";
import { refuseMisfit } from "./preview-overlay";
import { remakeVersions } from "./remake-versions";
import { reviseTools, storeRule } from "./revisions";
import { lockTools } from "./staged-tools";

/** What an owner decides about a tool. */
export interface ToolSettings {
  card: Card | null;
  access: JsonObject | null;
  enabled: boolean;
  approval: boolean | string;
  allowIf: string | null;
  sideEffect: SideEffect | null;
  overlay: Overlay | null;
}

/** Each field given is replaced; null restores its default. */
export type ToolPatch = { [Field in keyof ToolSettings]?: ToolSettings[Field] | null } & {
  /** The card revision that the edit began from. If someone has saved since, it is refused. */
  cardRevision?: number;
};

/** Each field given is set on every tool; null clears it. */
export interface BulkPatch {
  enabled?: boolean;
  access?: JsonObject | null;
  domain?: string | null;
}

export type UpdatedTool = ToolSettings & { id: string; cardRevision: number };

type Field = keyof ToolSettings;

interface Edit {
  tool: Tool;
  before: ToolSettings;
  after: ToolSettings;
  changed: Field[];
}

const DEFAULTS: ToolSettings = {
  card: null,
  access: null,
  enabled: true,
  approval: false,
  allowIf: null,
  sideEffect: null,
  overlay: null,
};
const FIELDS = Object.keys(DEFAULTS) as Field[];
const ELIGIBILITY_FIELDS: Field[] = ["access", "enabled", "sideEffect", "overlay"];
const BATCH = 100;

/** `access` is the definition of the tool's own rule. */
export function settingsOf(tool: Tool, access: JsonObject | null): ToolSettings {
  return {
    card: tool.card as Card | null,
    access,
    enabled: tool.enabled,
    approval: tool.approval === "true" || (tool.approval ?? false),
    allowIf: tool.allowIf,
    sideEffect: tool.sideEffect,
    overlay: tool.overlay as Overlay | null,
  };
}

function editOf(tool: Tool, before: ToolSettings, asked: ToolPatch): Edit {
  // One column holds both, so the condition `true` is read back as the flag.
  const patch = asked.approval === "true" ? { ...asked, approval: true } : asked;
  const changed = FIELDS.filter(
    (field) =>
      patch[field] !== undefined &&
      canonicalJson(patch[field] ?? DEFAULTS[field]) !== canonicalJson(before[field]),
  );
  if (changed.includes("card") && (patch.cardRevision ?? tool.cardRevision) !== tool.cardRevision) {
    throw new Failure("conflict", "Someone else saved this card first. Compare, then save again.", {
      details: { cardRevision: tool.cardRevision },
    });
  }
  const given = Object.fromEntries(
    changed.map((field) => [field, patch[field] ?? DEFAULTS[field]]),
  );
  return { tool, before, after: { ...before, ...given }, changed };
}

async function readTools(tx: CatalogChange, ids: string[]): Promise<[Tool, ToolSettings][]> {
  await lockTools(tx, ids);
  const tools = await tx.db.tool.findMany({ where: { id: { in: ids } } });
  const ruleIds = tools.flatMap(({ ruleId }) => ruleId ?? []);
  const rules = ruleIds.length ? await tx.db.rule.findMany({ where: { id: { in: ruleIds } } }) : [];
  return ids.map((id) => {
    const tool = tools.find((one) => one.id === id);
    if (!tool) {
      const message = `There is no tool ${id}, so nothing was changed. Sync its source first.`;
      throw new Failure("not_found", message);
    }
    const rule = rules.find((one) => one.id === tool.ruleId);
    return [tool, settingsOf(tool, (rule?.definition as JsonObject | undefined) ?? null)];
  });
}

function auditEntryOf({ tool, before, after, changed }: Edit): AuditedChange {
  const changedIn = (settings: ToolSettings): object =>
    Object.fromEntries(changed.map((field) => [field, settings[field]]));
  const subject = tool.id;
  return { action: "tool.update", subject, before: changedIn(before), after: changedIn(after) };
}

async function store(tx: CatalogChange, edits: Edit[]): Promise<void> {
  const ruleIds = new Map<JsonObject | null, string | null>();
  const rows: object[] = [];
  for (const { tool, after, changed } of edits) {
    const { access, approval, ...same } = after;
    const isNewRule = changed.includes("access");
    if (isNewRule && !ruleIds.has(access)) ruleIds.set(access, await storeRule(tx, access));
    rows.push({
      id: tool.id,
      ...same,
      rule: isNewRule ? ruleIds.get(access) : tool.ruleId,
      approval: approval === false ? null : String(approval),
      saved: Number(changed.includes("card")),
    });
  }
  await tx.db.$executeRaw`
    WITH edited AS (
      UPDATE tools t SET enabled = e.enabled, rule_id = e.rule, approval = e.approval,
        allow_if = e."allowIf", side_effect = e."sideEffect", card = e.card, overlay = e.overlay,
        card_revision = card_revision + e.saved, epoch = ${tx.changeEpoch}
      FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS e (id text, enabled boolean,
        rule text, approval text, "allowIf" text, "sideEffect" "SideEffect", card jsonb,
        overlay jsonb, saved int)
      WHERE t.id = e.id AND t.id = ANY(${edits.map(({ tool }) => tool.id)})
      RETURNING t.id, t.card_revision, t.card, e.saved)
    INSERT INTO card_revisions (tool_id, revision, card, author)
    SELECT id, card_revision, card, ${tx.actor} FROM edited WHERE saved = 1`;
  for (const { tool, after, changed } of edits) {
    const isNewClass = changed.includes("sideEffect");
    if (!isNewClass && !changed.includes("overlay")) continue;
    const sideEffect = isNewClass ? (after.sideEffect ?? tool.listedSideEffect) : null;
    await remakeVersions(tx, tool, { sideEffect, overlay: after.overlay });
  }
  const revised = edits.filter(({ changed }) =>
    changed.some((f) => ELIGIBILITY_FIELDS.includes(f)),
  );
  await reviseTools(
    tx,
    revised.map(({ tool }) => tool.id),
  );
  await audit(tx, ...edits.map(auditEntryOf));
}

/** Gives each of these tools its patch, and the audit entry that changing it alone would leave. */
export async function editTools(
  tx: CatalogChange,
  ids: string[],
  patchOf: (id: string, settings: ToolSettings) => ToolPatch,
): Promise<Edit[]> {
  const all: Edit[] = [];
  for (const batch of inBatches(ids, BATCH)) {
    const edits: Edit[] = [];
    await inSlices(await readTools(tx, batch), ([tool, before]) => {
      edits.push(editOf(tool, before, patchOf(tool.id, before)));
    });
    const real = edits.filter(({ changed }) => changed.length > 0);
    if (real.length > 0) await store(tx, real);
    all.push(...edits);
  }
  return all;
}

function mayTakeAuthority({ enabled, access, approval, allowIf, overlay }: ToolPatch): boolean {
  return enabled === false || Boolean(access || approval || allowIf || overlay);
}

export function updateTool(
  ctx: ActorContext,
  id: string,
  patch: ToolPatch,
  expected: Expected = {},
): Promise<Tagged<UpdatedTool>> {
  return changeCatalog(ctx, mayTakeAuthority(patch) ? "urgent" : "brief", async (tx) => {
    if (patch.overlay) {
      await lockTools(tx, [id]);
      await refuseMisfit(tx, id, patch.overlay);
    }
    const [{ tool, after, changed }] = (await editTools(tx, [id], (_, before) => {
      requireExpected(expected, `The tool ${id}`, etagOf(before));
      return patch;
    })) as [Edit];
    const cardRevision = tool.cardRevision + Number(changed.includes("card"));
    return { id, cardRevision, ...after, etag: etagOf(after) };
  });
}

function withDomain(card: Card | null, domain: string | null | undefined): Card | null {
  const { domain: current = "", ...wording } = card ?? {};
  if (domain === undefined || current === (domain ?? "")) return card;
  if (domain) return { ...wording, domain };
  return Object.keys(wording).length > 0 ? wording : null;
}

/** Changes all of these tools in one transaction, or none. */
export function updateTools(
  ctx: ActorContext,
  toolIds: string[],
  { domain, ...patch }: BulkPatch,
): Promise<{ selected: number; changed: number }> {
  const ids = [...new Set(toolIds)];
  const pace = paceFor(ids.length, mayTakeAuthority(patch) ? "urgent" : "brief");
  return changeCatalog(ctx, pace, async (tx) => {
    const edits = await editTools(tx, ids, (_, { card }) => ({
      ...patch,
      card: withDomain(card, domain),
    }));
    const changed = edits.filter((edit) => edit.changed.length > 0).length;
    return { selected: ids.length, changed };
  });
}
