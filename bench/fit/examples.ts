import { readQuery } from "@/lib/discovery/ranking/query";
import { shortlistFor } from "@/lib/discovery/ranking/shortlist";
import { draftedPhrases, withDrafts } from "../search-quality/phrases";
import { type BenchModel, meaningOf, snapshotOf } from "../search-quality/product";
import { withPhrases } from "../search-quality/public-sets";
import { type LabelledRequest, type LabelledSet, offTopicRequests } from "../search-quality/sets";
import { type RankingExample, rankingExample } from "./ranking";
import { type RelevanceExample, relevanceExample } from "./relevance";

/** A catalog as some deployment would have it, and how much its requests count together. */
interface Setting {
  set: LabelledSet;
  share: number;
  isByWords?: boolean;
  /** A public set has a tool for nearly anything, so no request is known to be off its topic. */
  isPublic?: boolean;
  /** Ranking is not learned from it. A small catalog is too easy. */
  isForDeclining?: boolean;
}

export interface Examples {
  ranking: RankingExample[];
  relevance: RelevanceExample[];
}

const MOST_REQUESTS = 600;
const PADDINGS = [
  "can you $& for me today",
  "I need to $& before the weekend",
  "please $&, it is urgent",
];

/** The tools that the first few requests need, as a small server would have them. */
function cutDown(set: LabelledSet, count: number): LabelledSet {
  const ids = new Set(set.requests.slice(0, count).map(({ groups }) => groups[0]?.[0]));
  return {
    ...set,
    documents: set.documents.filter(({ id }) => ids.has(id)),
    requests: set.requests.filter(({ groups }) => groups.flat().some((id) => ids.has(id))),
  };
}

/** With all its drafted phrases; and in turn with one each, with many, or on every other tool. */
function withCards(api: LabelledSet, turn: number): LabelledSet[] {
  const phrases = draftedPhrases(api.name);
  if (!phrases) return [];
  const padded = (phrase: string): string[] => [
    phrase,
    ...PADDINGS.map((one) => phrase.replace(/.+/, one)),
  ];
  const variants: ((own: string[], at: number) => string[])[] = [
    (own) => own.slice(0, 1),
    (own) => own.flatMap(padded),
    (own, at) => (at % 2 ? own : []),
  ];
  const others = variants.filter((_, at) => at !== turn % variants.length);
  return [withDrafts(api, phrases), ...others.map((change) => withDrafts(api, phrases, change))];
}

/** The fit would learn to hold phrases against a tool, which no owner who writes some wants. */
function hasGaps({ documents }: LabelledSet): boolean {
  return documents.some(({ card }) => !card);
}

function settingsOf(sets: LabelledSet[], apis: LabelledSet[]): Setting[] {
  const shareOf = ({ requests }: LabelledSet): number => requests.length / 220;
  return [
    ...sets.flatMap((set) => {
      const share = 1.5 * Math.min(1, Math.sqrt(set.requests.length / 200));
      const phrased = set.name === "toole" ? [withPhrases(set)] : [];
      return [set, ...phrased].flatMap((one, at) => [
        { set: one, share: at ? 0.5 : share, isPublic: true },
        { set: one, share: 0.15, isPublic: true, isByWords: true },
      ]);
    }),
    ...apis.flatMap((api, turn) => [
      { set: api, share: shareOf(api) },
      { set: api, share: shareOf(api) / 10, isByWords: true },
      { set: cutDown(api, turn % 2 ? 7 : 25), share: 0.15, isForDeclining: true },
      { set: cutDown(api, turn % 2 ? 25 : 7), share: 0.01, isForDeclining: true, isByWords: true },
      ...withCards(api, turn).flatMap((set) => [
        { set, share: shareOf(api) / 2, isForDeclining: hasGaps(set) },
        { set, share: shareOf(api) / 20, isForDeclining: hasGaps(set), isByWords: true },
      ]),
    ]),
  ];
}

/** What the ranker measures for every request of every setting. It depends on no weight. */
export async function examplesOf(
  sets: LabelledSet[],
  apis: LabelledSet[],
  model: BenchModel,
): Promise<Examples> {
  const examples: Examples = { ranking: [], relevance: [] };
  const offTopic = offTopicRequests();
  for (const { set, share, isByWords, isPublic, isForDeclining } of settingsOf(sets, apis)) {
    const members = await snapshotOf(set.documents, model);
    async function add(all: LabelledRequest[]): Promise<void> {
      const every = Math.ceil(all.length / (isByWords ? MOST_REQUESTS / 4 : MOST_REQUESTS));
      const requests = all.filter((_, at) => at % every === 0);
      const from = { set: set.name, share: share / requests.length };
      for (const { query: text, groups } of requests) {
        const query = readQuery(members, text);
        const meaning = isByWords ? undefined : await meaningOf(query, model);
        const shortlist = shortlistFor(members, query, meaning);
        examples.relevance.push(
          relevanceExample(shortlist, groups.length > 0, {
            ...from,
            share: from.share / (isPublic ? 2 : 1),
          }),
        );
        if (groups.length > 0 && !isForDeclining)
          examples.ranking.push(rankingExample(shortlist, groups, from));
      }
    }
    await add(set.requests);
    if (!isPublic) await add(offTopic);
  }
  return examples;
}
