// Imports real OpenAPI specs, and fails unless they come in whole and within bounds.
//   npm run bench:import [-- convert server]
// It installs about 800 MB of specs into ~/.cache/toolcrib/specs, or the folder that
// TOOLCRIB_BENCH_SPECS names.
import { benchConversion } from "./import/convert";
import { benchServer } from "./import/server";

const PARTS = { convert: benchConversion, server: benchServer };
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in PARTS));
if (unknown) throw new Error(`"${unknown}" is not a part; name convert, server or neither.`);

for (const [name, part] of Object.entries(PARTS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  for (const shortfall of await part()) {
    console.error(`FAILED: ${shortfall}`);
    process.exitCode = 1;
  }
}
