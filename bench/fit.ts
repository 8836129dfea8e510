// Fits the ranker's weights and writes them, then scores each set with weights fitted without it.
//   npm run bench:fit -- FOLDER [--quick]
// FOLDER is that of bench/search-quality.ts. --quick stops once the weights are written.
// The whole run takes about ten minutes.
// Each measure gets two weights, one for short requests and one for long, that make the labelled
// tools likeliest. Relevance is a logistic regression on catalogs whole, cut down, with phrases and
// without a model. An API that is left out still shares the off-topic requests with the others.
// Not fitted, but constants in the code: the weights of BM25's fields, the shortlist, the parts'
// votes, and an owner's `phrases`, `notFor`, `useInstead` and `preconditions`.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Weights } from "@/lib/discovery/ranking/weights";
import { examplesOf } from "./fit/examples";
import { fitRanking } from "./fit/ranking";
import { fitRelevance } from "./fit/relevance";
import { withModel } from "./search-quality/cached-model";
import { figure, mean, meanOf, ndcg, printTable } from "./search-quality/metrics";
import { productAnswers, snapshotOf } from "./search-quality/product";
import { outcomeOf, printOutcomes } from "./search-quality/real-apis";
import { fittedApis, offTopicRequests, publicSets } from "./search-quality/sets";

const FILE = new URL("../lib/discovery/ranking/weights.json", import.meta.url);

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" } },
});
const sets = publicSets(positionals[0]);
const apis = fittedApis();

await withModel(async (model) => {
  const { ranking, relevance } = await examplesOf(sets, apis, model);
  const fitWithout = (name?: string): Weights => ({
    ranking: fitRanking(ranking.filter(({ set }) => set !== name)),
    relevance: fitRelevance(relevance.filter(({ set }) => set !== name)),
  });
  const json = JSON.stringify(fitWithout(), null, 2);
  writeFileSync(FILE, `${json.replace(/\[\s+(\S+)\s+(\S+)\s+\]/g, "[$1 $2]")}\n`);
  if (values.quick) return;

  const scores: number[] = [];
  for (const { name, documents, requests } of sets) {
    const members = await snapshotOf(documents, model);
    const answers = await productAnswers(members, requests, model, { weights: fitWithout(name) });
    scores.push(meanOf(ndcg, answers, requests));
  }
  printTable("Public sets, each left out of the fitting", [
    ["", ...sets.map(({ name }) => name), "mean"],
    ["nDCG@5", ...[...scores, mean(scores)].map(figure)],
  ]);
  const offTopic = offTopicRequests();
  const outcomes = [];
  for (const api of apis) {
    outcomes.push(await outcomeOf(api, offTopic, model, { weights: fitWithout(api.name) }));
  }
  printOutcomes("Real APIs, each left out of the fitting", outcomes);
});
