import { stem } from "porter2";
import { ABBREVIATIONS } from "./short-forms";
import { termsOf } from "./words";

/** Everyday words and the words that APIs tend to use for them. Not the other way round. */
const PLAIN_WORDS = `
  bug ticket: issue | client buyer shopper: customer | someone somebody everyone: user member
  person people teammate colleague coworker: user member | staff worker: employee
  folder: directory | directory: folder | photo picture: image | film: movie | song: track music
  mail: email | chat: message conversation | discussion reply remark: comment | meeting: event
  appointment: event booking | reservation: booking | todo: task | spreadsheet: sheet
  site: website | link: url | url: link | tag: label | label: tag | bill: invoice
  cost: price | price: cost | company: organization | setting preference: configuration
  configuration: setting | password credential: secret | place: location | car: vehicle
  newest last: latest recent | latest: recent | recent: latest | mine myself: current authenticated
  stop abort halt: cancel | terminate: cancel delete | begin launch trigger: start run
  kick: remove | buy: purchase order | book: reserve | reserve: book | find: search
  rerun: retry | retry: rerun | copy: duplicate clone | duplicate clone: copy | undo: revert restore
  activate: enable | deactivate: disable | pause: suspend | unpause: resume | ban: block`;

function pairsOf(entry: string): [string, string[]][] {
  const [said = "", meant = ""] = entry.split(":");
  return termsOf(said).map((term) => [term, termsOf(meant)]);
}

const RELATED = new Map<string, string[]>();
for (const [term, related] of [
  ...PLAIN_WORDS.split(/[|\n]/).flatMap(pairsOf),
  ...[...ABBREVIATIONS].flatMap(([short, long]) => [
    ...pairsOf(`${short}:${long}`),
    ...(long.includes(" ") ? [] : pairsOf(`${long}:${short}`)),
  ]),
]) {
  RELATED.set(term, [...(RELATED.get(term) ?? []), ...related]);
}

export function relatedTerms(term: string): string[] {
  return RELATED.get(term) ?? [];
}

const ENDINGS = ["er", "ee", "or", "ment", "ion"];

/** The terms of a word's relatives that stemming keeps apart: `reassign`, `assign` and `assignee`. */
export function kinOf(word: string): string[] {
  const term = stem(word);
  if (term.length < 4) return [];
  const base = stem(word.replace(/^(re|un|de|dis|up|sub|web)(?=[a-z]{4})/, ""));
  const root = base.replace(/e$/, "");
  const longer = ENDINGS.map((ending) => stem(root + ending));
  const shorter = stem(word.replace(/(?<=[a-z]{4})(er|ee|or)s?$/, ""));
  return [...new Set([base, ...longer, shorter])].filter((kin) => kin !== term);
}
