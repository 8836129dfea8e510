import { distance } from "fastest-levenshtein";

export function folded(word: string): string {
  return word.toLowerCase().replace(/[_-]/g, "");
}

/** The first of the nearest of `known`, if one is at most `within` edits away. */
export function nearestOf(
  written: string,
  known: Iterable<string>,
  within?: number,
): string | undefined {
  const word = folded(written);
  let nearest: string | undefined;
  let least =
    (within ?? Math.min(Math.max(2, Math.floor(word.length / 3)), 5, word.length - 1)) + 1;
  for (const candidate of known) {
    const other = folded(candidate);
    if (Math.abs(other.length - word.length) >= least) continue;
    const apart = distance(word, other);
    if (apart < least) [nearest, least] = [candidate, apart];
  }
  return nearest;
}

/** A sentence that offers the nearest of `known`, or undefined if none is near. */
export function didYouMean(written: string, known: Iterable<string>): string | undefined {
  const nearest = nearestOf(written, known);
  return nearest && `Did you mean "${nearest}"?`;
}

/** The words of a name in any style, in lower case. */
export function wordsOf(name: string): string[] {
  const words = name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u);
  return words.filter(Boolean).map((word) => word.toLowerCase());
}
