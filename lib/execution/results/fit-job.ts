// Makes the answer to a call, or a page for a read, within a budget. It is pure, so that it can run
// on either thread.
import { gunzipSync, gzipSync } from "node:zlib";
import { amountIn, callToRead, cutsInWords, pathInWords, type Reader } from "./notes";
import { countBefore, mainOf, offsetOf, positionOf } from "./offsets";
import { BYTES_PER_TOKEN, bytesOf, bytesSent, type Packed, type Sent, tokensIn } from "./packed";
import { pageOf } from "./page";
import { shorten } from "./shorten";
import { type View, viewOf } from "./view";

interface Asked {
  reader: Reader;
  select?: string;
  maxTokens?: number;
}

export interface AnswerJob extends Asked {
  result: Packed;
  /** The model did not ask for the projection, or could not get the rest by asking again. */
  keepsWhole: boolean;
}

export interface FirstView extends Sent {
  wholeTokens: number;
  isProjected: boolean;
  /** Of what was over the budget, if anything was. */
  totalTokens?: number;
  /** The whole result, if the note promises it. */
  kept?: { compressed: Uint8Array; bytes: number };
}

export interface ReadJob extends Asked {
  /** As `kept` had it. */
  compressed: Uint8Array;
  offset: number;
}

type ReadPage = Sent & { nextOffset?: number };
type Refusal = { field: "select" | "offset"; problem: string };

export type FitJob = AnswerJob | ReadJob;
export type OutcomeOf<Job extends FitJob> = Job extends AnswerJob ? FirstView : ReadPage | Refusal;

/** What is sent of a result even if its note alone is over the budget. */
const LEAST_BYTES = 120;

/** A note's length depends on what was cut to make room for it. */
function withinBudget<Made extends Sent>(
  maxTokens: number | undefined,
  make: (room: number) => Made,
): Made {
  const budget = (maxTokens ?? Number.POSITIVE_INFINITY) * BYTES_PER_TOKEN;
  for (let room = budget; ; ) {
    const made = make(Math.max(room, LEAST_BYTES));
    const over = bytesSent(made) - budget;
    if (over <= 0 || room <= LEAST_BYTES) return made;
    room = Math.min(budget - bytesOf([made.note ?? ""]), room - Math.max(over, room / 20));
  }
}

function noteOf(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}

function firstView({ result, reader, maxTokens, keepsWhole }: AnswerJob, view: View): FirstView {
  const { parts, select, problem, caution } = view;
  const blocks = parts.map(({ block }) => block);
  const [bytes, wholeTokens] = [bytesOf(blocks), tokensIn(view.wholeBytes)];
  const failed = problem && `select was not applied: ${problem}.`;
  const isPartial = Boolean(caution) || (keepsWhole && select !== undefined && select !== "@");
  const wholeNote = noteOf(
    failed,
    isPartial && (caution || `Projected from about ${wholeTokens} tokens.`),
    isPartial && `For the whole, or with another select: ${callToRead(reader)}`,
  );
  const advice =
    parts.some(({ kind }) => kind === "json") &&
    `For just what you need, read it with a select (JMESPath${select ? " over the whole result, not this projection" : ""}) and no offset.`;

  const main = maxTokens === undefined ? undefined : mainOf(parts);
  const { totalTokens, ...sent } = withinBudget(
    maxTokens,
    (room): Sent & { totalTokens?: number } => {
      if (bytes <= room) return { content: blocks, note: wholeNote };
      const { content, cuts } = shorten(parts, room);
      // Without its white space, it may fit whole.
      if (!cuts[0]) return { content, note: wholeNote };
      const onward = callToRead(reader, { select, offset: offsetOf(main, cuts[0].position) });
      const shortened = `Shortened from about ${tokensIn(bytes)} tokens. Left out: ${cutsInWords(cuts)}.`;
      const note = noteOf(failed, caution, shortened, advice, `For the next page: ${onward}`);
      return { content, note, totalTokens: tokensIn(bytes) };
    },
  );
  const first = { ...sent, wholeTokens, totalTokens, isProjected: select !== undefined };
  if (!totalTokens && !isPartial) return first;
  const stored = Buffer.from(JSON.stringify(result));
  return { ...first, kept: { compressed: gzipSync(stored, { level: 1 }), bytes: stored.length } };
}

function readPage({ reader, maxTokens, offset }: ReadJob, view: View): ReadPage | Refusal {
  const { parts, select, problem, caution } = view;
  if (problem) return { field: "select", problem: `cannot be applied: ${problem}.` };
  const main = mainOf(parts);
  const from = positionOf(main, offset);
  if (from === undefined) {
    const problem = "must be one that a reply gave, as this is neither a list nor a text.";
    return { field: "offset", problem };
  }
  const blocks = parts.map(({ block }) => block);
  return withinBudget(maxTokens, (room): ReadPage => {
    if (from === 0 && bytesOf(blocks) <= room) return { content: blocks, note: caution };
    const { content, next, startsIn, endsIn } = pageOf(parts, from, room);
    if (content.length === 0) return { content, note: "There is nothing at or after this offset." };
    const isInside = startsIn?.length && !countBefore(main, from);
    const begun = isInside
      ? `This page begins inside ${pathInWords(startsIn)}.`
      : from === 0 && caution;
    if (next === undefined) return { content, note: noteOf(begun) };
    const read = countBefore(main, next);
    const unit = typeof main?.value === "string" ? "characters" : "items";
    const reached =
      main && read
        ? `${amountIn(`${main.value.length - read} of ${main.value.length} ${unit}`, main.path)} follow.`
        : `It stops ${endsIn?.length ? `inside ${pathInWords(endsIn)}` : "before the end"}.`;
    const nextOffset = offsetOf(main, next, offset);
    const onward = `Next: ${callToRead(reader, { select, offset: nextOffset })}`;
    return { content, note: noteOf(begun, reached, onward), nextOffset };
  });
}

/** Undefined if `steps` are too few for the projection, and more may be granted. */
export function runFitJob(job: FitJob, steps: number): OutcomeOf<FitJob> | undefined {
  const isAnswer = "result" in job;
  const result: Packed = isAnswer ? job.result : JSON.parse(gunzipSync(job.compressed).toString());
  const view = viewOf(result, job.select, steps);
  return view && (isAnswer ? firstView(job, view) : readPage(job, view));
}
