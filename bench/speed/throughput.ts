// As many reads as the official client can send to an instant MCP server, through Toolcrib and
// through a proxy that only forwards. The two take turns, and the figure is the median round.
import { against, median, printHeading, printRow, target } from "../measure";
import { type Call, type McpSource, openMcpPaths, REVISIONS } from "./mcp-paths";
import { withBackends } from "./with-backends";

const SECONDS = 5;
const ROUNDS = 3;

/** A call that fails ends the benchmark. */
async function callsASecond(call: Call, atOnce: number): Promise<number> {
  const start = performance.now();
  let calls = 0;
  const keepCalling = async (): Promise<void> => {
    for (; performance.now() - start < SECONDS * 1000; calls++) await call("instant");
  };
  await Promise.all(Array.from({ length: atOnce }, keepCalling));
  return (calls * 1000) / (performance.now() - start);
}

export function benchThroughput(): Promise<void> {
  return withBackends(async (node, backends) => {
    printHeading("Revision", "Calls at once", "Proxy, a second", "Toolcrib, a second");
    for (const source of Object.keys(REVISIONS) as McpSource[]) {
      const { proxy, toolcrib, close } = await openMcpPaths(node, backends, source);
      for (const warmUp of [proxy, toolcrib]) await callsASecond(warmUp, 16);
      for (const atOnce of [16, 64]) {
        const rounds: [number, number][] = [];
        for (let round = 0; round < ROUNDS; round++) {
          rounds.push([await callsASecond(proxy, atOnce), await callsASecond(toolcrib, atOnce)]);
        }
        const baseline = median(rounds.map(([one]) => one));
        const ours = median(rounds.map(([, one]) => one));
        printRow(REVISIONS[source], atOnce, baseline.toFixed(0), against(ours, baseline, 0));
        target(ours >= baseline / 2, `half a bare proxy's load, ${atOnce} calls at once`);
      }
      await close();
    }
  });
}
