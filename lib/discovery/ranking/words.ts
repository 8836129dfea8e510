import { stem } from "porter2";

const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const RUN = new RegExp(`[${CJK}]+|(?:(?![${CJK}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const ASCII_RUN = /[A-Za-z0-9]+/g;
const STARTS_CJK = new RegExp(`^[${CJK}]`, "u");
/** `getHTTPStatus2` breaks before `HTTP`, `Status` and `2`; `listURLs` keeps its plural. */
const HUMP =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})|(?<=\p{L}{3})(?=\d)|(?<=\d)(?=\p{L}{3})/u;
const PLAIN = /^[A-Za-z][a-z]*$/;
const LONGEST_WORD = 40;

const STOP_WORDS = new Set(
  `a about also am an and any are as at be been being but by can could d did do does doing for from
  had has have he her here hers him his how i if in into is it its just kindly let like ll m may
  me might must my need of on onto or our ours please re s shall she should so some such t than
  that the their them then there these they this those to us ve very want was we were what when
  where whether which while who whom whose why will with would you your yours`.split(/\s+/),
);

function runsOf(text: string): string[] {
  if (!/[^\0-\x7f]/.test(text)) return text.match(ASCII_RUN) ?? [];
  const unaccented = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return unaccented.normalize("NFC").match(RUN) ?? [];
}

/** Scripts without spaces are matched by overlapping pairs of characters. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, at) => `${characters[at]}${character}`);
}

/**
 * The lower-case words of a text, with identifiers taken apart. With `keepJoined`, a word of two
 * humps is also given whole, so that `GitHub` and `github` meet.
 */
export function wordsOf(text: string, keepJoined = false): string[] {
  const words: string[] = [];
  for (const run of runsOf(text)) {
    if (PLAIN.test(run)) {
      words.push(run.toLowerCase());
    } else if (STARTS_CJK.test(run)) {
      for (const pair of characterPairs(run)) words.push(pair);
    } else {
      const humps = run.split(HUMP);
      for (const hump of humps) words.push(hump.toLowerCase());
      if (keepJoined && humps.length === 2) words.push(run.toLowerCase());
    }
  }
  return words;
}

export function isContentWord(word: string): boolean {
  return word.length <= LONGEST_WORD && !STOP_WORDS.has(word);
}

/** A term is the stem of a content word: the unit that the index holds. */
export function termsOf(text: string): string[] {
  return wordsOf(text, true).filter(isContentWord).map(stem);
}

export function isPlural(word: string): boolean {
  return /[^sui]s$/.test(word);
}

/** Each two neighbouring terms. */
export function pairsOf(terms: string[]): string[] {
  return terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
}

/** An identifier as a model reads it best: `listOpenInvoices` becomes `list open invoices`. */
export function spellOut(identifier: string): string {
  return runsOf(identifier)
    .flatMap((run) => run.split(HUMP))
    .join(" ")
    .toLowerCase();
}
