import { eld } from "eld/extrasmall";
import { cutText } from "@/lib/platform/text";

const LONGEST_TEXT = 300;
/** The share of a catalog's descriptions that makes their language one of its own. */
const COMMON = 0.25;
/** A short request can score a little higher in a language that is not its own. */
const CLEAR_LEAD = 0.1;
/** An id, an address or a name from code, which is in no language. */
const NOT_PROSE = /[!-~]*(?:[\d_@/]|\w\.\w|[a-z][A-Z])[!-~]*/g;

function proseOf(text: string): string {
  return cutText(text, LONGEST_TEXT).replace(NOT_PROSE, " ");
}

/** ISO 639-1 codes, the commonest first. */
function languagesOf(descriptions: string[]): string[] {
  const counts = new Map<string, number>();
  for (const description of descriptions) {
    const found = eld.detect(proseOf(description));
    if (found.isReliable()) counts.set(found.language, (counts.get(found.language) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= descriptions.length * COMMON)
    .sort(([, one], [, other]) => other - one)
    .map(([language]) => language);
}

export function isForeign(request: string, languages: string[]): boolean {
  const prose = proseOf(request);
  const words = prose.match(/\p{L}{2,}/gu) ?? [];
  if (words.length === 0 || languages.length === 0) return false;
  const notLatin = words.filter((word) => !/\p{sc=Latin}/u.test(word));
  // Latin words in a request of another script are borrowed terms, as in `关闭 issue`.
  const isLatin = notLatin.length === 0 || notLatin.length * 2 < words.length;
  const readsLatin = (code: string): boolean => new Intl.Locale(code).maximize().script === "Latn";
  if (!isLatin && languages.every(readsLatin)) return true;
  const found = eld.detect(isLatin ? prose : notLatin.join(" "));
  if (!found.isReliable()) return false;
  const scores = found.getScores();
  return languages.every(
    (code) => (scores[found.language] ?? 0) - (scores[code] ?? 0) >= CLEAR_LEAD,
  );
}

export interface Question {
  request: string;
  /** The tools' languages if they are known, or else a sample of their descriptions. */
  tools: { languages: string[] } | { descriptions: string[] };
}

export interface Verdict {
  languages: string[];
  isForeign: boolean;
}

export function judge({ request, tools }: Question): Verdict {
  const languages = "languages" in tools ? tools.languages : languagesOf(tools.descriptions);
  return { languages, isForeign: isForeign(request, languages) };
}
