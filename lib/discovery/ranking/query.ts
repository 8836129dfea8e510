import { stem } from "porter2";
import { cutText } from "@/lib/platform/text";
import { ACTION_OF_VERB, USUAL_VERBS } from "./actions";
import { conditionsOf } from "./conditions";
import { type Intent, intentOf, intentOfParts, isOrder } from "./intent";
import { frequencyOf, type Members, rarityOf } from "./members";
import { partsOf } from "./parts";
import { inFull, withWordsInFull } from "./short-forms";
import { correctWord } from "./spelling";
import { kinOf, relatedTerms } from "./thesaurus";
import { isContentWord, isPlural, pairsOf, spellOut, termsOf, wordsOf } from "./words";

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
  /** No word of the request stands for it. */
  isImplied?: boolean;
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
export const OWN_ACCOUNT = termsOf("authenticated current");
/** A value says what kind of argument it is for. */
const VALUE_KINDS: [RegExp, term: string][] = [
  [/\bhttps?:\/\//, "url"],
  [/\w@\w+\.\w/, "email"],
  [/(?<![^\s"'`])[\w/~-]+\.(?!com|org|net|io\b)[a-z]{2,4}(?![\w/@]|\.\w)/, "file"],
];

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
  const related = [
    ...sensesOf(members, relatedTerms(term), inFull(word) ? 1 : GUESS),
    ...sensesOf(members, kinOf(word), GUESS),
  ].map((sense) => ({ ...sense, rarity: Math.min(sense.rarity, own[0]?.rarity ?? sense.rarity) }));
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

/** What the request means and has no word for: the kinds of its values, and whose things it wants. */
function impliedConcepts(members: Members, text: string, { isPersonal }: Intent): Concept[] {
  const kinds = VALUE_KINDS.filter(([pattern]) => pattern.test(text)).map(([, kind]) => [kind]);
  return [...kinds, ...(isPersonal ? [OWN_ACCOUNT] : [])]
    .map((terms) => ({
      term: terms[0] ?? "",
      senses: sensesOf(members, terms, GUESS),
      isImplied: true,
    }))
    .filter(({ senses }) => senses.length > 0);
}

/** A verb also means those that APIs use for its action. */
function asVerb(members: Members, concept: Concept, intent: Intent): Concept {
  const usual = intent.undoes ? [] : (USUAL_VERBS[intent.action ?? ""] ?? []);
  // In "get them a refund", `get` would match the tool that looks one up.
  const misleads = ACTION_OF_VERB.get(intent.verb) === "read" && isOrder(intent);
  const own = misleads ? [] : concept.senses;
  return { ...concept, senses: [...own, ...sensesOf(members, usual.map(stem), GUESS)] };
}

function askOf(members: Members, request: string, byWord: Map<string, Concept>): Ask {
  // What is not to be done would match the very tool that does it.
  const typed = request.replace(/ without [a-z]+ing$/, "");
  const readable = /\s/.test(typed) ? typed : spellOut(typed) || typed;
  const text = readable.replace(
    /\b[A-Za-z]\w*/g,
    (word) => byWord.get(word.toLowerCase())?.reading ?? word,
  );
  const intent = intentOf(text);
  const isTelling = (word: string): boolean =>
    isContentWord(word) && (word !== "new" || intent.action !== "create" || word === intent.verb);
  const words = new Set(wordsOf(typed, true).filter(isTelling));
  const concepts = new Map<string, Concept>();
  for (const word of words) {
    const concept = byWord.get(word);
    if (!concept) continue;
    concepts.set(concept.term, word === intent.verb ? asVerb(members, concept, intent) : concept);
  }
  for (const implied of impliedConcepts(members, typed, intent)) {
    if (!concepts.has(implied.term)) concepts.set(implied.term, implied);
  }
  const senses = [...concepts.values()].flatMap((concept) => concept.senses);
  const inFullWords = wordsOf(withWordsInFull([...words].join(" ")));
  const hasNumber = /\d/.test(text);
  return {
    text,
    words: new Set(inFullWords),
    pairs: pairsOf(inFullWords.map(stem)),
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
