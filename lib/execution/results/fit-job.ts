// Projects, shortens and pages a result. It is pure, so that it can run on either thread.
import { gunzipSync, gzipSync } from "node:zlib";
import { messageOf } from "@/lib/platform/errors";
import { project } from "@/lib/platform/jmespath/project";
import { isContainer, type Json } from "@/lib/platform/json";
import { limitOf, OVERRUN, withinSteps } from "@/lib/platform/steps";
import { cutText } from "@/lib/platform/text";
import { amountIn, callToRead, cutsInWords, pathInWords, type Reader, shapeInWords } from "./notes";
import { countBefore, mainOf, offsetOf, positionOf } from "./offsets";
import { BYTES_PER_TOKEN, bytesOf, type Packed, type PackedBlock, tokensIn } from "./packed";
import { pageOf } from "./page";
import { jsonPart, type Part, partsOf } from "./parts";
import { shorten } from "./shorten";
import { countOf } from "./tree";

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

export interface ReadJob extends Asked {
  /** As `kept` had it. */
  compressed: Uint8Array;
  offset: number;
}

export interface Fitted {
  content: PackedBlock[];
  wholeTokens: number;
  isProjected: boolean;
  /** Of what was over the budget, if anything was. */
  totalTokens?: number;
  /** The whole result, if the notes promise it. */
  kept?: { compressed: Uint8Array; bytes: number };
  nextOffset?: number;
  /** Why a read cannot be answered. */
  refusal?: { field: "select" | "offset"; problem: string };
}

export type FitJob = AnswerJob | ReadJob;

/** About a second. Enough to filter and sort the largest result. */
export const MAX_SELECT_STEPS = 30_000_000;
/** What is sent of a result even if its note alone is over the budget. */
const LEAST_BYTES = 120;

interface View {
  parts: Part[];
  wholeBytes: number;
  /** Set if it was applied. */
  select?: string;
  /** Why `select` was not. */
  problem?: string;
  /** Set if it matched nothing. */
  hint?: string;
}

/** Undefined if fewer steps than the limit were granted, and were too few. */
function viewOf(result: Packed, select: string | undefined, steps: number): View | undefined {
  const { parts, json } = partsOf(result);
  const whole = { parts, wholeBytes: bytesOf(parts.map(({ block }) => block)) };
  if (select === undefined) return whole;
  if (json === undefined) return { ...whole, problem: "the result is not JSON" };
  let value: Json | typeof OVERRUN;
  try {
    value = withinSteps(steps, () => project(select, json));
  } catch (error) {
    return { ...whole, problem: cutText(messageOf(error), 300).replace(/\.$/, "") };
  }
  if (value === OVERRUN) {
    return steps < MAX_SELECT_STEPS
      ? undefined
      : { ...whole, problem: `it takes more than ${limitOf(steps)}` };
  }
  const isNothing = value === null || (isContainer(value) && countOf(value) === 0);
  const isMiss = isNothing && countOf(json) > 0;
  const hint = isMiss ? `select matched nothing. The result is ${shapeInWords(json)}.` : undefined;
  return { ...whole, parts: [jsonPart(value)], select, hint };
}

/** A note's length depends on what was cut to make room for it. */
function withinBudget<Made extends { content: PackedBlock[] }>(
  maxTokens: number | undefined,
  make: (room: number) => Made,
): Made {
  const budget = (maxTokens ?? Number.POSITIVE_INFINITY) * BYTES_PER_TOKEN;
  for (let room = budget; ; ) {
    const made = make(Math.max(room, LEAST_BYTES));
    const bytes = bytesOf(made.content);
    if (bytes <= budget || room <= LEAST_BYTES) return made;
    const note = bytesOf(made.content.slice(-1));
    room = Math.min(budget - note, room - Math.max(bytes - budget, room / 20));
  }
}

function withNote(
  content: PackedBlock[],
  ...sentences: (string | false | undefined)[]
): PackedBlock[] {
  const note = sentences.filter(Boolean).join(" ");
  return note ? [...content, note] : content;
}

function fitAnswer({ result, reader, maxTokens, keepsWhole }: AnswerJob, view: View): Fitted {
  const { parts, wholeBytes, select, problem, hint } = view;
  const blocks = parts.map(({ block }) => block);
  const [bytes, wholeTokens] = [bytesOf(blocks), tokensIn(wholeBytes)];
  const failed = problem && `select was not applied: ${problem}.`;
  const hasMore = select !== undefined && (keepsWhole || hint !== undefined) && select !== "@";
  const more =
    hasMore &&
    `${hint ?? `This is a projection of about ${wholeTokens} tokens.`} For the whole, or with another select: ${callToRead(reader)}`;

  const { content, isCut } = withinBudget(maxTokens, (room) => {
    if (bytes <= room) return { content: withNote(blocks, failed, more), isCut: false };
    const { content: less, cuts } = shorten(parts, room);
    // Without its white space, it may fit whole.
    if (!cuts[0]) return { content: withNote(less, failed, more), isCut: false };
    const offset = offsetOf(mainOf(parts), cuts[0].position);
    const isJson = parts.some(({ kind }) => kind === "json");
    const note = `Shortened from about ${tokensIn(bytes)} tokens. Left out: ${cutsInWords(cuts)}. For the rest: ${callToRead(reader, { select, offset })}`;
    const advice =
      isJson && ", or with a select (JMESPath) in place of the offset for just what you need";
    return { content: withNote(less, failed, `${note}${advice || ""}.`), isCut: true };
  });
  const fitted = { content, wholeTokens, isProjected: select !== undefined };
  if (!isCut && !hasMore) return fitted;
  const stored = Buffer.from(JSON.stringify(result));
  const kept = { compressed: gzipSync(stored, { level: 1 }), bytes: stored.length };
  return { ...fitted, kept, totalTokens: isCut ? tokensIn(bytes) : undefined };
}

function readPage({ reader, maxTokens, offset }: ReadJob, view: View): Fitted {
  const { parts, wholeBytes, select, problem, hint } = view;
  const fitted = {
    content: [],
    wholeTokens: tokensIn(wholeBytes),
    isProjected: select !== undefined,
  };
  if (problem)
    return { ...fitted, refusal: { field: "select", problem: `cannot be applied: ${problem}.` } };
  const main = mainOf(parts);
  const from = positionOf(main, offset);
  if (from === undefined) {
    const problem = "must be one that a reply gave, as this is neither a list nor a text.";
    return { ...fitted, refusal: { field: "offset", problem } };
  }
  const blocks = parts.map(({ block }) => block);
  const page = withinBudget(maxTokens, (room): Pick<Fitted, "content" | "nextOffset"> => {
    if (from === 0 && bytesOf(blocks) <= room) return { content: withNote(blocks, hint) };
    const { content, next, startsIn, endsIn } = pageOf(parts, from, room);
    if (content.length === 0) return { content: ["There is nothing at or after this offset."] };
    const isInside = (position?: number): boolean =>
      position !== undefined && !countBefore(main, position);
    const begun =
      isInside(from) && startsIn?.length ? `This page begins inside ${pathInWords(startsIn)}.` : "";
    if (next === undefined) return { content: withNote(content, begun) };
    const nextOffset = offsetOf(main, next, offset);
    const read = countBefore(main, next);
    const unit = typeof main?.value === "string" ? "characters" : "items";
    const reached =
      main && read
        ? `${amountIn(`${main.value.length - read} of ${main.value.length} ${unit}`, main.path)} follow.`
        : `It stops ${endsIn?.length ? `inside ${pathInWords(endsIn)}` : "before the end"}.`;
    const onward = `Next: ${callToRead(reader, { select, offset: nextOffset })}`;
    return { content: withNote(content, begun, reached, onward), nextOffset };
  });
  return { ...fitted, ...page };
}

/** Undefined if `steps` are too few for the projection, and more may be granted. */
export function runFitJob(job: FitJob, steps: number): Fitted | undefined {
  if ("result" in job) {
    const view = viewOf(job.result, job.select, steps);
    return view && fitAnswer(job, view);
  }
  const view = viewOf(JSON.parse(gunzipSync(job.compressed).toString()), job.select, steps);
  return view && readPage(job, view);
}
