import type { AgentTool } from "@/lib/catalog/agent-tool";
import { alertOfMismatch } from "@/lib/catalog/digest-alerts";
import { agentToolOf, hydrate } from "@/lib/catalog/hydrate";
import type { VersionRecord } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import { downFor } from "@/lib/catalog/source-health";
import { Failure, isFailure, loggable } from "@/lib/platform/errors";
import { cutText } from "@/lib/platform/text";
import { searchableNow } from "@/lib/runs/allowed-now";
import { limitSearches } from "@/lib/runs/limit-rate";
import type { RunContext } from "@/lib/runs/run-context";
import type { Candidate, VersionRef } from "@/lib/traces/event";
import { languageHint } from "@/lib/traces/language-hint";
import { type EventDraft, inStage } from "@/lib/traces/record";
import { languageToTry } from "./language/language-to-try";
import {
  askedFor,
  type BoundedSearch,
  type Portion,
  portionOf,
  summaryOf,
  withRunLimits,
} from "./portion";
import { type RankRequest, rankTools } from "./rank-tools";
import { LONGEST_REQUEST } from "./ranking/query";
import type { SearchReply, SearchRequest } from "./search-request";

type Found =
  | ({ status: "ok" | "fallback" } & Portion)
  | { status: "no_relevant_tool"; terms: string[]; hint?: string; language?: string };

const DOWN = "Its backend is down. Try again later, or tell the user.";

function refOf(version: VersionRecord): VersionRef {
  return { id: version.tool.id, version: version.number };
}

function unavailable(cause?: unknown): Failure {
  const message = "Tool search is not working now. Try again shortly, or tell the user.";
  return new Failure("discovery_unavailable", message, { cause });
}

/**
 * Ranks again as if every backend were up. One ranking of both kinds would let a tool that is down
 * make the others look relevant.
 */
async function missedForOutage(
  ctx: RunContext,
  request: RankRequest,
  down: string[],
): Promise<VersionRef[]> {
  const { isRelevant, candidates } = await rankTools(ctx, request);
  const versions = isRelevant ? candidates.map(({ version }) => version) : [];
  return versions.filter(({ tool }) => down.includes(tool.source.name)).map(refOf);
}

/** A search that has its answer does not fail for want of a hint. */
async function adviceOnLanguage(
  ctx: RunContext,
  slots: SlotSet,
  query: string,
): Promise<{ hint: string; language: string } | undefined> {
  const language = await languageToTry(ctx, slots, query).catch((error: unknown) => {
    ctx.log.warn(loggable(error), "the language of a run's tools could not be told");
  });
  return language ? { hint: languageHint(language), language } : undefined;
}

async function find(
  ctx: RunContext,
  request: BoundedSearch,
  event: EventDraft<"search">,
  isTrial: boolean,
): Promise<Found> {
  const down = await downFor(ctx, ctx.mirror, ctx.subject.principal);
  const { slots, withDown, count, fallback, narrowing } = searchableNow(ctx, down);
  const { query, limit, domain, state } = request;
  event.query = cutText(query, LONGEST_REQUEST);
  event.detail = { searched: count, limit, filtered: Boolean(domain), narrowing, candidates: [] };
  if (ctx.repairedFields?.length) event.detail.repairedFields = ctx.repairedFields;
  if (!isTrial) await limitSearches(ctx);
  const { tenantId: tenant } = ctx.subject.principal;
  const searcher = isTrial ? undefined : { tenant, signal: ctx.signal };
  const asked = { query, limit, domain, state, searcher };
  try {
    const ranking = await rankTools(ctx, { ...asked, slots });
    const again = { ...asked, slots: withDown, byWordsAlone: ranking.modelBusy };
    const missed = withDown ? await missedForOutage(ctx, again, down) : [];
    if (missed.length > 0) event.detail.unavailable = missed;
    if (ranking.modelBusy) event.detail.modelBusy = true;
    const { ranker, relevance, parts, terms } = ranking;
    const candidates = ranking.candidates.map(
      ({ version, score, signals }): Candidate => ({
        ...refOf(version),
        score,
        signals,
      }),
    );
    event.detail = { ...event.detail, ranker, relevance, parts, tokens: 0 };
    if (!ranking.isRelevant) {
      event.outcome = "no_relevant_tool";
      event.detail.nearest = candidates;
      const advice = missed.length === 0 && (await adviceOnLanguage(ctx, slots, query));
      if (advice) event.detail.language = advice.language;
      return { status: "no_relevant_tool", terms, ...advice };
    }
    const ranked = ranking.candidates.map(({ version }) => version);
    const named = askedFor(ranked, request);
    const portion = named ? portionOf([named], { query }) : portionOf(ranked, request);
    if (named) event.detail.lookUp = true;
    const { versions, whole } = portion;
    event.detail.candidates = versions.map((version, at) => ({
      ...(candidates[ranked.indexOf(version)] as Candidate),
      ...(at >= whole && { brief: true }),
    }));
    if (!named && versions.length < ranked.length)
      event.detail.overBudget = candidates.slice(versions.length);
    event.detail.tokens = portion.tokens;
    return { status: "ok", ...portion };
  } catch (error) {
    if (isFailure(error, "cancelled")) throw error;
    ctx.log.error(loggable(error), "no ranker could answer a search");
    event.detail.ranker = "none";
    if (fallback.length === 0) throw unavailable(error);
    // All with their schemas, since no search could fetch one later.
    const portion = portionOf(fallback, { ...request, schemas: undefined });
    event.outcome = "fallback";
    event.failed = true;
    event.detail.candidates = portion.versions.map(refOf);
    event.detail.tokens = portion.tokens;
    return { status: "fallback", ...portion };
  }
}

/** A definition that does not have its digest is withheld, and no other tool takes its place. */
function hydrateFound(ctx: RunContext, versions: VersionRecord[]): Promise<AgentTool[]> {
  return inStage(ctx, "hydrate", async (event) => {
    const { verified, mismatched } = await hydrate(ctx, versions).catch((error: unknown) => {
      ctx.log.error(loggable(error), "the definitions that a search found could not be read");
      throw unavailable(error);
    });
    event.detail.verified = verified.length;
    if (mismatched.length > 0) {
      event.outcome = "digest_mismatch";
      event.failed = true;
      event.detail.mismatched = mismatched.map(refOf);
      for (const version of mismatched) await alertOfMismatch(ctx, version);
    }
    if (verified.length === 0) throw unavailable();
    return verified.map(agentToolOf);
  });
}

/**
 * Finds the few tools of the run's snapshot that fit a request, with their exact definitions. A trial
 * is the release gate's, and uses neither the tenant's rate limits nor its turns at the model.
 */
export async function searchSnapshot(
  ctx: RunContext,
  request: SearchRequest,
  { isTrial = false } = {},
): Promise<SearchReply> {
  const bounded = withRunLimits(ctx.run, request);
  const { found, missed } = await inStage(ctx, "search", async (event) => ({
    found: await find(ctx, bounded, event, isTrial),
    missed: event.detail.unavailable,
  }));
  const outage = missed && { unavailable: missed.map(({ id }) => ({ id, reason: DOWN })) };
  if (found.status === "no_relevant_tool") {
    const filters = { domain: request.domain, state: request.state };
    return { ...found, tools: [], filters, snapshotId: ctx.run.snapshot.id, ...outage };
  }
  const tools = await hydrateFound(ctx, found.versions);
  if (found.status === "fallback" || bounded.schemas === undefined) {
    return { status: found.status, tools, ...outage };
  }
  const brief = new Set(found.versions.slice(found.whole).map(({ tool }) => tool.id));
  const more = tools
    .filter(({ id }) => brief.has(id))
    .map(({ id, description, sideEffect }) => ({
      id,
      summary: summaryOf(description),
      sideEffect,
    }));
  return { status: "ok", tools: tools.filter(({ id }) => !brief.has(id)), more, ...outage };
}
