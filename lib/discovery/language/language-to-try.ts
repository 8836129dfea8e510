import { Worker } from "node:worker_threads";
import { type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import { entryPath } from "@/lib/platform/package-root";
import type { RunContext } from "@/lib/runs/run-context";
import { readOpenings } from "../operator-search/openings";
import { discoveryState } from "../state";
import type { Question, Verdict } from "./detect";

interface Thread {
  worker: Worker;
  /** It answers in the order in which it was asked. */
  waiting: ((answer: Verdict | Error) => void)[];
}

const SAMPLE = 24;

/**
 * The detector takes about 90 MB, and a third of a second to load. So a process loads it when a
 * search first finds nothing, and on a thread, where that holds up no other request.
 */
let thread: Thread | undefined;

function startThread(): Thread {
  const worker = new Worker(entryPath("detect-language"), { execArgv: [] });
  const waiting: Thread["waiting"] = [];
  worker.on("message", (verdict: Verdict) => waiting.shift()?.(verdict));
  worker.on("error", (error: Error) => {
    thread = undefined;
    for (const settle of waiting) settle(error);
  });
  worker.unref();
  return { worker, waiting };
}

function ask(question: Question): Promise<Verdict> {
  thread ??= startThread();
  const { worker, waiting } = thread;
  worker.postMessage(question);
  return new Promise((resolve, reject) => {
    waiting.push((answer) => (answer instanceof Error ? reject(answer) : resolve(answer)));
  });
}

/** The lowest digests: as good as a random draw, and no tool outside the set has a say in it. */
function sampleOf(versions: VersionRecord[]): VersionRecord[] {
  const sample: VersionRecord[] = [];
  for (const version of versions) {
    const at = sample.findLastIndex(({ digest }) => digest < version.digest) + 1;
    if (at === SAMPLE) continue;
    sample.splice(at, 0, version);
    if (sample.length > SAMPLE) sample.pop();
  }
  return sample;
}

async function descriptionsIn(ctx: RunContext, slots: SlotSet): Promise<string[]> {
  const openings = await readOpenings(ctx, sampleOf(versionsIn(ctx.mirror, slots)));
  return [...openings.values()].flatMap((text) => text || []);
}

/** The language of these tools, if the request is clearly in another. */
export async function languageToTry(
  ctx: RunContext,
  slots: SlotSet,
  request: string,
): Promise<string | undefined> {
  const known = discoveryState(ctx).languages;
  const had = known.get(slots);
  const tools = had ? { languages: had } : { descriptions: await descriptionsIn(ctx, slots) };
  const { languages, isForeign } = await ask({ request, tools });
  known.set(slots, languages);
  return isForeign ? languages[0] : undefined;
}
