import type { MultiSearchQuery } from "meilisearch";
import type { Mirror } from "@/lib/catalog/mirror";
import type { Reach } from "@/lib/identity/reach";
import type { Connection } from "./connection";
import { byFacet, type Matches, narrowingOf, type Slice, VALUES_OF } from "./facets";
import { tokenOf } from "./index-record";
import { FACETS, type Facet, type ToolFilter } from "./tool-search";

function filterOf(narrowing: [Facet, string[]][]): string[] {
  return narrowing.map(([facet, values]) => `${facet} IN [${values.map(tokenOf).join(", ")}]`);
}

function countsOf(
  mirror: Mirror,
  facet: Facet,
  byToken: Record<string, number> = {},
): Map<string, number> {
  const values = new Set<string>();
  for (const tool of mirror.tools.values()) {
    for (const value of VALUES_OF[facet](tool)) values.add(value);
  }
  return new Map([...values].map((value) => [value, byToken[tokenOf(value)] ?? 0]));
}

/** The tools that hold every word, allowing for typos and for the last word being unfinished. */
export async function matchInIndex(
  { client, index }: Connection,
  mirror: Mirror,
  filter: ToolFilter,
  slice: Slice,
  { sources }: Reach,
): Promise<Matches> {
  const narrowing = narrowingOf(filter);
  const inReach: typeof narrowing = sources ? [["source", [...sources]]] : [];
  const search = {
    indexUid: index.uid,
    // To Meilisearch a quote begins a phrase, and in later versions a dash excludes a word.
    q: filter.q?.replace(/["\p{Pd}]/gu, " "),
    matchingStrategy: "all",
  } as const;
  // A facet is counted without its own filter, so that its other values stay in view.
  const counting = narrowing.map(
    ([facet]): MultiSearchQuery => ({
      ...search,
      filter: filterOf([...inReach, ...narrowing.filter(([other]) => other !== facet)]),
      facets: [facet],
      hitsPerPage: 0,
    }),
  );
  const narrowed = { ...search, filter: filterOf([...inReach, ...narrowing]) };
  const { results } = await client.multiSearch({
    queries: [
      { ...narrowed, ...slice, attributesToRetrieve: ["id"] },
      { ...narrowed, facets: [...FACETS], hitsPerPage: 0 },
      ...counting,
    ],
  });
  const [found, counted] = results;
  const distribution = Object.assign({}, ...results.map((result) => result.facetDistribution));
  return {
    tools: found?.hits.flatMap(({ id }) => mirror.tools.get(id) ?? []) ?? [],
    total: counted?.totalHits ?? 0,
    counts: byFacet((facet) => countsOf(mirror, facet, distribution[facet])),
  };
}
