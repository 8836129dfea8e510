// Starts a node with no source, in turns with one whose overdue sources accept a connection and
// never answer. The first round only sets them up; the figure is the median of the others.
import { startHttpBackend } from "@/test/support/http-backend";
import { newDataDir, type RealNode, startRealNode } from "@/test/support/real-node";
import { against, elapsedMs, median, printHeading, printRow, target } from "../measure";

const HUNG = 20;
const ROUNDS = 5;

export async function benchHungBackends(): Promise<void> {
  const silent = await startHttpBackend();
  silent.answer = () => undefined;
  const settings = [0, HUNG].map((sources) => ({
    sources,
    // Every source is overdue at each start.
    env: { TOOLCRIB_DATA_DIR: newDataDir(), TOOLCRIB_SYNC_INTERVAL_SECONDS: "1" },
    times: [] as number[],
  }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { sources, env, times } of settings) {
      let node: RealNode | undefined;
      const ms = await elapsedMs(async () => {
        node = await startRealNode(env);
      });
      if (round > 0) times.push(ms);
      for (let count = 0; round === 0 && count < sources; count++) {
        await node?.admin.ok("PUT", `sources/hung${count}`, { type: "mcp", url: silent.url });
        await node?.admin.ok("POST", `sources/hung${count}/sync`);
      }
      await (round === ROUNDS ? node?.remove() : node?.stop());
    }
  }
  await silent.close();
  const [none = 0, hung = 0] = settings.map(({ times }) => median(times) / 1000);
  printHeading("Start-up with no source, s", `With ${HUNG} hung, s`, "Requests left hanging");
  printRow(none.toFixed(2), against(hung, none, 2), silent.requests.length);
  target(hung <= 1.1 * none, "hung backends do not slow the start");
}
