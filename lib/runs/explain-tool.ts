import type { Subject } from "@/lib/access/condition";
import {
  type Exclusion,
  frozenJudge,
  type Judge,
  judgeOf,
  ruleExclusions,
} from "@/lib/access/eligibility";
import { deciderOf, type Verdict } from "@/lib/access/verdict";
import { currentMirror, type Mirror, type VersionRecord } from "@/lib/catalog/mirror";
import { rulesOf, statesAt } from "@/lib/catalog/revisions";
import type { RequestContext } from "@/lib/platform/request";
import type { Narrowing, TraceEvent, VersionRef } from "@/lib/traces/event";
import { readEvents } from "@/lib/traces/read-events";
import type { Explanation, SearchFate } from "./explanation";
import { getRun } from "./run-store";

const EXPLAINED_SEARCHES = 10;

type Fate = Pick<SearchFate, "fate" | "rank" | "exclusions">;

/**
 * The record says whether a rule passed. Evaluating it again only supplies the reasons, and may
 * find none once retention has erased the run's `context`, or if the directory was what changed.
 */
function judgeThen(rules: Mirror["rules"], passedRules: string[], subject: Subject): Judge {
  const frozen = frozenJudge(passedRules);
  const again = judgeOf(rules, subject);
  return (ruleId) =>
    frozen(ruleId).length > 0 && again(ruleId).length > 0 ? again(ruleId) : frozen(ruleId);
}

/** From 1; 0 if the list does not have the tool. */
function placeIn(list: VersionRef[] | undefined, toolId: string): number {
  return (list ?? []).findIndex(({ id }) => id === toolId) + 1;
}

function rankedFate(search: TraceEvent<"search">, toolId: string, returned: number): Fate {
  if (search.failed) return { fate: "search_failed" };
  if (search.outcome === "no_relevant_tool") {
    return { fate: "nothing_relevant", rank: placeIn(search.detail.nearest, toolId) || undefined };
  }
  const dropped = placeIn(search.detail.overBudget, toolId);
  return dropped ? { fate: "over_budget", rank: returned + dropped } : { fate: "below_cut" };
}

/** Makes the function that says what had taken the version away by a search, if anything had. */
async function lossOf(
  ctx: RequestContext,
  mirror: Mirror,
  subject: Subject,
  { tool, number }: VersionRecord,
): Promise<(search: TraceEvent<"search">) => Promise<Fate | undefined>> {
  const { status, statusAt, sunsetAt } = await ctx.db.toolVersion.findUniqueOrThrow({
    where: { toolId_number: { toolId: tool.id, number } },
  });
  const ends = [status === "revoked" ? statusAt : null, sunsetAt];
  async function exclusionsAt({ revision, passedRules }: Narrowing): Promise<Exclusion[]> {
    const state = (await statesAt(ctx, mirror, revision)).find((one) => one.tool === tool);
    if (!state) return [];
    return ruleExclusions(state, judgeThen(await rulesOf(ctx, state), passedRules, subject));
  }
  return async (search) => {
    const { narrowing } = search.detail;
    if (!narrowing) return undefined;
    if (ends.some((end) => end && end <= new Date(search.at))) return { fate: "withdrawn" };
    const exclusions = await exclusionsAt(narrowing);
    if (exclusions.length > 0) return { fate: "ruled_out", exclusions };
    return narrowing.down.includes(tool.source.name) ? { fate: "source_down" } : undefined;
  };
}

function absent(id: string): Verdict {
  const out = { version: null, eligible: false, direct: false, fallback: false };
  return { id, ...out, exclusions: [{ reason: "not_in_catalog" }] };
}

/**
 * Why a tool, by id or name, was in or out of a run's snapshot, by the rules of that time, and what
 * the run's searches (or the one `request`) did with it.
 */
export async function explainTool(
  ctx: RequestContext,
  runId: string,
  { tool, request }: { tool: string; request?: string },
): Promise<Explanation> {
  const { snapshot, subject } = await getRun(ctx, runId);
  const mirror = await currentMirror(ctx);
  const states = await statesAt(ctx, mirror, snapshot.revision);
  const state = states.find((one) => one.tool.id === tool || one.tool.name === tool);
  const rules = state ? await rulesOf(ctx, state) : mirror.rules;
  const decide = deciderOf(judgeThen(rules, snapshot.passedRules, subject), snapshot.selection);
  const verdict = state ? decide(state) : absent(tool);

  const events = await readEvents(ctx, runId, { withQueries: true });
  const searches = events.filter((one) => one.stage === "search");
  const withheldIn = new Set(
    events
      .filter((one) => one.stage === "hydrate" && placeIn(one.detail.mismatched, verdict.id))
      .map((one) => one.requestId),
  );
  const offers = searches.filter(
    (one) => placeIn(one.detail.candidates, verdict.id) && !withheldIn.has(one.requestId),
  );
  const counts = { searchCount: searches.length, offeredCount: offers.length };
  if (!state?.version || !verdict.eligible || verdict.direct) {
    return { ...verdict, ...counts, searches: [] };
  }

  const lossBy = await lossOf(ctx, mirror, subject, state.version);
  const asked = searches.filter(({ requestId }) => !request || requestId === request);
  const fates: SearchFate[] = [];
  for (const search of asked.slice(-EXPLAINED_SEARCHES)) {
    const { requestId, at, query, detail } = search;
    const returned = detail.candidates?.length ?? 0;
    const rank = placeIn(search.detail.candidates, verdict.id);
    const fate: Fate = rank
      ? { fate: withheldIn.has(requestId) ? "digest_mismatch" : "offered", rank }
      : ((await lossBy(search)) ?? rankedFate(search, verdict.id, returned));
    fates.push({ requestId, at, query, returned, filtered: detail.filtered === true, ...fate });
  }
  return { ...verdict, ...counts, searches: fates };
}
