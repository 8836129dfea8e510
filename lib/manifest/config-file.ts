import { existsSync } from "node:fs";
import path from "node:path";
import type { Agent } from "@/lib/access/agent";
import { deleteAgent, putAgent } from "@/lib/access/agents";
import { deletePolicy, storePolicy } from "@/lib/access/policies";
import type { Policy } from "@/lib/access/policy";
import { sourceOf } from "@/lib/catalog/tool-name";
import { setGroups } from "@/lib/identity/groups";
import { type CatalogChange, changeCatalog } from "@/lib/platform/change";
import type { Config } from "@/lib/platform/config";
import { Failure, isFailure } from "@/lib/platform/errors";
import { canonicalJson, type JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { formatMistake, type Mistake } from "@/lib/platform/reading/document";
import { deleteSource } from "@/lib/sources/delete-source";
import { putSource } from "@/lib/sources/put-source";
import { syncNow } from "@/lib/sources/schedule-sync";
import { checkGroups } from "./check-groups";
import { checkPolicies } from "./check-policies";
import { CLEARED_TOOL, type ToolEntry } from "./manifest";
import { type Reading, readFiles } from "./read/read-files";
import {
  type Listed,
  matchesNothing,
  policyReferences,
  referencesOf,
  unmatched,
} from "./references";
import { setTools } from "./set-tools";
import { manifestState } from "./state";
import { readListed } from "./stored";

function refusal(mistakes: Mistake[]): Failure {
  const lines = mistakes.map(formatMistake).join("\n");
  return new Failure("invalid_request", `The config file was not applied.\n${lines}`);
}

/** The server's own file: TOOLCRIB_CONFIG, else ./toolcrib.yaml if there is one. */
export function readConfigFile(config: Config): Reading | undefined {
  const file = path.resolve(config.TOOLCRIB_CONFIG ?? "toolcrib.yaml");
  if (!config.TOOLCRIB_CONFIG && !existsSync(file)) return undefined;
  const reading = readFiles([file], { env: process.env, onServer: true });
  if (reading.mistakes.length > 0) throw refusal(reading.mistakes);
  return reading;
}

async function putSources(tx: CatalogChange, { manifest, locate }: Reading): Promise<void> {
  const dropped = await tx.db.source.findMany({
    where: { fromFile: true, deletedAt: null, name: { notIn: Object.keys(manifest.sources) } },
    select: { name: true },
  });
  for (const { name } of dropped) await deleteSource(tx, name, { fromFile: true });
  for (const [name, { config, access: stated, openIfNew }] of Object.entries(manifest.sources)) {
    if (!config) continue;
    const access = stated === undefined && openIfNew ? { everyone: true } : stated;
    if (!access) tx.log.warn({ source: name }, "a source has no access rule, so nobody may use it");
    await putSource(tx, { name, config, access, fromFile: true }).catch((error) => {
      if (!isFailure(error, "invalid_source")) throw error;
      throw refusal([locate({ path: ["sources", name], message: error.message })]);
    });
    await syncNow(tx, name, "config_file");
  }
}

/** No source is asked at start, so only the part of a name that says which source can be checked. */
async function checkNames(tx: CatalogChange, { manifest, locate }: Reading): Promise<void> {
  const sources = await tx.db.source.findMany({ select: { name: true } });
  const listed: Listed = new Map(sources.map(({ name }) => [name, undefined]));
  const orphans = unmatched(referencesOf(manifest), listed);
  if (orphans.length > 0) throw refusal(orphans.map((one) => locate(matchesNothing(one, listed))));
  const stored = await tx.db.policy.findMany();
  const held = new Map(stored.map(({ name, definition }) => [name, definition as Policy]));
  const { problems, warnings } = checkPolicies(manifest, listed, held);
  if (problems.length > 0) throw refusal(problems.map(locate));
  for (const warning of warnings) tx.log.warn(formatMistake(locate(warning)));
}

/** The rest of that check, once a source has been synced. It is too late to refuse, so it logs. */
export async function warnOfUnmatched(ctx: Platform, source: string): Promise<void> {
  const { reading } = manifestState(ctx);
  if (!reading) return;
  const listed = await readListed(ctx, [source]);
  const own = [...referencesOf(reading.manifest), ...policyReferences(reading.manifest)].filter(
    ({ pattern }) => sourceOf(pattern) === source,
  );
  for (const reference of unmatched(own, listed)) {
    ctx.log.warn({ source }, formatMistake(reading.locate(matchesNothing(reference, listed))));
  }
}

type Edit<Entry> = { name: string; before?: Entry; after?: Entry };

/** The entries that differ from the file as it was at the last start. Remembers the new ones. */
async function takeEdits<Entry extends object>(
  tx: CatalogChange,
  section: string,
  entries: Record<string, Entry>,
): Promise<Edit<Entry>[]> {
  const rows = await tx.db.fileEntry.findMany({ where: { section } });
  const then = new Map(rows.map((row) => [row.name, row.value as Entry]));
  const now = new Map(Object.entries(entries));
  const edits = [...new Set([...then.keys(), ...now.keys()])]
    .map((name) => ({ name, before: then.get(name), after: now.get(name) }))
    .filter(({ before, after }) => canonicalJson(before) !== canonicalJson(after));
  await tx.db.fileEntry.deleteMany({
    where: { section, name: { in: edits.map(({ name }) => name) } },
  });
  await tx.db.fileEntry.createMany({
    data: edits.flatMap(({ name, after }) =>
      after ? [{ section, name, value: after as JsonObject }] : [],
    ),
  });
  return edits;
}

function editedFields({ before = {}, after = {} }: Edit<ToolEntry>): ToolEntry {
  const fields = Object.keys(CLEARED_TOOL) as (keyof ToolEntry)[];
  const edited = fields.filter(
    (field) =>
      field in before !== field in after ||
      canonicalJson(before[field]) !== canonicalJson(after[field]),
  );
  return Object.fromEntries(edited.map((field) => [field, after[field] ?? null]));
}

async function followAgent(tx: CatalogChange, { name, after }: Edit<Agent>): Promise<void> {
  if (after) await putAgent(tx, name, after);
  else if (await tx.db.agent.count({ where: { name } })) await deleteAgent(tx, name);
}

async function followPolicy(tx: CatalogChange, { name, after }: Edit<Policy>): Promise<void> {
  if (after) await storePolicy(tx, name, after);
  else if (await tx.db.policy.count({ where: { name } })) await deletePolicy(tx, name);
}

async function followGroups(tx: CatalogChange, { manifest, locate }: Reading): Promise<void> {
  const edits = await takeEdits(tx, "groups", manifest.groups ?? {});
  const sources = await tx.db.source.findMany({
    where: { deletedAt: null },
    select: { name: true },
  });
  const names = new Set(sources.map(({ name }) => name));
  const { problems, warnings } = await checkGroups(tx, manifest, edits, names);
  if (problems.length > 0) throw refusal(problems.map(locate));
  for (const warning of warnings) tx.log.warn(formatMistake(locate(warning)));
  await setGroups(tx, edits);
}

/**
 * Applies the server's own file in one change, and contacts nobody. Its sources are the file's alone.
 * All else follows the file when it changes there, so console edits last till then.
 */
export function applyConfigFile(ctx: Platform, reading: Reading): Promise<void> {
  manifestState(ctx).reading = reading;
  return changeCatalog({ ...ctx, actor: "config file" }, "long", async (tx) => {
    await putSources(tx, reading);
    await checkNames(tx, reading);
    const edits = await takeEdits(tx, "tools", reading.manifest.tools);
    await setTools(tx, new Map(edits.map((edit) => [edit.name, editedFields(edit)])));
    await tx.lockCatalog();
    for (const edit of await takeEdits(tx, "policies", reading.manifest.policies ?? {})) {
      await followPolicy(tx, edit);
    }
    for (const edit of await takeEdits(tx, "agents", reading.manifest.agents)) {
      await followAgent(tx, edit);
    }
    await followGroups(tx, reading);
  });
}
