// One read at a time through Toolcrib, authorized, traced and logged, in turns with the same read
// sent straight to its backend and, for MCP, through a Node proxy that only forwards. The official
// client speaks MCP on all three ways. An instant backend shows the overhead against the proxy's;
// one that takes 20 ms shows what a caller would notice.
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { callOf, send, startRun } from "./http";
import { type McpSource, openMcpPaths, REVISIONS } from "./mcp-paths";
import { withBackends } from "./with-backends";

const TURNS = { instant: 4000, slow: 400 };

function report(path: string, tool: string, direct: number, ours: number, proxy?: number): void {
  const isSlow = tool === "slow";
  const baseline = isSlow ? direct : (proxy ?? direct);
  const pace = isSlow ? "In 20 ms" : "At once";
  printRow(path, pace, direct.toFixed(2), proxy?.toFixed(2) ?? "", against(ours, baseline, 2));
  if (isSlow) target(ours <= 1.15 * direct, `${path} within 1.15× of direct`);
  else if (proxy) target(ours <= 1.8 * proxy, `${path} within 1.8× of a bare proxy`);
}

export function benchCalls(): Promise<void> {
  return withBackends(async (node, backends) => {
    const run = await startRun(node);
    printHeading("Agent → backend", "Backend answers", "Direct, ms", "Proxy, ms", "Toolcrib, ms");
    for (const [tool, turns] of Object.entries(TURNS)) {
      for (const source of Object.keys(REVISIONS) as McpSource[]) {
        const paths = await openMcpPaths(node, backends, source);
        const [direct = 0, proxy = 0, ours = 0] = await mediansInTurns(
          turns,
          [paths.direct, paths.proxy, paths.toolcrib].map((call) => () => call(tool)),
        );
        report(`MCP → MCP, ${REVISIONS[source]}`, tool, direct, ours, proxy);
        await paths.close();
      }
      const [direct = 0, ours = 0] = await mediansInTurns(turns, [
        () => send({ method: "GET", url: `${backends.http}/${tool}` }),
        () => send(callOf(node, run, `http.${tool}`)),
      ]);
      report("HTTP → OpenAPI", tool, direct, ours);
    }
  });
}
