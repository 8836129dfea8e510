// Times the built product against a baseline from the same run, and fails if a target is missed.
//   npm run bench [-- PART… --sizes 1000,10000 --quick-import --soak-minutes 2 --connections 1000]
// Each part starts the product with a Postgres of its own. Its method is at the top of its file in
// `speed/`.

import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { benchAuthority } from "./speed/authority";
import { benchCallLog } from "./speed/call-log";
import { benchCalls } from "./speed/calls";
import { benchCaptures } from "./speed/captures";
import { benchConnections } from "./speed/connections";
import { benchHistory } from "./speed/history";
import { benchHungBackends } from "./speed/hung-backends";
import { benchJson } from "./speed/json";
import { benchNeighbours } from "./speed/neighbours";
import { benchPolicies } from "./speed/policies";
import { benchResults } from "./speed/results";
import { benchScale } from "./speed/scale";
import { benchSoak } from "./speed/soak";
import { benchThroughput } from "./speed/throughput";
import { benchTokens } from "./speed/tokens";

const { values, positionals: asked } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: "string", default: "1000,10000,100000" },
    "quick-import": { type: "boolean", default: false },
    "soak-minutes": { type: "string", default: "30" },
    connections: { type: "string", default: "10000" },
  },
});

const PARTS: Record<string, () => Promise<void>> = {
  calls: benchCalls,
  policies: benchPolicies,
  connections: () => benchConnections(Number(values.connections)),
  json: benchJson,
  throughput: benchThroughput,
  scale: () => benchScale(values.sizes.split(",").map(Number), values["quick-import"]),
  neighbours: benchNeighbours,
  results: benchResults,
  captures: benchCaptures,
  authority: benchAuthority,
  hung: benchHungBackends,
  history: benchHistory,
  "call-log": benchCallLog,
  tokens: benchTokens,
  soak: () => benchSoak(Number(values["soak-minutes"])),
};

const unknown = asked.find((name) => !(name in PARTS));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(PARTS).join(", ")}.`);

process.env.TOOLCRIB_SKIP_BUILD = "1";
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.version}`);
for (const [name, part] of Object.entries(PARTS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n## ${name}\n`);
  await part();
  console.log(`\nLoad average: ${loadavg()[0]?.toFixed(1)}`);
}
