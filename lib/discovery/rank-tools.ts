import { currentMirror, type VersionRecord } from "@/lib/catalog/mirror";
import { hasSlot, type SlotSet } from "@/lib/catalog/slot-set";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { charged } from "@/lib/platform/turns";
import { activeSlots } from "./active-slots";
import { embedPassingTexts } from "./embedding/embed-texts";
import type { Model } from "./embedding/model";
import { LIGHT_CHARACTERS, type Searcher } from "./embedding/queue";
import { amongDrafts, type Drafts } from "./live/drafts";
import { indexVersions } from "./live/index-versions";
import { liveIndex } from "./live/live-index";
import { membersNow } from "./live/members-now";
import type { Meaning } from "./ranking/match";
import { inDomain, type Members } from "./ranking/members";
import { type Query, readQuery, textsToEmbed } from "./ranking/query";
import { rank } from "./ranking/rank";
import type { Signals } from "./signals";

export interface RankRequest {
  query: string;
  limit: number;
  /** The versions to rank, such as those of `searchableNow`. By default, all active ones in reach. */
  slots?: SlotSet | undefined;
  domain?: string | undefined;
  state?: string | undefined;
  /** Ranked in place of the stored cards, for this request alone. */
  drafts?: Drafts | undefined;
  searcher?: Searcher | undefined;
  byWordsAlone?: boolean;
}

export interface RankedVersion {
  version: VersionRecord;
  /** The sum of `signals`. */
  score: number;
  signals: Signals;
}

export interface ToolRanking {
  ranker: "hybrid" | "lexical";
  /** The model is in use, but had no time or no answer for this request. */
  modelBusy: boolean;
  /** If not, a search answers `no_relevant_tool`, and the candidates are only the nearest misses. */
  isRelevant: boolean;
  /** How well the best tool fits; 1 is just enough. */
  relevance: number;
  /** Best first. */
  candidates: RankedVersion[];
  /** How many parts the request was read as. */
  parts: number;
  /** The words that were searched for. */
  terms: string[];
}

/** The console and the release gate share one line for the model. No tenant has an empty id. */
const OPERATORS: Searcher = { tenant: "" };

async function meaningOf(
  model: Model,
  query: Query,
  searcher: Searcher,
): Promise<Meaning | undefined> {
  if (model.state.status !== "ready") return undefined;
  const { scale } = model.state;
  const vectors = await embedPassingTexts(model, textsToEmbed(query), searcher);
  return vectors && { vectors, scale };
}

/** The ranking behind a search, for any set of versions. It starts no run and leaves no trace. */
export async function rankTools(ctx: RequestContext, request: RankRequest): Promise<ToolRanking> {
  const live = liveIndex(ctx);
  const mirror = await currentMirror(ctx);
  const slots = request.slots ?? activeSlots(ctx, mirror);
  await indexVersions(ctx, live, mirror, slots);
  const drafts = await request.drafts?.();
  function among<Result>(use: (members: Members) => Result): Result {
    const work = (): Result =>
      use(inDomain(amongDrafts(live, membersNow(live, slots), drafts), request.domain));
    // What a short search costs depends on the catalog, which is none of the tenant's doing.
    return request.query.length > LIGHT_CHARACTERS ? charged(ctx, work) : work();
  }

  const query = among((members) => readQuery(members, request.query, request.state));
  const { searcher = OPERATORS, byWordsAlone } = request;
  const meaning = byWordsAlone ? undefined : await meaningOf(live.model, query, searcher);
  if (searcher.signal?.aborted) {
    throw new Failure("cancelled", "The search was cancelled by its caller.");
  }
  const ranking = among((members) => rank(members, query, { limit: request.limit, meaning }));
  return {
    ...ranking,
    ranker: meaning ? "hybrid" : "lexical",
    modelBusy: !meaning && live.model.state.status === "ready",
    candidates: ranking.candidates.flatMap(({ id, score, signals }) => {
      const version = mirror.tools.get(id)?.versions.findLast(({ slot }) => hasSlot(slots, slot));
      return version ? [{ version, score, signals }] : [];
    }),
    parts: Math.max(query.parts.length, 1),
    terms: [...query.whole.words],
  };
}
