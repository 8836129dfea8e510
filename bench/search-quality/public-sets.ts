import type { Card } from "@/lib/catalog/card";
import { cardSchema } from "@/lib/catalog/card";
import type { Signal } from "@/lib/discovery/signals";
import { denseOnly, fused, plainBm25 } from "./baselines";
import { startMeilisearchBaseline } from "./meilisearch";
import { type Answer, figure, mean, meanOf, ndcg, printTable } from "./metrics";
import { type BenchModel, productAnswers, snapshotOf } from "./product";
import type { LabelledSet } from "./sets";

const PRODUCT = "Toolcrib";
const LEXICAL = "Toolcrib, no model";
const LEAST_MEAN = 0.7;
const LEAST_GAIN_FROM_PHRASES = 0.08;
/** Those that weigh a plain request against a tool without a card. */
const DROPPED: Signal[] = ["meaning", "words", "title", "intent", "arguments", "lookup", "parts"];

/** nDCG@5 by ranker, with a figure for each set. */
type Scores = Map<string, number[]>;

function record(scores: Scores, ranker: string, set: LabelledSet, answers: Answer[]): void {
  scores.set(ranker, [...(scores.get(ranker) ?? []), meanOf(ndcg, answers, set.requests)]);
}

function printScores(title: string, sets: LabelledSet[], scores: Scores): void {
  printTable(title, [
    ["nDCG@5", ...sets.map(({ name }) => name), "mean"],
    ...[...scores].map(([ranker, row]) => [ranker, ...[...row, mean(row)].map(figure)]),
  ]);
}

function shortfallsOf(sets: LabelledSet[], scores: Scores): string[] {
  const [own = [], lexical = []] = [scores.get(PRODUCT), scores.get(LEXICAL)];
  return [
    ...(mean(own) < LEAST_MEAN ? [`mean nDCG@5 is under ${LEAST_MEAN}`] : []),
    ...[...scores]
      .filter(([ranker, row]) => ranker !== PRODUCT && mean(row) >= mean(own))
      .map(([ranker]) => `${ranker} ranks as well or better`),
    ...sets
      .filter((_, at) => (own[at] ?? 0) <= (lexical[at] ?? 0))
      .map(({ name }) => `the model adds nothing on ${name}`),
  ];
}

export async function benchBaselines(sets: LabelledSet[], model: BenchModel): Promise<string[]> {
  const scores: Scores = new Map();
  const meilisearch = await startMeilisearchBaseline();
  if (!meilisearch) console.error("Meilisearch is not installed, so its row is left out.");
  try {
    for (const set of sets) {
      const members = await snapshotOf(set.documents, model);
      const [bm25, dense] = [plainBm25(set), await denseOnly(set, model)];
      record(scores, PRODUCT, set, await productAnswers(members, set.requests, model));
      record(
        scores,
        LEXICAL,
        set,
        await productAnswers(members, set.requests, model, { isByWords: true }),
      );
      record(scores, "Rank fusion", set, fused(bm25, dense));
      record(scores, "Dense only", set, dense);
      record(scores, "Plain BM25", set, bm25);
      if (meilisearch) record(scores, "Meilisearch", set, await meilisearch.answers(set));
    }
  } finally {
    await meilisearch?.stop();
  }
  printScores("Beside the baselines", sets, scores);
  return shortfallsOf(sets, scores);
}

export async function benchSignals(sets: LabelledSet[], model: BenchModel): Promise<string[]> {
  const scores: Scores = new Map();
  for (const set of sets) {
    const members = await snapshotOf(set.documents, model);
    record(scores, "Every signal", set, await productAnswers(members, set.requests, model));
    for (const signal of DROPPED) {
      const answers = await productAnswers(members, set.requests, model, { without: [signal] });
      record(scores, `Without ${signal}`, set, answers);
    }
  }
  printScores("Dropping each signal", sets, scores);
  return [];
}

/** Every other request goes on its tool's card, as an owner would accept it; the rest are asked. */
export function withPhrases(set: LabelledSet): LabelledSet {
  const phrases = new Map<string, string[]>();
  for (const { query, groups } of set.requests.filter((_, at) => at % 2 === 0)) {
    for (const id of groups.flat()) phrases.set(id, [...(phrases.get(id) ?? []), query]);
  }
  const cardOf = (id: string): Card | null =>
    phrases.has(id) ? cardSchema.parse({ phrases: phrases.get(id) }) : null;
  return {
    name: set.name,
    documents: set.documents.map((document) => ({ ...document, card: cardOf(document.id) })),
    requests: set.requests.filter((_, at) => at % 2 === 1),
  };
}

export async function benchPhrases(sets: LabelledSet[], model: BenchModel): Promise<string[]> {
  const plain = sets.find(({ name }) => name === "toole");
  if (!plain) return ["the folder has no toole set to take phrases from"];
  const { documents, requests } = withPhrases(plain);
  const snapshots = [await snapshotOf(plain.documents, model), await snapshotOf(documents, model)];
  const rows = [["nDCG@5", "no cards", "phrases", "gain"]];
  const shortfalls: string[] = [];
  for (const ranker of [PRODUCT, LEXICAL]) {
    const trial = { isByWords: ranker === LEXICAL };
    const scores: number[] = [];
    for (const members of snapshots) {
      scores.push(meanOf(ndcg, await productAnswers(members, requests, model, trial), requests));
    }
    const [before = 0, after = 0] = scores;
    rows.push([ranker, ...[before, after, after - before].map(figure)]);
    if (after - before < LEAST_GAIN_FROM_PHRASES) shortfalls.push(`phrases add little: ${ranker}`);
  }
  printTable("Half of toole's requests as card phrases, asked the other half", rows);
  return shortfalls;
}
