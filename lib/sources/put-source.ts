import { loadRule, reviseSourceRule, storeRule } from "@/lib/catalog/revisions";
import { forgetHealth } from "@/lib/catalog/source-health";
import {
  type ActorContext,
  audit,
  type CatalogChange,
  change,
  changeCatalog,
  type Pace,
} from "@/lib/platform/change";
import type { Expected } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Source } from "@/lib/platform/generated/client";
import { canonicalJson, type JsonObject } from "@/lib/platform/json";
import type { SourceConfig } from "./config";
import { refuseUnnoticedMove } from "./connections/keep-credentials-home";
import { resumeCaptures } from "./erase-captures";
import { checkInlineSpec } from "./openapi/check-inline-spec";
import { inlineSpecText } from "./openapi/spec/load-spec";
import { scheduleNextSync } from "./schedule-sync";
import { getSourceRow, lockSources, requireSourceAs, settingsOf } from "./stored-config";

export interface SourceDeclaration {
  name: string;
  config: SourceConfig;
  /** Without a rule, the source is eligible to nobody. */
  access?: JsonObject | null;
  /** Only the loader of the server's own config file says so. */
  fromFile?: boolean;
  expected?: Expected;
}

export function refuseIfFromFile(source: Pick<Source, "name" | "fromFile">): void {
  if (!source.fromFile) return;
  const message = `${source.name} is declared in the server's config file. Change it there and restart.`;
  throw new Failure("conflict", message);
}

const LONG_SPEC_CHARACTERS = 256 * 1024;

function specOf(config: SourceConfig): string | null {
  return config.type === "openapi" && config.spec !== undefined ? inlineSpecText(config) : null;
}

/** Reading and writing a large spec takes too long for others to wait. */
export function paceForSpec(config: SourceConfig): Pace {
  return (specOf(config)?.length ?? 0) > LONG_SPEC_CHARACTERS ? "long" : "brief";
}

/** Returns whether anything differs from what was stored. */
async function storeConfig(
  tx: CatalogChange,
  { name, config, fromFile = false }: SourceDeclaration,
  before: Source | null,
): Promise<boolean> {
  const { credentials } = tx.keyring.privileged();
  const spec = specOf(config);
  const sealed = { ...config, spec: undefined };
  const written = { settings: settingsOf(config), sealedConfig: credentials.seal(sealed) };
  const select = { name: true };
  const stored = before && credentials.unseal<SourceConfig>(before.sealedConfig);
  const isSameBackend =
    before?.spec === spec &&
    before.fromFile === fromFile &&
    canonicalJson({ ...stored, capture: config.capture }) === canonicalJson(sealed);
  if (isSameBackend) {
    if (stored?.capture === config.capture) return false;
    // With the epoch as it was, sessions, health and the listing all stand.
    await tx.db.source.update({ where: { name }, data: written, select });
    return true;
  }
  const data = {
    type: config.type,
    fromFile,
    ...written,
    spec,
    configEpoch: tx.changeEpoch,
    listedAt: null,
    syncDueAt: new Date(),
    deletedAt: null,
  };
  await tx.db.source.upsert({ where: { name }, create: { name, ...data }, update: data, select });
  if (!before) await resumeCaptures(tx, name);
  await forgetHealth(tx, name);
  await tx.db.registeredClient.deleteMany({ where: { sourceName: name } });
  await scheduleNextSync(tx, name);
  return true;
}

/** Replaces a source's configuration and contacts nobody. Returns whether anything changed. */
export async function putSource(ctx: ActorContext, declared: SourceDeclaration): Promise<boolean> {
  if (declared.config.type === "openapi") await checkInlineSpec(declared.config);
  return storeSource(ctx, declared);
}

/** A name that is free has no row to lock, so those who would take one go in turn. */
async function lockedSource(tx: CatalogChange, name: string): Promise<Source | null> {
  async function read(): Promise<Source | null> {
    await lockSources(tx, [name]);
    return tx.db.source.findUnique({ where: { name, deletedAt: null } });
  }
  return (await read()) ?? change(tx, { lock: "new sources" }, read);
}

/** For a declaration whose inline spec has been checked. */
export function storeSource(ctx: ActorContext, declared: SourceDeclaration): Promise<boolean> {
  const { name, config, access, expected = {} } = declared;
  return changeCatalog(ctx, paceForSpec(config), async (tx) => {
    const before = await lockedSource(tx, name);
    requireSourceAs(expected, name, before);
    if (before && !declared.fromFile) refuseIfFromFile(before);
    if (before) await refuseUnnoticedMove(tx, name, config);
    const configChanged = await storeConfig(tx, declared, before);
    const ruleId = await storeRule(tx, access);
    const ruleChanged = ruleId !== before?.ruleId;
    if (ruleChanged) await reviseSourceRule(tx, name, ruleId);
    if (!configChanged && !ruleChanged) return false;
    await audit(tx, {
      action: "source.put",
      subject: name,
      before: before && {
        ...(before.settings as JsonObject),
        access: await loadRule(tx, before.ruleId),
      },
      after: { ...settingsOf(config), access: access ?? null },
    });
    return true;
  });
}

/** Changes the rule alone, so that nobody has to send the source's secrets again. */
export function setSourceAccess(
  ctx: ActorContext,
  name: string,
  access: JsonObject | null,
  expected: Expected,
): Promise<void> {
  return changeCatalog(ctx, "urgent", async (tx) => {
    const source = await getSourceRow(tx, name);
    requireSourceAs(expected, name, source);
    refuseIfFromFile(source);
    await reviseSourceRule(tx, name, await storeRule(tx, access));
    const before = await loadRule(tx, source.ruleId);
    await audit(tx, { action: "source.access", subject: name, before, after: access });
  });
}
