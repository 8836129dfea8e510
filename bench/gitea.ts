// Connections and users' sign-in, against real Giteas in a real browser. It stops at the first failure.
//   npm run check:gitea [-- connections | sign-in]
// It times nothing and is not part of CI. It needs Chromium, and takes `gitea` from PATH or
// installs it from conda-forge. Each part starts two Giteas and two nodes on loopback.
import { startCompany } from "./gitea/company";
import { signInStepsIn } from "./gitea/sign-in-steps";
import { stepsIn } from "./gitea/steps";
import { type Defer, startWorld } from "./gitea/world";

type Steps = Record<string, () => Promise<void>>;

const PARTS: Record<string, (defer: Defer) => Promise<Steps>> = {
  connections: async (defer) => stepsIn(await startWorld(defer)),
  "sign-in": async (defer) => signInStepsIn(await startCompany(defer), defer),
};

process.env.TOOLCRIB_SKIP_BUILD = "1";
const asked = process.argv[2];
if (asked && !PARTS[asked]) throw new Error(`The parts are ${Object.keys(PARTS).join(" and ")}.`);
for (const [part, start] of Object.entries(PARTS)) {
  if (asked && asked !== part) continue;
  const cleanUps: (() => unknown)[] = [];
  try {
    const steps = Object.entries(await start((cleanUp) => cleanUps.unshift(cleanUp)));
    for (const [name, step] of steps) {
      await step().catch((error: unknown) => {
        console.error(`failed  ${name}`);
        throw error;
      });
      console.log(`passed  ${name}`);
    }
    console.log(`\nAll ${steps.length} steps of ${part} passed.\n`);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
