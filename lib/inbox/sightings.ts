import { LONGEST_LINE } from "@/lib/catalog/card";
import type { Mirror } from "@/lib/catalog/mirror";
import type { Platform } from "@/lib/platform/platform";
import { plainForm } from "@/lib/platform/text";
import type { Candidate, Detail } from "@/lib/traces/event";
import { namesTool } from "@/lib/traces/look-up";
import { unsealQuery } from "@/lib/traces/read-events";
import { type Call, followSearches, type Search, type Sequel } from "./follow-searches";
import type { InboxKind } from "./inbox";
import { confusionId, missedId, phraseId, wordingHashOf } from "./wording";

/** A row of `inbox_sightings`. */
export interface Sighting {
  run_id: string;
  event_id: string;
  kind: InboxKind;
  item_id: string;
  wording_hash: string;
  tenant_id: string;
  at: Date;
  due_at: Date;
  called_id?: string;
  rank?: number;
  first_id?: string;
}

interface TracedSearch extends Search {
  eventId: string;
  query: string;
}

type StoredSearch = Omit<TracedSearch, "query"> & { sealedQuery: string };

interface TracedRun {
  id: string;
  tenantId: string;
  steps: (StoredSearch | Call)[];
}

/** How long a model may take to make its call before its search counts as having led to none. */
const GRACE_MS = 60_000;

const CANDIDATES: keyof Detail<"search"> = "candidates";
const UNAVAILABLE: keyof Detail<"search"> = "unavailable";
const ID: keyof Candidate = "id";

// A fallback answer says nothing about wording. Neither does a search whose tool was down, nor a call
// of a tool that the run lacks.
const STEPS = `
  SELECT r.id, r.tenant_id AS "tenantId", json_agg(CASE WHEN e.stage = 'search'
    THEN json_build_object('at', extract(epoch FROM e.at) * 1000, 'eventId', e.id::text,
      'sealedQuery', encode(e.sealed_query, 'hex'),
      'candidates', jsonb_path_query_array(e.detail, '$.${CANDIDATES}[*].${ID}'))
    ELSE json_build_object('at', extract(epoch FROM e.at) * 1000, 'toolId', e.tool_id,
      'succeeded', e.stage = 'execute')
    END ORDER BY e.at, e.id) AS steps
  FROM runs r JOIN trace_events e ON e.run_id = r.id
  WHERE r.id = ANY($1) AND r.kind = 'agent' AND e.at > $2 AND CASE e.stage
    WHEN 'search' THEN NOT e.failed AND e.sealed_query IS NOT NULL
      AND e.detail->'${UNAVAILABLE}' IS NULL
    WHEN 'execute' THEN NOT e.failed
    ELSE e.stage IN ('select', 'hydrate') AND e.version IS NOT NULL END
  GROUP BY r.id`;

type IsOnCard = (toolId: string, query: string) => boolean;

function phrasesIn(mirror: Mirror): IsOnCard {
  const known = new Map<string, Set<string>>();
  return (toolId, query) => {
    const phrases =
      known.get(toolId) ?? new Set(mirror.tools.get(toolId)?.card?.phrases?.map(plainForm));
    known.set(toolId, phrases);
    return phrases.has(plainForm(query));
  };
}

function opened(
  ctx: Platform,
  mirror: Mirror,
  { sealedQuery, ...search }: StoredSearch,
): TracedSearch {
  const query = unsealQuery(ctx, Buffer.from(sealedQuery, "hex"));
  const [firstId = ""] = search.candidates;
  const isFirst = namesTool(query, firstId) || mirror.tools.get(firstId)?.name === query;
  // An id is no wording even if the run lacked that tool, and the search found another or none.
  return { ...search, query, isLookUp: isFirst || mirror.tools.has(query) };
}

function sightingsOf(
  ctx: Platform,
  run: TracedRun,
  { search, used, usedFirst, movedOn, calledId, rank }: Sequel<TracedSearch>,
  isOnCard: IsOnCard,
): Sighting[] {
  const { query } = search;
  const wordingHash = wordingHashOf(ctx, query);
  const [firstId] = search.candidates;
  const items: [InboxKind, string][] = [];
  if (!used) items.push(["missed", missedId(wordingHash)]);
  if (calledId && query.length <= LONGEST_LINE && !isOnCard(calledId, query)) {
    items.push(["phrase", phraseId(ctx, wordingHash, calledId)]);
  }
  if (calledId && firstId && rank && !usedFirst) {
    items.push(["confusion", confusionId(ctx, firstId, calledId)]);
  }
  return items.map(([kind, itemId]) => ({
    run_id: run.id,
    event_id: search.eventId,
    kind,
    item_id: itemId,
    wording_hash: wordingHash,
    tenant_id: run.tenantId,
    at: new Date(search.at),
    due_at: new Date(search.at + (firstId && !movedOn ? GRACE_MS : 0)),
    called_id: calledId,
    rank,
    first_id: firstId,
  }));
}

/** Everything that these runs' searches since `since` add to the inbox. Only agents' runs count. */
export async function readSightings(
  ctx: Platform,
  mirror: Mirror,
  runIds: string[],
  since: Date,
): Promise<Sighting[]> {
  const { rows } = await ctx.pool.query<TracedRun>(STEPS, [runIds, since]);
  const isOnCard = phrasesIn(mirror);
  return rows.flatMap((run) => {
    const steps = run.steps.map((step) => ("toolId" in step ? step : opened(ctx, mirror, step)));
    return followSearches<TracedSearch>(steps).flatMap((sequel) =>
      sightingsOf(ctx, run, sequel, isOnCard),
    );
  });
}
