import { stem } from "porter2";
import { cutText } from "@/lib/platform/text";
import { type Intent, intentOf, intentOfParts, USUAL_VERBS } from "./actions";
import { conditionsOf } from "./conditions";
import { frequencyOf, type Members, rarityOf } from "./members";
import { partsOf } from "./parts";
import { correctWord } from "./spelling";
import { inFull, relatedTerms } from "./thesaurus";
import { isContentWord, pairsOf, spellOut, wordsOf } from "./words";

/** A term that some member holds, and that a word of the request may mean. */
export interface Sense {
  term: string;
  rarity: number;
  /** 1 for the word itself, less for a correction or a related word. */
  confidence: number;
}

export interface Concept {
  /** The stem of the word, corrected if need be. */
  term: string;
  /** None if no member has a word for it. */
  senses: Sense[];
  /** What the model reads in place of the word. */
  reading?: string | undefined;
  /** A proper name or a number, which is likelier an argument than a subject. */
  isValue?: boolean;
}

/** The whole request, or one part of it. */
export interface Ask {
  /** What the model embeds. */
  text: string;
  words: Set<string>;
  pairs: string[];
  concepts: Concept[];
  /** Every sense of every concept. */
  terms: Set<string>;
  intent: Intent;
  /** It has a proper name in it, and no number that could be an id. */
  namesSomething: boolean;
  /** It has an id, and nothing in the plural. */
  isAboutOne: boolean;
}

export interface Query {
  text: string;
  whole: Ask;
  parts: Ask[];
  state: string[];
}

/** A request's gist is in its opening; the rest is pasted material. */
export const LONGEST_REQUEST = 2000;
const MOST_CORRECTIONS = 12;
const GUESS = 0.7;

function sensesOf(members: Members, terms: string[], confidence: number): Sense[] {
  return terms.flatMap((term) => {
    const frequency = frequencyOf(members, term);
    return frequency > 0 ? [{ term, rarity: rarityOf(members, frequency), confidence }] : [];
  });
}

function conceptOf(members: Members, word: string, mayCorrect: () => boolean): Concept {
  const term = stem(word);
  const own = sensesOf(members, [term], 1);
  // A rare synonym must not count for more than the common word that was really said.
  const related = sensesOf(members, relatedTerms(term), GUESS).map((sense) => ({
    ...sense,
    rarity: Math.min(sense.rarity, own[0]?.rarity ?? sense.rarity),
  }));
  const senses = [...own, ...related];
  const correction = senses.length === 0 && mayCorrect() ? correctWord(members, word) : undefined;
  if (!correction) return { term, senses, reading: related.length > 0 ? inFull(word) : undefined };
  return {
    term: correction.term,
    senses: sensesOf(members, [correction.term], GUESS),
    reading: correction.word,
  };
}

function conceptsByWord(members: Members, text: string): Map<string, Concept> {
  // A capital inside a sentence marks a name, which is spelled as its owner likes.
  const names = new Set(wordsOf(text.match(/(?<=[\w,] |["'])[A-Z]\w*/g)?.join(" ") ?? ""));
  const words = new Set(wordsOf(text, true).filter(isContentWord));
  let correctionsLeft = MOST_CORRECTIONS;
  return new Map(
    [...words].map((word) => {
      const isValue = names.has(word) || /\d/.test(word);
      const concept = conceptOf(members, word, () => !isValue && correctionsLeft-- > 0);
      return [word, { ...concept, isValue }];
    }),
  );
}

export function isPlural(word: string): boolean {
  return /[^sui]s$/.test(word);
}

function askOf(members: Members, typed: string, byWord: Map<string, Concept>): Ask {
  const readable = /\s/.test(typed) ? typed : spellOut(typed) || typed;
  const text = readable.replace(
    /\b[A-Za-z]\w*/g,
    (word) => byWord.get(word.toLowerCase())?.reading ?? word,
  );
  const intent = intentOf(text);
  const words = new Set(wordsOf(typed, true).filter(isContentWord));
  const usualVerbs = USUAL_VERBS[intent.action ?? ""]?.map(stem) ?? [];
  const concepts = new Map<string, Concept>();
  for (const word of words) {
    const concept = byWord.get(word);
    if (!concept) continue;
    const verbs = word === intent.verb ? sensesOf(members, usualVerbs, GUESS) : [];
    concepts.set(concept.term, { ...concept, senses: [...concept.senses, ...verbs] });
  }
  const senses = [...concepts.values()].flatMap((concept) => concept.senses);
  const hasNumber = /\d/.test(text);
  return {
    text,
    words,
    pairs: pairsOf([...words]),
    concepts: [...concepts.values()],
    terms: new Set(senses.map((sense) => sense.term)),
    intent,
    namesSomething: /[a-z,] ["']?[A-Z][a-z]/.test(text) && !hasNumber,
    isAboutOne: hasNumber && ![...words].some(isPlural),
  };
}

/** Reads a request in the vocabulary of the members, and of no other tool. */
export function readQuery(members: Members, request: string, state = ""): Query {
  const text = cutText(request.trim(), LONGEST_REQUEST);
  const byWord = conceptsByWord(members, text);
  const whole = askOf(members, text, byWord);
  const parts = partsOf(text).map((part) => askOf(members, part, byWord));
  const intent = intentOfParts(
    whole.intent,
    parts.map((part) => part.intent),
  );
  return { text, whole: { ...whole, intent }, parts, state: conditionsOf(state) };
}

/** The texts whose vectors `rank` can use. */
export function textsToEmbed({ whole, parts }: Query): string[] {
  return [whole, ...parts].map((ask) => ask.text);
}
