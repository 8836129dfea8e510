import type { Agent } from "@/lib/access/agent";
import type { Policy } from "@/lib/access/policy";
import type { AccessRule } from "@/lib/access/rule";
import type { PlannedChange } from "@/lib/api/contracts/config";
import { sourceOf } from "@/lib/catalog/tool-name";
import { type Grant, tidyGrant } from "@/lib/identity/grant";
import { canonicalJson } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import type { SourceConfig } from "@/lib/sources/config";
import type { ConnectionSettings } from "@/lib/sources/connections/config";
import { shownConnections } from "@/lib/sources/connections/settings";
import { inlineSpecText } from "@/lib/sources/openapi/spec/load-spec";
import {
  type Manifest,
  type Problem,
  type SourceEntry,
  statedSettings,
  type ToolEntry,
} from "../manifest";
import type { Stored, StoredSource } from "../stored";

type SourceState = SourceConfig & { access?: AccessRule };

/** `before` is missing for what is new, `after` for what goes. */
export type Step<State> = { name: string; before?: State; after?: State };

export interface Plan {
  sources: Step<SourceState>[];
  tools: Step<ToolEntry>[];
  agents: Step<Agent>[];
  policies: Step<Policy>[];
  groups: Step<Grant>[];
  problems: Problem[];
  warnings: Problem[];
}

export function differingFields({ before = {}, after = {} }: Step<object>): string[] {
  const [was, will] = [before, after] as Record<string, unknown>[];
  return Object.keys({ ...will, ...was }).filter(
    (field) => canonicalJson(was?.[field]) !== canonicalJson(will?.[field]),
  );
}

/** Whether a source's step changes anything that its backend, listing or connections depend on. */
export function reconfigures(step: Step<SourceState>): boolean {
  return differingFields(step).some((field) => field !== "access" && field !== "capture");
}

/** A step for each stated entry that differs, and for each of `pruned` that is not stated. */
function stepsOf<State extends object>(
  stated: [string, State | undefined][],
  storedAs: (name: string) => State | undefined,
  pruned: string[],
): Step<State>[] {
  return [...new Map([...pruned.map((name) => [name, undefined] as const), ...stated])]
    .map(([name, after]) => ({ name, before: storedAs(name), after }))
    .filter((step) => !step.before !== !step.after || differingFields(step).length > 0);
}

function stateOf(config: SourceConfig, access: AccessRule | null | undefined): SourceState {
  // An inline spec is stored as text.
  const inline = config.type === "openapi" && config.spec !== undefined;
  return { ...config, ...(inline && { spec: inlineSpecText(config) }), ...(access && { access }) };
}

function sourceAfter(
  entry: SourceEntry,
  before: StoredSource | undefined,
  prune: boolean,
): SourceState | undefined {
  const config = entry.config ?? before?.config;
  if (!config) return undefined;
  if (entry.access !== undefined) return stateOf(config, entry.access);
  if (!before) return stateOf(config, entry.openIfNew ? { everyone: true } : null);
  // An agent file says nothing of access, so even a prune leaves the rule that an operator gave.
  return stateOf(config, prune && !entry.openIfNew ? null : before.access);
}

function planSources(plan: Plan, { sources }: Manifest, stored: Stored, prune: boolean): void {
  const stated = Object.entries(sources).map(([name, entry]): [string, SourceState | undefined] => [
    name,
    sourceAfter(entry, stored.sources.get(name), prune),
  ]);
  const storedAs = (name: string): SourceState | undefined => {
    const source = stored.sources.get(name);
    return source && stateOf(source.config, source.access);
  };
  const removable = [...stored.sources].flatMap(([name, { fromFile }]) => (fromFile ? [] : name));
  plan.sources = stepsOf(stated, storedAs, prune ? removable : []);

  for (const [name, after] of stated) {
    const path = ["sources", name];
    const changed = plan.sources.some((step) => step.name === name);
    if (!after) {
      plan.problems.push({ path, message: `There is no source named ${name}. Give its settings.` });
    } else if (changed && stored.sources.get(name)?.fromFile) {
      const message = `${name} is declared in the server's own config file. Change it there and restart.`;
      plan.problems.push({ path, message });
    } else if (!after.access) {
      const message = `${name} has no access rule, so nobody may use it. Add one, such as access: { everyone: true }.`;
      plan.warnings.push({ path, message });
    } else if (!stored.sources.has(name) && sources[name]?.access === undefined) {
      const message = `${name} starts open to everyone, with or without this agent. Add an access rule to narrow that.`;
      plan.warnings.push({ path, message });
    }
  }
}

function planTools(plan: Plan, { tools }: Manifest, stored: Stored, prune: boolean): void {
  const prunable = (id: string): boolean => prune && !stored.inServerFile.tools.has(id);
  const stated = Object.entries(tools).map(([id, entry]): [string, ToolEntry | undefined] => {
    const kept = prunable(id) ? {} : stored.tools.get(id);
    const after = statedSettings({ ...kept, ...entry });
    const unstated = Object.keys(kept ?? {}).filter((field) => !(field in entry));
    if (unstated.length > 0 && !stored.inServerFile.tools.has(id)) {
      const message = `${id} keeps its stored ${unstated.join(", ")}. To clear a setting, give it as null or prune.`;
      plan.warnings.push({ path: ["tools", id], message });
    }
    return [id, Object.keys(after).length > 0 ? after : undefined];
  });
  // A deleted source's cards and rules wait for its return.
  const leaving = new Set(plan.sources.flatMap(({ name, after }) => (after ? [] : name)));
  const stays = (source: string): boolean => stored.sources.has(source) && !leaving.has(source);
  const pruned = [...stored.tools.keys()].filter((id) => prunable(id) && stays(sourceOf(id)));
  plan.tools = stepsOf(stated, (id) => stored.tools.get(id), pruned);
}

/** A file that says nothing of policies or groups must not lift their guards or end their access. */
function optionalSteps<State extends object>(
  plan: Plan,
  section: "policies" | "groups",
  stated: [string, State][] | undefined,
  held: Map<string, State>,
  pruned: string[],
): Step<State>[] {
  if (stated) return stepsOf(stated, (name) => held.get(name), pruned);
  if (pruned.length > 0) {
    const message = `No file has a ${section} section, so these ${section} stay: ${cutText(pruned.join(", "), 300)}. To remove them all, write ${section}: {}.`;
    plan.warnings.push({ path: [section], message });
  }
  return [];
}

/** What must change for the server to hold the manifest. Only `prune` takes away what is not stated. */
export function planOf(manifest: Manifest, stored: Stored, prune: boolean): Plan {
  const prunable = (section: "agents" | "policies" | "groups"): string[] =>
    [...stored[section].keys()].filter((name) => prune && !stored.inServerFile[section].has(name));
  const agents = stepsOf(
    Object.entries(manifest.agents),
    (name) => stored.agents.get(name),
    prunable("agents"),
  );
  const plan: Plan = {
    sources: [],
    tools: [],
    agents,
    policies: [],
    groups: [],
    problems: [],
    warnings: [],
  };
  planSources(plan, manifest, stored, prune);
  planTools(plan, manifest, stored, prune);
  const grants =
    manifest.groups &&
    Object.entries(manifest.groups).map(([name, grant]): [string, Grant] => [
      name,
      tidyGrant(grant),
    ]);
  const policies = manifest.policies && Object.entries(manifest.policies);
  plan.policies = optionalSteps(plan, "policies", policies, stored.policies, prunable("policies"));
  plan.groups = optionalSteps(plan, "groups", grants, stored.groups, prunable("groups"));
  return plan;
}

/** A source's other fields can hold a secret, or a whole spec. */
const SHOWN = [
  ...["type", "transport", "access", "tools", "review", "include", "exclude"],
  ...["timeoutMs", "maxConcurrentCalls", "capture", "elicitation"],
];

function secretsOf(settings?: ConnectionSettings): Record<string, string | undefined> {
  const oauth = typeof settings?.oauth === "object" ? settings.oauth : undefined;
  const queryOf = (url?: string): string | undefined => url && /[?#].*/s.exec(url)?.[0];
  return {
    clientSecret: oauth?.clientSecret,
    "tokenUrl.query": queryOf(oauth?.tokenUrl),
    "revocationUrl.query": queryOf(oauth?.revocationUrl),
  };
}

/** The setting as routes show it, and by name the secrets in it that differ. */
function connectionFields(
  step: Step<{ connections?: ConnectionSettings }>,
): PlannedChange["fields"] {
  const [was, will] = [step.before?.connections, step.after?.connections];
  const [before, after] = [was && shownConnections(was), will && shownConnections(will)];
  const secrets = differingFields({ ...step, before: secretsOf(was), after: secretsOf(will) });
  return [
    ...(canonicalJson(before) === canonicalJson(after)
      ? []
      : [{ field: "connections", before, after }]),
    ...secrets.map((field) => ({ field: `connections.oauth.${field}`, hidden: true as const })),
  ];
}

function changeOf(kind: PlannedChange["kind"], step: Step<object>): PlannedChange {
  const [before, after] = [step.before, step.after] as (Record<string, unknown> | undefined)[];
  const fields = differingFields(step).flatMap((field): PlannedChange["fields"] => {
    if (kind === "source" && field === "connections") return connectionFields(step);
    if (kind === "source" && !SHOWN.includes(field)) return [{ field, hidden: true }];
    return [{ field, before: before?.[field], after: after?.[field] }];
  });
  return { action: before ? (after ? "change" : "remove") : "add", kind, name: step.name, fields };
}

export function changesOf({ sources, tools, policies, agents, groups }: Plan): PlannedChange[] {
  return [
    ...sources.map((step) => changeOf("source", step)),
    ...tools.map((step) => changeOf("tool", step)),
    ...policies.map((step) => changeOf("policy", step)),
    ...agents.map((step) => changeOf("agent", step)),
    ...groups.map((step) => changeOf("group", step)),
  ];
}
