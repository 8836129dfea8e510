import path from "node:path";
import { declined, figure, hitAt, mean, meanOf, printTable } from "./metrics";
import { readPhrases, withDrafts } from "./phrases";
import { type BenchModel, productAnswers, snapshotOf, type Trial } from "./product";
import {
  fittedApis,
  giteaApi,
  type LabelledRequest,
  type LabelledSet,
  offTopicRequests,
  unreadApis,
} from "./sets";

export interface Outcome {
  label: string;
  requests: number;
  first: number;
  inFive: number;
  reads: number;
  writesFirst: number;
  answerableDeclined: number;
  /** A share, where the others are counts. */
  offTopicDeclined: number;
}

export async function outcomeOf(
  { name, documents, requests }: LabelledSet,
  offTopic: LabelledRequest[],
  model: BenchModel,
  trial: Trial = {},
): Promise<Outcome> {
  const members = await snapshotOf(documents, model);
  const answers = await productAnswers(members, requests, model, trial);
  const writes = new Set(documents.filter((one) => one.sideEffect !== "read").map(({ id }) => id));
  const count = (metric: typeof declined): number =>
    requests.filter((request, at) => metric(answers[at] ?? [], request)).length;
  return {
    label: `${name} (${documents.length})`,
    requests: requests.length,
    first: count(hitAt(1)),
    inFive: count(hitAt(5)),
    reads: count((_, { isRead }) => Number(isRead)),
    writesFirst: count(([id = ""], { isRead }) => Number(isRead && writes.has(id))),
    answerableDeclined: count(declined),
    offTopicDeclined: meanOf(
      declined,
      await productAnswers(members, offTopic, model, trial),
      offTopic,
    ),
  };
}

function totalOf(outcomes: Outcome[]): Outcome {
  const sum = (key: Exclude<keyof Outcome, "label">): number =>
    outcomes.reduce((total, outcome) => total + outcome[key], 0);
  return {
    label: "all",
    requests: sum("requests"),
    first: sum("first"),
    inFive: sum("inFive"),
    reads: sum("reads"),
    writesFirst: sum("writesFirst"),
    answerableDeclined: sum("answerableDeclined"),
    offTopicDeclined: mean(outcomes.map(({ offTopicDeclined }) => offTopicDeclined)),
  };
}

function printRows(title: string, outcomes: Outcome[]): void {
  printTable(title, [
    ["API (tools)", "Requests", "hit@1", "hit@5", "Write first", "Declined", "Off-topic declined"],
    ...outcomes.map((outcome) => [
      outcome.label,
      String(outcome.requests),
      figure(outcome.first / outcome.requests),
      figure(outcome.inFive / outcome.requests),
      `${outcome.writesFirst} of ${outcome.reads}`,
      String(outcome.answerableDeclined),
      figure(outcome.offTopicDeclined),
    ]),
  ]);
}

export function printOutcomes(title: string, outcomes: Outcome[]): void {
  printRows(title, [...outcomes, totalOf(outcomes)]);
}

function shortfallsOf(outcome: Outcome): string[] {
  const { label, requests, first, inFive, writesFirst, offTopicDeclined, answerableDeclined } =
    outcome;
  return Object.entries({
    "the right tool is first for under half": first < 0.5 * requests,
    "the right tool is in the top five for under 80%": inFive < 0.8 * requests,
    "a write is first on a read request": writesFirst > 0,
    "under 90% of off-topic requests are declined": offTopicDeclined < 0.9,
    "over 3% of answerable requests are declined": answerableDeclined > 0.03 * requests,
  }).flatMap(([shortfall, applies]) => (applies ? [`${label}: ${shortfall}`] : []));
}

/** The APIs that the weights were fitted on, with the model and without. */
export async function benchFittedApis(model: BenchModel): Promise<string[]> {
  const offTopic = offTopicRequests();
  const [hybrid, lexical]: [Outcome[], Outcome[]] = [[], []];
  for (const api of fittedApis()) {
    hybrid.push(await outcomeOf(api, offTopic, model));
    lexical.push(await outcomeOf(api, offTopic, model, { isByWords: true }));
  }
  printOutcomes("Real APIs that the weights were fitted on", hybrid);
  printOutcomes("The same with no model", lexical);
  return shortfallsOf(totalOf(hybrid));
}

/** Gitea is never fitted on. `folder` may have `gitea-phrases.txt`. */
export async function benchGitea(folder: string, model: BenchModel): Promise<string[]> {
  const api = await giteaApi();
  const phrases = readPhrases(path.join(folder, "gitea-phrases.txt"));
  const phrased = phrases ? [{ ...withDrafts(api, phrases), name: "gitea with phrases" }] : [];
  const outcomes: Outcome[] = [];
  for (const set of [api, ...phrased])
    outcomes.push(await outcomeOf(set, offTopicRequests(), model));
  printRows("Gitea", outcomes);
  return outcomes.flatMap(shortfallsOf);
}

/** Totals alone, so that nobody learns which requests fail. */
export async function benchUnread(model: BenchModel): Promise<string[]> {
  const outcomes: Outcome[] = [];
  for (const subfolder of ["untouched", "scored-once"]) {
    for (const api of unreadApis(subfolder)) {
      outcomes.push(await outcomeOf(api, offTopicRequests(subfolder), model));
    }
  }
  printRows("APIs whose requests nobody has read", outcomes);
  return outcomes.flatMap(shortfallsOf);
}
