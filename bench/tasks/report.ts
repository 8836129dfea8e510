import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { tokensIn } from "@/lib/execution/results/packed";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import { median, printHeading, printRow, target } from "../measure";
import type { Turn } from "./conversation";
import { restOf } from "./model";

export interface Attempt {
  task: string;
  /** What the model has read before its first call, the user's request included. */
  opening: string;
  turns: Turn[];
  isCompleted: boolean;
}

type Count = (attempt: Attempt) => number;

function sum<Item>(items: Item[], count: (item: Item) => number): number {
  return items.reduce((total, item) => total + count(item), 0);
}

const textOf = ({ texts }: Turn): number => sum(texts, countTokens);
const isSearch = ({ name }: Turn): boolean => name === "search_tools";

const opening: Count = (attempt) => countTokens(attempt.opening);
const asText: Count = (attempt) => opening(attempt) + sum(attempt.turns, textOf);
const structured: Count = ({ turns }) => sum(turns, (turn) => countTokens(turn.structured));

/** A model is sent the whole conversation for each call that it makes, and for its answer. */
const overAllTurns: Count = (attempt) =>
  opening(attempt) * (attempt.turns.length + 1) +
  sum(
    [...attempt.turns.entries()],
    ([at, turn]) => (countTokens(turn.written) + textOf(turn)) * (attempt.turns.length - at),
  );

const TARGETED: Record<string, Count> = {
  "All tasks, text only": asText,
  "All tasks, with `structuredContent`": (attempt) => asText(attempt) + structured(attempt),
};

const DETAILS: Record<string, Count> = {
  "Requests and upfront definitions": opening,
  "Search replies": ({ turns }) => sum(turns.filter(isSearch), textOf),
  "Results and notes": ({ turns }) => sum(turns, (turn) => (isSearch(turn) ? 0 : textOf(turn))),
  "Tokens that the model writes": ({ turns }) => sum(turns, ({ written }) => countTokens(written)),
  "Calls that the model makes": ({ turns }) => turns.length,
  "Text read, counted again at each turn": overAllTurns,
};

function printCompared(name: string, [baseline = 0, ...others]: number[]): void {
  const compared = (count: number): string =>
    `${count.toLocaleString("en")} (${(count / baseline).toFixed(2)}×)`;
  printRow(name, baseline, ...others.map(compared));
}

/** The first of `ways` is the baseline. */
export function reportTokens(ways: Map<string, Attempt[]>): void {
  const [names, all] = [[...ways.keys()], [...ways.values()]];
  const totals = (count: Count): number[] => all.map((attempts) => sum(attempts, count));
  printHeading("Tokens read", ...names);
  for (const { task } of all[0] ?? []) {
    printCompared(
      task,
      totals((attempt) => (attempt.task === task ? asText(attempt) : 0)),
    );
  }
  for (const [name, count] of Object.entries({ ...TARGETED, ...DETAILS })) {
    printCompared(name, totals(count));
  }
  printRow("Tasks completed", ...totals(({ isCompleted }) => Number(isCompleted)));

  for (const [name, count] of Object.entries(TARGETED)) {
    const [baseline = 0, ...others] = totals(count);
    for (const [at, tokens] of others.entries()) {
      target(3 * tokens <= baseline, `${name}, ${names[at + 1]}: a third of the baseline`);
    }
  }
  for (const [name, attempts] of ways) {
    for (const { task, isCompleted } of attempts)
      target(isCompleted, `${task}, ${name}: completed`);
  }
}

/** How the server's estimate of a result compares with the tokenizer's count. */
export function reportEstimates([whole = [], ...limited]: Attempt[][]): void {
  const resultsOf = (attempts: Attempt[]): Turn[] =>
    attempts.flatMap(({ turns }) => turns).filter((turn) => !isSearch(turn));
  const ratios = resultsOf(whole).map(
    ({ texts: [text = ""] }) => tokensIn(Buffer.byteLength(text)) / countTokens(text),
  );
  const [least, middle, most] = [Math.min(...ratios), median(ratios), Math.max(...ratios)].map(
    (ratio) => `${ratio.toFixed(2)}×`,
  );
  console.log(
    `\nOver ${ratios.length} whole results, the estimate is ${least} to ${most} the count, and ${middle} at the median.`,
  );
  const shortened = resultsOf(limited.flat()).filter(restOf).map(textOf);
  console.log(
    `The largest of ${shortened.length} shortened results has ${Math.max(...shortened)} tokens with its notes, for a budget of ${SUGGESTED_LIMITS.result_tokens}.`,
  );
}
