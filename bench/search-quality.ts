// Measures the product's own ranker, with abstention on, and fails where it misses a target.
//   npm run bench:search -- FOLDER [baselines] [signals] [phrases] [apis] [gitea] [unread]
// FOLDER has a subfolder for each public set, with tools.jsonl (id, name, description, inputSchema,
// annotations) and dev.jsonl (query, acceptable ids, and mode: any or all). It may also have
// gitea-phrases.txt, with lines of `operationId | phrase | …`. A declined request scores 0.
// The requests and phrases in `requests/` are model-written and model-labelled. Do not read those
// in `untouched` or `scored-once`, or look at which fail: they alone have shaped no weight, rule or
// word list. `test/ranking` is the quick check that CI runs.
import { withModel } from "./search-quality/cached-model";
import type { BenchModel } from "./search-quality/product";
import { benchBaselines, benchPhrases, benchSignals } from "./search-quality/public-sets";
import { benchFittedApis, benchGitea, benchUnread } from "./search-quality/real-apis";
import { fittedApis, publicSets } from "./search-quality/sets";

const [folder = "", ...asked] = process.argv.slice(2);
const sets = publicSets(folder);

const PARTS = {
  baselines: (model: BenchModel) => benchBaselines(sets, model),
  signals: (model: BenchModel) => benchSignals([...sets, ...fittedApis()], model),
  phrases: (model: BenchModel) => benchPhrases(sets, model),
  apis: benchFittedApis,
  gitea: (model: BenchModel) => benchGitea(folder, model),
  unread: benchUnread,
};
const unknown = asked.find((name) => !(name in PARTS));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(PARTS).join(", ")}.`);

await withModel(async (model) => {
  for (const [name, part] of Object.entries(PARTS)) {
    if (asked.length > 0 && !asked.includes(name)) continue;
    for (const shortfall of await part(model)) {
      console.error(`FAILED: ${shortfall}`);
      process.exitCode = 1;
    }
  }
});
