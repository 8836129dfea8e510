import type { ListedTool, ToolDefinition } from "@/lib/catalog/definition";
import { isFailure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { askForTools } from "@/lib/sources/ask-for-tools";
import { openBackend } from "@/lib/sources/backends";
import type { SourceConfig } from "@/lib/sources/config";
import { getSourceRow, settingsOf } from "@/lib/sources/stored-config";
import type { Manifest, Problem } from "../manifest";
import { type Listed, policyReferences, referencesOf, sourcesOf, unmatched } from "../references";
import { readListed, type Stored } from "../stored";
import { type Plan, reconfigures } from "./plan";

export interface Survey {
  /** The tools that the catalog holds now. */
  before: Listed;
  /** The tools that it will hold once the plan is applied and its sources are synced. */
  after: Listed;
  /** By id, the tools of the sources that were asked just now. */
  definitions: Map<string, ToolDefinition>;
  /** The sources whose configuration the plan changes. */
  reconfigured: Set<string>;
  toSync: string[];
  problems: Problem[];
}

/** Asks a source for its tools and stores nothing. `config` is one that is not yet the source's. */
async function listTools(
  ctx: Platform,
  name: string,
  config?: SourceConfig,
): Promise<ListedTool[]> {
  const backend =
    config &&
    openBackend(config, { log: ctx.log.child({ source: name }), onListChanged: () => undefined });
  try {
    const source = config
      ? { name, configEpoch: 0, settings: settingsOf(config) }
      : await getSourceRow(ctx, name);
    return (await askForTools(ctx, source, backend)).tools;
  } finally {
    await backend?.close();
  }
}

function newConfigs(plan: Plan): Map<string, SourceConfig> {
  const configs = new Map<string, SourceConfig>();
  for (const step of plan.sources) {
    if (!step.after || !reconfigures(step)) continue;
    const { access: _, ...config } = step.after;
    configs.set(step.name, config);
  }
  return configs;
}

/**
 * Finds out which tools there will be. It lists each source whose configuration changes, and each
 * that the catalog may be behind on: one in which a name of the manifest finds nothing.
 */
export async function surveyTools(
  ctx: Platform,
  manifest: Manifest & { offline: boolean },
  stored: Stored,
  plan: Plan,
): Promise<Survey> {
  const before = await readListed(ctx, [...stored.sources.keys()]);
  const after: Listed = new Map(before);
  const configs = newConfigs(plan);
  for (const step of plan.sources) if (!step.after) after.delete(step.name);
  for (const name of configs.keys()) after.set(name, undefined);
  const doubted = new Set(
    unmatched([...referencesOf(manifest), ...policyReferences(manifest)], after).flatMap((one) =>
      sourcesOf(one, after),
    ),
  );
  const unsynced = Object.keys(manifest.sources).filter(
    (name) => !stored.sources.get(name)?.synced,
  );
  const toSync = new Set([...configs.keys(), ...unsynced]);
  const problems: Problem[] = [];
  const definitions: Survey["definitions"] = new Map();

  async function look(name: string): Promise<void> {
    const config = configs.get(name);
    const inline = config?.type === "openapi" && config.spec !== undefined;
    // Of a source that cannot be asked, the last listing is the best that is known.
    if (stored.sources.get(name)?.synced === false) after.set(name, undefined);
    if (manifest.offline && !inline) return;
    try {
      const tools = await listTools(ctx, name, config);
      for (const tool of tools) definitions.set(`${name}.${tool.name}`, tool);
      const ids = tools.map((tool) => `${name}.${tool.name}`);
      after.set(name, ids);
      const known = new Set(before.get(name));
      if (ids.some((id) => !known.has(id))) toSync.add(name);
    } catch (error) {
      if (!isFailure(error)) throw error;
      // An operator can sign in for its listing only once the source exists.
      if (!config || ("url" in config && config.connections?.oauth)) return;
      const advice = inline ? "" : " Check its settings, or apply it unchecked with --offline.";
      const message = `${name} could not be listed. ${error.message}${advice}`;
      problems.push({ path: ["sources", name], message });
    }
  }
  await Promise.all([...configs.keys(), ...doubted].map(look));
  const reconfigured = new Set(configs.keys());
  return { before, after, definitions, reconfigured, toSync: [...toSync].sort(), problems };
}
