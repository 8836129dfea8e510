// The product's deciding functions over a catalog in memory. What Postgres would store is kept in
// plain objects, and reaches the mirror as the rows that a node would read.
import { digestOf } from "@/lib/catalog/digest";
import { applyChanges, emptyMirror, versionsIn } from "@/lib/catalog/mirror";
import { planVersion } from "@/lib/catalog/plan-version";
import { modelName } from "@/lib/catalog/tool-name";
import { readDocument, textsOf } from "@/lib/discovery/ranking/document";
import { inDomain, membersOf } from "@/lib/discovery/ranking/members";
import { readQuery, textsToEmbed } from "@/lib/discovery/ranking/query";
import { rank } from "@/lib/discovery/ranking/rank";
import {
  addTool,
  createToolIndex,
  removeTool,
  setMeaning,
} from "@/lib/discovery/ranking/tool-index";
import { quantize } from "@/lib/discovery/ranking/vector";
import { authorizeNow } from "@/lib/execution/authorize-now";
import { refuseIfEnded, resolveInSnapshot } from "@/lib/execution/select-call";
import { canonicalJson, sha256 } from "@/lib/platform/json";
import { allowedNow, searchableNow } from "@/lib/runs/allowed-now";
import { freezeSnapshot, membershipOf } from "@/lib/runs/snapshot";
import { at, type CoreScenario, SOURCES, vectorOf } from "./arbitraries";
import { allows, placeOf, subjectNow } from "./oracle";

export const refOf = ({ tool, number }): string => `${tool.id}@${number}`;

const vectorsOf = (texts: string[]) =>
  new Map(texts.map((text) => [text, quantize(vectorOf(text))]));
const ruleIdOf = (access): string | null => access && JSON.stringify(access);
const activeOf = (tool) => tool.versions.find(({ status }) => status === "active");

function definitionOf(name: string, { description, inputSchema, annotations }) {
  const { readOnlyHint, destructiveHint } = annotations;
  const sideEffect = readOnlyHint ? "read" : destructiveHint ? "destructive" : "write";
  const binding = { type: "mcp", url: "http://127.0.0.1/mcp", operation: name };
  return { description, inputSchema, sideEffect, binding };
}

function agentOf({ direct, discoverable, fallback }) {
  const entry = (pattern, when) => (when ? { [pattern]: when } : pattern);
  return {
    tools: [entry(direct.id, direct.when)],
    discoverable_tools: [entry(`${discoverable.prefix}*`, discoverable.when)],
    fallback_tools: fallback ? ["*"] : [],
  };
}

/**
 * The tools whose ids are in `absent` are kept from the product altogether, while every step still
 * happens to the same tool as it would with them.
 */
export async function openCoreWorld(scenario: CoreScenario, absent = new Set<string>()) {
  const mirror = emptyMirror();
  const index = createToolIndex();
  const indexed = new Map();
  const unindexed = new Set();
  const keyring = { hash: (value) => sha256(canonicalJson(value)) };
  const ctx = { rooms: {}, config: {}, keyring, mirror };
  const sources = scenario.sources.map((one, n) => ({ ...one, name: SOURCES[n], down: false }));
  const tools = [];
  const runs = [];
  let epoch = 0;

  function reindex(tool): void {
    unindexed.delete(tool);
    for (const { number, definition } of tool.versions) {
      const { id, card } = tool;
      const key = refOf({ tool, number });
      if (indexed.has(key)) removeTool(index, indexed.get(key));
      const reading = readDocument({ id, name: modelName(id), card, ...definition });
      indexed.set(key, addTool(index, reading));
      setMeaning(index, indexed.get(key), reading.passages, vectorsOf(textsOf(reading.passages)));
    }
  }

  function publish(...touched): void {
    const changed = touched.filter(({ id }) => !absent.has(id));
    const rules = [...sources, ...changed].flatMap(({ access }) => access ?? []);
    epoch++;
    applyChanges(mirror, {
      epoch,
      revision: epoch,
      sources: sources.map(({ name, access, down }) => ({ name, ruleId: ruleIdOf(access), down })),
      tools: changed.map((tool) => ({
        id: tool.id,
        sourceName: tool.source.name,
        enabled: tool.enabled,
        ruleId: ruleIdOf(tool.access),
        card: tool.card,
        activeVersion: activeOf(tool)?.number ?? null,
        allowIf: null,
        epoch,
      })),
      versions: changed.flatMap(({ id, versions }) =>
        versions.map(({ definition, ...row }) => ({ ...row, toolId: id })),
      ),
      rules: rules.map((definition) => ({ id: ruleIdOf(definition), definition })),
      agents: [],
      policies: [],
    });
    for (const tool of changed) unindexed.add(tool);
  }

  /** Stores what `planVersion` makes of a listing. Without `content`, the tool is no longer listed. */
  function sync(tool, content) {
    const definition = content && definitionOf(tool.name, content);
    const next = content && { definition, digest: digestOf(tool.id, definition) };
    const { retire, create } = planVersion(tool.versions, next, tool.source.review);
    for (const { number, status } of retire) tool.versions[number - 1].status = status;
    if (create) {
      tool.versions[create.number - 1] = {
        ...create,
        ...next,
        sideEffect: definition.sideEffect,
        wasActive: create.status === "active",
        tokens: definition.description.length,
        replacement: null,
        sunsetAt: null,
      };
    }
    return Object.assign(tool, { listed: definition, content: content ?? tool.content });
  }

  function list(source, name: string, content) {
    const id = `${source.name}.${name}`;
    const fresh = { id, name, source, first: content, enabled: true, access: null, card: null };
    if (!tools.some((tool) => tool.id === id)) tools.push({ ...fresh, versions: [] });
    return sync(
      tools.find((tool) => tool.id === id),
      content,
    );
  }

  function patch(tool, fields): void {
    publish(Object.assign(tool, fields));
  }

  function revoke(tool, version, replacement = null): void {
    Object.assign(version, { status: "revoked", revokedByOwner: true, replacement });
    publish(tool);
  }

  /** What a run that began now should hold, by the oracle. */
  function expectedFor(run) {
    return tools.flatMap((tool) => {
      const version = activeOf(tool);
      const place = version && allows(run, tool) && placeOf(run, tool.id, version.sideEffect);
      return place && place !== "out" ? [{ tool, version, place }] : [];
    });
  }

  async function start({ request, agent: drawn }): Promise<void> {
    const direct = drawn && { ...drawn.direct, id: at(tools, drawn.direct.pick).id };
    const agent = drawn && { ...drawn, direct };
    const principal = { ...request.principal, userId: "user", flags: [] };
    const subject = { principal, context: request.context, input: {} };
    const frozen = freezeSnapshot(ctx, mirror, subject, agent ? agentOf(agent) : undefined);
    const snapshot = JSON.parse(JSON.stringify(frozen));
    const run = { agent, subject, snapshot, membership: await membershipOf(ctx, mirror, snapshot) };
    runs.push({ ...run, expected: expectedFor(run) });
  }

  const STEPS = {
    add: (tool, { name, content }) => publish(list(tool.source, name, content)),
    rewrite: (tool, { content }) => publish(sync(tool, content)),
    reword: (tool, { description }) => publish(sync(tool, { ...tool.content, description })),
    revert: (tool) => publish(sync(tool, tool.first)),
    remove: (tool) => publish(sync(tool, undefined)),
    sourceRule(tool, { access }) {
      tool.source.access = access;
      publish();
    },
    outage(tool, { down }) {
      tool.source.down = down;
      publish();
    },
    toolRule: (tool, { access }) => patch(tool, { access }),
    enable: (tool, { enabled }) => patch(tool, { enabled }),
    card: (tool, { card }) => patch(tool, { card }),
    revoke: (tool) => revoke(tool, tool.versions[0]),
    replace: (tool, { other }) => revoke(tool, tool.versions.at(-1), at(tools, other).id),
    deprecate(tool, { isPastSunset }) {
      const sunsetAt = isPastSunset ? 1 : Number.MAX_SAFE_INTEGER;
      Object.assign(activeOf(tool) ?? {}, {
        status: "deprecated",
        deprecatedByOwner: true,
        sunsetAt,
      });
      publish(tool);
    },
    directory: (_, { pick, facts }) => Object.assign(at(runs, pick), { facts }),
    start: (_, step) => start(step),
  };

  for (const source of sources) {
    for (const { name, ...content } of source.tools) list(source, name, content);
  }
  tools.forEach((tool, n) => {
    const { card, other, access } = scenario.settings[n];
    Object.assign(tool, { access, card: card && { ...card, useInstead: [at(tools, other).id] } });
  });
  publish(...tools);
  for (const step of scenario.runs) await start(step);

  const inRun = (run) => ({ ...ctx, run, membership: run.membership, subject: subjectNow(run) });
  const searchable = (run) =>
    searchableNow(
      inRun(run),
      sources.filter(({ down }) => down).map(({ name }) => name),
    );

  return {
    mirror,
    tools,
    runs,
    expectedFor,
    take: (step) => STEPS[step.kind](at(tools, step.pick), step),
    membersOf: (run): string[] => versionsIn(mirror, run.membership.eligible).map(refOf).sort(),
    /** The versions that the run is given upfront, may find, and gets when search is down. */
    offered(run) {
      const { slots, fallback } = searchable(run);
      return {
        direct: allowedNow(inRun(run), run.membership.direct).map(refOf),
        searchable: versionsIn(mirror, slots).map(refOf).sort(),
        fallback: fallback.map(refOf),
      };
    },
    search(run, text: string, { hybrid = false, domain = undefined, limit = 20 } = {}) {
      // Every version, hidden or not, as on a node that other runs have searched.
      unindexed.forEach(reindex);
      const versions = versionsIn(mirror, searchable(run).slots);
      const slots = Uint32Array.from(versions, (version) => indexed.get(refOf(version)).slot);
      const members = inDomain(membersOf(index, slots), domain);
      const query = readQuery(members, text);
      const scale = { related: 0.8, unrelated: 0.3 };
      const meaning = hybrid ? { vectors: vectorsOf(textsToEmbed(query)), scale } : undefined;
      return { ...rank(members, query, { limit, meaning }), terms: [...query.whole.words] };
    },
    /** The version that a call would run, or what its caller is told instead. */
    async call(run, request: { tool: string; version?: number }) {
      try {
        const scope = inRun(run);
        const version = resolveInSnapshot(scope, request, { detail: {} });
        refuseIfEnded(scope, version);
        await authorizeNow(scope, { version, arguments: {} });
        return { ran: refOf(version) };
      } catch (error) {
        const { code, message, stage, details } = error;
        if (!code) throw error;
        return { code, message, stage, details };
      }
    },
  };
}

export type CoreWorld = Awaited<ReturnType<typeof openCoreWorld>>;
