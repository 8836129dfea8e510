import { type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import { cutText } from "@/lib/platform/text";
import type { RunContext } from "@/lib/runs/run-context";
import { readOpenings } from "./operator-search/openings";
import { discoveryState } from "./state";

type Detector = typeof import("eld/extrasmall").eld;

const SAMPLE = 24;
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
export function languagesOf(detector: Detector, descriptions: string[]): string[] {
  const counts = new Map<string, number>();
  for (const description of descriptions) {
    const found = detector.detect(proseOf(description));
    if (found.isReliable()) counts.set(found.language, (counts.get(found.language) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= descriptions.length * COMMON)
    .sort(([, one], [, other]) => other - one)
    .map(([language]) => language);
}

export function isForeign(detector: Detector, request: string, languages: string[]): boolean {
  const prose = proseOf(request);
  const words = prose.match(/\p{L}{2,}/gu) ?? [];
  const notLatin = words.filter((word) => !/\p{sc=Latin}/u.test(word));
  // Latin words in a request of another script are borrowed terms, as in `关闭 issue`.
  const isLatin = notLatin.length === 0 || notLatin.length * 2 < words.length;
  const readsLatin = (code: string): boolean => new Intl.Locale(code).maximize().script === "Latn";
  if (!isLatin && languages.every(readsLatin)) return true;
  const found = detector.detect(isLatin ? prose : notLatin.join(" "));
  if (!found.isReliable()) return false;
  const scores = found.getScores();
  return languages.every(
    (code) => (scores[found.language] ?? 0) - (scores[code] ?? 0) >= CLEAR_LEAD,
  );
}

/** The lowest digests: as good as a random draw, and no tool outside the set has a say in it. */
function sampleOf(versions: VersionRecord[]): VersionRecord[] {
  const sample: VersionRecord[] = [];
  for (const version of versions) {
    const at = sample.findLastIndex(({ digest }) => digest < version.digest) + 1;
    if (at === SAMPLE) continue;
    sample.splice(at, 0, version);
    if (sample.length > SAMPLE) sample.pop();
  }
  return sample;
}

/** The language of these tools, if the request is clearly in another. */
export async function languageToTry(
  ctx: RunContext,
  slots: SlotSet,
  request: string,
): Promise<string | undefined> {
  if (!/\p{L}{2}/u.test(proseOf(request))) return undefined;
  // Its tables take 27 MB, so a node loads them when a search first finds nothing.
  const { eld } = await import("eld/extrasmall");
  const known = discoveryState(ctx).languages;
  let languages = known.get(slots);
  if (!languages) {
    const openings = await readOpenings(ctx, sampleOf(versionsIn(ctx.mirror, slots)));
    const descriptions = [...openings.values()].flatMap((text) => text || []);
    languages = languagesOf(eld, descriptions);
    known.set(slots, languages);
  }
  return languages.length > 0 && isForeign(eld, request, languages) ? languages[0] : undefined;
}
