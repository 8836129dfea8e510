import type { Settings } from "meilisearch";
import type { ToolRecord } from "@/lib/catalog/mirror";
import { shownVersionOf } from "@/lib/catalog/mirror";
import { canonicalJson, sha256 } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { spellOut } from "../ranking/words";
import { byFacet, VALUES_OF } from "./facets";
import { readOpenings } from "./openings";
import { FACETS, type Facet } from "./tool-search";

/** What a record says of the state that it was made from. */
export interface Stamp {
  id: string;
  version: number;
  digest: string;
  epoch: number;
}

export type IndexRecord = Stamp &
  Record<Facet, string[]> & {
    key: string;
    length: number;
    name: string;
    wording: string[];
    description: string;
  };

const MOST_RECORDS = 1_000_000;

/** Only what both 1.5 and later versions have. */
export const SETTINGS = {
  searchableAttributes: ["id", "name", "wording", "description"],
  filterableAttributes: [...FACETS, "key"],
  // Of two ids that hold the words, the shorter is the nearer match.
  rankingRules: ["words", "typo", "attribute", "proximity", "exactness", "length:asc", "id:asc"],
  stopWords: ["a", "an", "the"],
  typoTolerance: { minWordSizeForTypos: { oneTypo: 4, twoTypos: 8 } },
  pagination: { maxTotalHits: MOST_RECORDS },
  faceting: { maxValuesPerFacet: MOST_RECORDS },
} satisfies Settings;

/** An index of another layout is rebuilt. Raise the number when a tool's record changes. */
export const LAYOUT = sha256(canonicalJson([2, SETTINGS]));

/**
 * Keys and facet values go to Meilisearch as digests. It takes few characters in a key, folds the
 * case and accents of a value, and reads quotes and backslashes in a filter as syntax.
 */
export function tokenOf(text: string): string {
  return `t${sha256(text).slice(0, 24)}`;
}

export function stampOf(tool: ToolRecord): Stamp {
  const { number = 0, digest = "" } = shownVersionOf(tool) ?? {};
  return { id: tool.id, version: number, digest, epoch: tool.epoch };
}

export async function recordsOf(ctx: Platform, tools: ToolRecord[]): Promise<IndexRecord[]> {
  // Taken before the wait, during which the mirror may move on.
  const taken = tools.map((tool) => {
    const { job, domain, entities, phrases, synonyms } = tool.card ?? {};
    const record = {
      ...stampOf(tool),
      ...byFacet((facet) => VALUES_OF[facet](tool).map(tokenOf)),
      key: tokenOf(tool.id),
      length: tool.id.length,
      name: spellOut(tool.id),
      wording: [job, domain, entities, phrases, synonyms].flatMap((text) => text ?? []),
    };
    return { record, version: shownVersionOf(tool) };
  });
  const openings = await readOpenings(
    ctx,
    taken.flatMap(({ version }) => version ?? []),
  );
  return taken.map(({ record, version }) => ({
    ...record,
    description: (version && openings.get(version)) ?? "",
  }));
}
