import { agentSchema } from "@/lib/access/agent";
import { policySchema } from "@/lib/access/policy";
import { sourceOf } from "@/lib/catalog/tool-name";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { escapeVariables } from "./read/variables";
import { readStored, type StoredSource } from "./stored";
import { withoutSecrets } from "./without-secrets";

type Exported = Record<"sources" | "tools" | "agents", JsonObject> & {
  policies?: JsonObject;
  groups?: JsonObject;
};

/** Postgres sorts an object's keys by length, which is no order to read a file in. */
function inOrder(value: object, keys: string[]): JsonObject {
  const rank = (key: string): number => (keys.includes(key) ? keys.indexOf(key) : keys.length);
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => rank(a) - rank(b)));
}

function exportSource(name: string, { config, access }: StoredSource): JsonObject {
  const { spec, ...settings } = withoutSecrets(name, config);
  return {
    ...settings,
    access: escapeVariables(access as Json),
    ...(spec !== undefined && { spec }),
  };
}

/** All that a config file can declare, as a file that `apply` finds nothing to change for. */
export async function exportConfig(ctx: Platform): Promise<Exported> {
  const { sources, tools, agents, policies, groups } = await readStored(ctx);
  const section = <Entry>(
    entries: [string, Entry][],
    word: (entry: Entry, name: string) => Json,
  ): JsonObject => Object.fromEntries(entries.map(([name, entry]) => [name, word(entry, name)]));
  return {
    sources: section([...sources], (source, name) => exportSource(name, source)),
    tools: section(
      [...tools].filter(([id]) => sources.has(sourceOf(id))),
      (entry) => escapeVariables(entry as Json),
    ),
    // Left out while there are none, so that a release without policies can still read the file.
    ...(policies.size > 0 && {
      policies: section([...policies], (policy) =>
        escapeVariables(inOrder(policy, Object.keys(policySchema.shape))),
      ),
    }),
    agents: section([...agents], (agent) =>
      escapeVariables(inOrder(agent, Object.keys(agentSchema.shape))),
    ),
    ...(groups.size > 0 && { groups: Object.fromEntries(groups) }),
  };
}
