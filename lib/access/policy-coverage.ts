// Which of today's tools a policy covers, for operators to look at.
import { z } from "zod";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { currentMirror, type Mirror, shownVersionOf, type ToolRecord } from "@/lib/catalog/mirror";
import { Failure } from "@/lib/platform/errors";
import { byId, type Page, type PageQuery, pageOfSorted, pageSchema } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { dependsOnClass } from "./called-tool";
import { policiesOn } from "./policies-on";
import { type AppliedPolicy, appliedPolicy, type Policy } from "./policy";
import {
  askingCondition,
  type CoveredTool,
  coverageOf,
  isGuard,
  mayCoverSource,
  patternOf,
  type Scope,
} from "./policy-terms";

export const policyWarningSchema = z.object({ field: z.string(), message: z.string() });
export type PolicyWarning = z.output<typeof policyWarningSchema>;

export const coveredToolSchema = z.object({ id: z.string(), sideEffect: z.enum(SIDE_EFFECTS) });

export const coverageSchema = pageSchema(
  coveredToolSchema.extend({
    hasOwnGuard: z.boolean().describe("The tool has an `approval` or `allowIf` of its own"),
    otherPolicies: z.array(z.string()).describe("Those that guard it too"),
  }),
).extend({
  covers: z.int(),
  alone: z.int().describe("How many of the covered tools nothing else guards"),
  warnings: z.array(policyWarningSchema),
});
export type Coverage = z.output<typeof coverageSchema>;

type Listed = CoveredTool & { tool: ToolRecord };

const MOST_ENTRY_WARNINGS = 10;
const BATCH = 200;

/** By source. */
function listedTools(mirror: Mirror): Map<string, Listed[]> {
  const listed = new Map<string, Listed[]>([...mirror.sources.keys()].map((name) => [name, []]));
  for (const tool of mirror.tools.values()) {
    const version = tool.listed && !tool.source.deleted && shownVersionOf(tool);
    if (version)
      listed.get(tool.source.name)?.push({ id: tool.id, sideEffect: version.sideEffect, tool });
  }
  return listed;
}

async function filtered<Item>(items: Item[], test: (item: Item) => boolean): Promise<Item[]> {
  const kept: Item[] = [];
  await inSlices(inBatches(items, BATCH), (batch) => kept.push(...batch.filter(test)));
  return kept;
}

function hasOwnGuard({ approval, allowIf }: ToolRecord): boolean {
  return isGuard({ approval: approval ?? undefined, allowIf: allowIf ?? undefined });
}

function guardingNames(mirror: Mirror, tool: CoveredTool): string[] {
  return policiesOn(mirror, tool)
    .filter(isGuard)
    .map(({ name }) => name);
}

export function idleWarnings(policy: Policy): PolicyWarning[] {
  const message = "This policy asks and refuses nothing. Give it an approval or an allowIf.";
  return isGuard(policy) ? [] : [{ field: "approval", message }];
}

async function scopeWarnings(
  { tools, sideEffects }: Scope,
  named: Listed[],
  covers: number,
): Promise<PolicyWarning[]> {
  if (covers === 0) {
    const why = named.length > 0 ? `: none that it names is ${sideEffects?.join(" or ")}` : "";
    const message = `This policy covers no tool today${why}. It will cover those that match later.`;
    return [{ field: named.length > 0 ? "sideEffects" : "tools", message }];
  }
  const ids = new Set(named.map(({ id }) => id));
  const idle = await filtered([...tools.entries()], ([, entry]) =>
    entry.includes("*") ? !named.some(coverageOf({ tools: [entry] })) : !ids.has(patternOf(entry)),
  );
  return idle.slice(0, MOST_ENTRY_WARNINGS).map(([index, entry]) => ({
    field: `tools.${index}`,
    message: `${entry} matches no tool today.`,
  }));
}

async function survey(
  tools: Map<string, Listed[]>,
  policy: Policy,
): Promise<{ covered: Listed[]; warnings: PolicyWarning[] }> {
  const near = [...tools].flatMap(([source, own]) => (mayCoverSource(policy, source) ? [own] : []));
  const named = await filtered(
    ([] as Listed[]).concat(...near),
    coverageOf({ tools: policy.tools }),
  );
  const covered = policy.sideEffects ? await filtered(named, coverageOf(policy)) : named;
  const warnings = [
    ...idleWarnings(policy),
    ...(await scopeWarnings(policy, named, covered.length)),
  ];
  return { covered, warnings };
}

export interface Standing {
  covers: number;
  warnings: PolicyWarning[];
}

/** Says of any policy how many of today's tools it covers, and why it may not do what was meant. */
export function standingIn(mirror: Mirror): (policy: Policy) => Promise<Standing> {
  const tools = listedTools(mirror);
  return async (policy) => {
    const { covered, warnings } = await survey(tools, policy);
    return { covers: covered.length, warnings };
  };
}

/** The tools that `policy` would cover in place of the one called `name`. */
export async function coverage(
  mirror: Mirror,
  policy: Policy,
  query: PageQuery & { name?: string; alone?: boolean },
): Promise<Coverage> {
  const { covered, warnings } = await survey(listedTools(mirror), policy);
  const othersOn = (one: Listed): string[] =>
    guardingNames(mirror, one).filter((name) => name !== query.name);
  const alone = await filtered(
    covered,
    (one) => !hasOwnGuard(one.tool) && othersOn(one).length === 0,
  );
  const page = pageOfSorted((query.alone ? alone : covered).sort(byId), query);
  const items = page.items.map((one) => ({
    id: one.id,
    sideEffect: one.sideEffect,
    hasOwnGuard: hasOwnGuard(one.tool),
    otherPolicies: othersOn(one),
  }));
  return { ...page, items, covers: covered.length, alone: alone.length, warnings };
}

export async function listPoliciesOn(
  ctx: RequestContext,
  id: string,
): Promise<{ items: AppliedPolicy[] }> {
  const mirror = await currentMirror(ctx);
  const tool = mirror.tools.get(id);
  if (!tool) throw new Failure("not_found", `There is no tool ${id}.`);
  const sideEffect = shownVersionOf(tool)?.sideEffect ?? "unknown";
  return { items: policiesOn(mirror, { id, sideEffect }).map(appliedPolicy) };
}

/** A condition on every call of a source, such as one on the plan, was not written for its destructive tools. */
function isMeantFor(source: string, policy: Policy): boolean {
  if (askingCondition(policy)?.trim() === "true") return true;
  const namesAll = coverageOf({ tools: policy.tools })({ id: `${source}.`, sideEffect: "read" });
  const singlesOut = !namesAll || !(policy.sideEffects?.includes("read") ?? true);
  return isGuard(policy) && (singlesOut || dependsOnClass(policy));
}

/** A source's destructive tools that have no guard of their own, and no policy that is meant for them. */
export async function listUnguarded(
  ctx: RequestContext,
  source: string,
  query: PageQuery,
): Promise<Page<CoveredTool>> {
  const mirror = await currentMirror(ctx);
  if (mirror.sources.get(source)?.deleted !== false) {
    throw new Failure("not_found", `There is no source named ${source}.`);
  }
  const isDestructive = coverageOf({ tools: [`${source}.*`], sideEffects: ["destructive"] });
  const unguarded = await filtered(
    listedTools(mirror).get(source) ?? [],
    (one) =>
      isDestructive(one) &&
      !hasOwnGuard(one.tool) &&
      !policiesOn(mirror, one).some((policy) => isMeantFor(source, policy)),
  );
  return pageOfSorted(
    unguarded.map(({ id, sideEffect }) => ({ id, sideEffect })).sort(byId),
    query,
  );
}
