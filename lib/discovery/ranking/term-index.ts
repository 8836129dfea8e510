import { withRoomFor } from "./typed-arrays";
import { FIELDS, type TermCounts } from "./wording";

export const PREFIX_LENGTH = 3;
const LONGEST_FIELD = 65_535;

export interface Term {
  text: string;
  /** Pairs of a slot and the term's count in each of that document's fields, four bits a field. */
  postings: Uint32Array;
  /** How much of `postings` is in use. */
  end: number;
}

/** An inverted index over every document on the node. It keeps no statistics: members do. */
export interface TermIndex {
  terms: Map<string, Term>;
  byPrefix: Map<string, Set<Term>>;
  /** For each slot, the number of terms in each field. */
  fieldLengths: Uint16Array;
}

export function createTermIndex(): TermIndex {
  return { terms: new Map(), byPrefix: new Map(), fieldLengths: new Uint16Array(0) };
}

function termFor(index: TermIndex, text: string): Term {
  const known = index.terms.get(text);
  if (known) return known;
  const term = { text, postings: new Uint32Array(2), end: 0 };
  const prefix = text.slice(0, PREFIX_LENGTH);
  index.terms.set(text, term);
  index.byPrefix.set(prefix, (index.byPrefix.get(prefix) ?? new Set<Term>()).add(term));
  return term;
}

/** Returns the document's distinct terms, which `removeTerms` needs. */
export function addTerms(index: TermIndex, slot: number, counted: TermCounts): Term[] {
  index.fieldLengths = withRoomFor(index.fieldLengths, (slot + 1) * FIELDS.length);
  counted.lengths.forEach((length, at) => {
    index.fieldLengths[slot * FIELDS.length + at] = Math.min(length, LONGEST_FIELD);
  });
  return counted.terms.map((text, at) => {
    const term = termFor(index, text);
    if (term.end + 2 > term.postings.length)
      term.postings = withRoomFor(term.postings, term.end + 2);
    term.postings[term.end++] = slot;
    term.postings[term.end++] = counted.counts[at] ?? 0;
    return term;
  });
}

export function removeTerms(index: TermIndex, slot: number, terms: Term[]): void {
  for (const term of terms) {
    let at = term.end - 2;
    while (at > 0 && term.postings[at] !== slot) at -= 2;
    term.end -= 2;
    term.postings.copyWithin(at, term.end, term.end + 2);
    if (term.end > 0) continue;
    index.terms.delete(term.text);
    const prefix = term.text.slice(0, PREFIX_LENGTH);
    index.byPrefix.get(prefix)?.delete(term);
    if (index.byPrefix.get(prefix)?.size === 0) index.byPrefix.delete(prefix);
  }
}
