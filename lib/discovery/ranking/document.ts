import type { Card } from "@/lib/catalog/card";
import type { SideEffect } from "@/lib/catalog/definition";
import {
  countTerms,
  type Described,
  lines,
  type Outline,
  type Wording,
  wordingOf,
} from "./wording";

/**
 * Names the code behind `wordingOf`, so that no node uses a stored wording that its own code would
 * not have made. A test derives the digest from that code; words also follow the engine's Unicode.
 */
export const READER = `c98f00fdee2c ${process.versions.unicode}`;

/** What ranking knows of a version besides its text. */
export interface Labels {
  id: string;
  /** The model-facing name. */
  name: string;
  sideEffect: SideEffect;
  card?: Card | null | undefined;
}

/** One version of a tool with its card: everything that ranking may know. */
export type SearchDocument = Labels & Described;

/** The texts of a document that the model embeds, each on its own. */
export interface Passages {
  definition: string;
  summary: string;
  /** Of its name and first sentence. Tools share most of them. */
  words: string[];
  card: string | undefined;
  phrases: string[];
  notFor: string[];
}

export interface Reading extends Labels {
  /** With the card's terms counted in. */
  wording: Wording;
  passages: Passages;
}

const EMBEDDED_WORDS = 10;

function titleWordsOf({ nameWords, summaryWords }: Outline): string[] {
  const words = `${nameWords} ${summaryWords}`
    .split(" ")
    .filter((word) => /^\p{Ll}{2,}$/u.test(word));
  return [...new Set(words)].slice(0, EMBEDDED_WORDS);
}

/** Lays a tool's card over the wording of its definition. */
export function readingOf({ id, name, sideEffect, card }: Labels, own: Wording): Reading {
  const passages: Passages = {
    definition: own.passage,
    summary: own.summary,
    words: titleWordsOf(own.outline),
    card: (card && lines(card.job, card.entities, card.synonyms)) || undefined,
    phrases: card?.phrases ?? [],
    notFor: card?.notFor ?? [],
  };
  const cardFields = card && {
    card: passages.card,
    phrases: lines(card.phrases),
    context: lines(card.domain, card.preconditions),
  };
  const wording = cardFields ? { ...own, ...countTerms(cardFields, own) } : own;
  return { id, name, sideEffect, card, wording, passages };
}

export function readDocument(document: SearchDocument): Reading {
  return readingOf(document, wordingOf(document));
}

export function textsOf({ definition, summary, words, card, phrases, notFor }: Passages): string[] {
  return [definition, summary, ...words, ...(card ? [card] : []), ...phrases, ...notFor];
}

/** Each text once, since documents share most of their words. */
export function textsOfAll(documents: Passages[]): string[] {
  return [...new Set(documents.flatMap(textsOf))];
}
