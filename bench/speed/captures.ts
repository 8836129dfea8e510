// What a source's `capture` adds to a small call that succeeds. Three sources that differ in
// nothing else are called in turns.
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { callOf, send, startRun } from "./http";
import { SPEC, withBackends } from "./with-backends";

const TURNS = 3000;
const SETTINGS = { off: undefined, errors: "errors", all: "all" };

export function benchCaptures(): Promise<void> {
  return withBackends(async (node, { http: baseUrl }) => {
    for (const [name, capture] of Object.entries(SETTINGS)) {
      await node.admin.addSource(name, { type: "openapi", spec: SPEC, baseUrl, capture });
    }
    const run = await startRun(node);
    const names = Object.keys(SETTINGS);
    const calls = names.map((name) => callOf(node, run, `${name}.instant`));
    const times = await mediansInTurns(
      TURNS,
      calls.map((call) => () => send(call)),
    );
    const [baseline = 0] = times;
    printHeading("`capture`", "Call, ms");
    for (const [at, name] of names.entries()) {
      const time = times[at] ?? Number.NaN;
      printRow(name, against(time, baseline, 2));
      target(time <= 1.15 * baseline, `${name}: within 1.15× of a call that is not captured`);
    }
    const { count } = await node.admin.ok("GET", "sources/all/captures");
    target(count >= TURNS, "every call was captured");
  });
}
