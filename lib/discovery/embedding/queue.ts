import { openPace } from "@/lib/platform/pace";
import type { Vector } from "../ranking/vector";
import { type Embedder, embeddable } from "./embedder";

/** Whom a search's texts are embedded for. */
export interface Searcher {
  tenant: string;
  /** Fires when nobody waits for them any longer. */
  signal?: AbortSignal | undefined;
}

export type Asker = Searcher | "background";

/** Shares one model. Each tenant has a line, and the lines take turns, a step at a time. */
export interface EmbeddingQueue {
  /** Undefined for a search that was left, waited too long, or found its tenant's line full. */
  embed(texts: string[], asker: Asker): Promise<Vector[] | undefined>;
}

interface Job {
  texts: string[];
  vectors: Vector[];
  characters: number;
  finish(vectors: Vector[] | undefined): void;
  fail(error: unknown): void;
}

interface Line {
  /** Unset for background work. */
  tenant: string | undefined;
  jobs: Set<Job>;
  characters: number;
  isServed: boolean;
}

/** Of one tenant's waiting searches: a dozen of the longest, or hundreds of the usual kind. */
export const MOST_WAITING_CHARACTERS = 40_000;
/** What a short search counts as. */
const FEWEST_CHARACTERS = 100;
/** A longer search is heavy work, and is paced. */
export const LIGHT_CHARACTERS = 400;
/** A search that has waited this long goes on without the model. */
const PATIENCE_MS = 10_000;
/** Background work goes last, but a flood of searches must not keep a sync from ending. */
export const MOST_STEPS_AHEAD_OF_BACKGROUND = 20;

export function openQueue(embedder: Embedder): EmbeddingQueue {
  const pace = openPace("model_pace");
  /** In the order of their turns. */
  const lines = new Map<Line["tenant"], Line>();
  let steps = 0;
  let stepsAheadOfBackground = 0;
  let wake: NodeJS.Timeout | undefined;

  function nextLine(): Line | undefined {
    const background = lines.get(undefined)?.isServed ? undefined : lines.get(undefined);
    if (background && stepsAheadOfBackground >= MOST_STEPS_AHEAD_OF_BACKGROUND) return background;
    let soonestMs = Number.POSITIVE_INFINITY;
    for (const line of lines.values()) {
      if (line.tenant === undefined || line.isServed) continue;
      const restMs = pace.restMs(line.tenant);
      if (restMs === 0) return line;
      soonestMs = Math.min(soonestMs, restMs);
    }
    if (Number.isFinite(soonestMs)) wake = setTimeout(serve, soonestMs);
    return background;
  }

  function serve(): void {
    while (steps < embedder.capacity.stepsAtOnce) {
      clearTimeout(wake);
      const line = nextLine();
      if (!line) return;
      const isPassedOver = line.tenant !== undefined && lines.has(undefined);
      stepsAheadOfBackground = isPassedOver ? stepsAheadOfBackground + 1 : 0;
      void step(line);
    }
  }

  async function step(line: Line): Promise<void> {
    const urgency = line.tenant === undefined ? "background" : "search";
    const batch = nextTexts(line, embedder.capacity.textsInStep[urgency]);
    const texts = batch.map(({ text }) => text);
    const began = performance.now();
    steps++;
    line.isServed = true;
    try {
      const vectors = await embedder.embed(texts, urgency);
      for (const [at, vector] of vectors.entries()) batch[at]?.job.vectors.push(vector);
      for (const { job } of batch) {
        if (job.vectors.length === job.texts.length) job.finish(job.vectors);
      }
    } catch (error) {
      for (const { job } of batch) job.fail(error);
    }
    if (line.tenant !== undefined && batch.some(({ job }) => job.characters > LIGHT_CHARACTERS)) {
      pace.spend(line.tenant, performance.now() - began);
    }
    steps--;
    line.isServed = false;
    lines.delete(line.tenant);
    if (line.jobs.size > 0) lines.set(line.tenant, line);
    serve();
  }

  function join(line: Line, texts: string[], asker: Asker): Promise<Vector[] | undefined> {
    const signal = asker === "background" ? undefined : asker.signal;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => job.finish(undefined);
      const patience = asker === "background" ? undefined : setTimeout(giveUp, PATIENCE_MS);
      function leave(): void {
        if (!line.jobs.delete(job)) return;
        line.characters -= job.characters;
        if (line.jobs.size === 0 && !line.isServed) lines.delete(line.tenant);
        clearTimeout(patience);
        signal?.removeEventListener("abort", giveUp);
      }
      const job: Job = {
        texts,
        vectors: [],
        characters: Math.max(texts.join("").length, FEWEST_CHARACTERS),
        finish(vectors) {
          leave();
          resolve(vectors);
        },
        fail(error) {
          leave();
          reject(error);
        },
      };
      signal?.addEventListener("abort", giveUp);
      line.jobs.add(job);
      line.characters += job.characters;
      lines.set(line.tenant, line);
      serve();
    });
  }

  return {
    async embed(texts, asker) {
      if (texts.length === 0) return [];
      const tenant = asker === "background" ? undefined : asker.tenant;
      const line = lines.get(tenant) ?? { tenant, jobs: new Set(), characters: 0, isServed: false };
      if (asker !== "background") {
        if (asker.signal?.aborted || line.characters >= MOST_WAITING_CHARACTERS) return undefined;
        pace.notice(asker.tenant);
      }
      return join(line, texts.map(embeddable), asker);
    },
  };
}

function nextTexts({ jobs }: Line, most: number): { job: Job; text: string }[] {
  const batch: { job: Job; text: string }[] = [];
  for (const job of jobs) {
    const done = job.vectors.length;
    for (const text of job.texts.slice(done, done + most - batch.length)) batch.push({ job, text });
    if (batch.length === most) break;
  }
  return batch;
}
