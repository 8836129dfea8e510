import { reachesTool } from "@/lib/catalog/tool-name";
import type { Reaching } from "@/lib/identity/reach";
import { coalesce } from "@/lib/platform/coalesce";
import { Prisma } from "@/lib/platform/generated/client";
import { decodeCursor, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { unsealQuery } from "@/lib/traces/read-events";
import { fillInbox, oldestShown } from "./fill-inbox";
import type { Inbox, InboxItem, InboxKind } from "./inbox";
import { itemsOf } from "./items-of-sources";
import { inboxState } from "./state";

const CATCH_UP_MS = 1500;
const EXAMPLES = 5;
/** One wrong first answer is an accident, and is already a proposed phrase. */
const LEAST_CONFUSIONS = 2;

/** The sightings that no decision has dealt with. */
function openSightings(ctx: Platform & Reaching): Prisma.Sql {
  const { sources } = ctx.reach;
  const inReach = sources ? Prisma.sql`AND s.item_id IN (${itemsOf(sources)})` : Prisma.empty;
  return Prisma.sql`(
    SELECT s.* FROM inbox_sightings s LEFT JOIN inbox_decisions d USING (item_id)
    WHERE s.at > ${oldestShown(ctx)} AND s.due_at <= ${new Date()}
      AND (d.until IS NULL OR s.at > d.until) ${inReach})`;
}

interface Ranked {
  counts: Partial<Inbox["counts"]> | null;
  ids: string[];
}

/** A phrase whose tool came first anyway has least to teach, so it goes last. */
async function rankItems(
  ctx: Platform & Reaching,
  kind: InboxKind,
  offset: number,
  limit: number,
): Promise<Ranked> {
  const [ranked] = await ctx.db.$queryRaw<[Ranked]>`
    WITH items AS (
      SELECT kind, item_id, count(*) AS searches, max(at) AS last_at,
        count(*) FILTER (WHERE rank IS DISTINCT FROM 1) AS not_first
      FROM ${openSightings(ctx)} AS open GROUP BY kind, item_id
      HAVING kind <> 'confusion' OR count(*) >= ${LEAST_CONFUSIONS})
    SELECT (SELECT json_object_agg(kind, total)
        FROM (SELECT kind, count(*) AS total FROM items GROUP BY kind) AS totals) AS counts,
      ARRAY(SELECT item_id FROM items WHERE kind::text = ${kind}
        ORDER BY not_first DESC, searches DESC, last_at DESC, item_id
        OFFSET ${offset} LIMIT ${limit}) AS ids`;
  return ranked;
}

type Described = Omit<InboxItem, "examples"> & { eventIds: bigint[] };

function describeItems(ctx: Platform & Reaching, ids: string[]): Promise<Described[]> {
  return ctx.db.$queryRaw`
    WITH variants AS (
      SELECT DISTINCT ON (item_id, wording_hash, tenant_id) *, count(*) OVER variant AS searches,
        count(*) FILTER (WHERE first_id IS NULL) OVER variant AS found_nothing,
        max(called_id) OVER variant AS any_called_id
      FROM ${openSightings(ctx)} AS open WHERE item_id = ANY(${ids})
      WINDOW variant AS (PARTITION BY item_id, wording_hash, tenant_id)
      ORDER BY item_id, wording_hash, tenant_id, at DESC)
    SELECT item_id AS id, sum(searches)::int AS searches,
      count(DISTINCT tenant_id)::int AS tenants, sum(found_nothing)::int AS "foundNothing",
      (array_agg(first_id ORDER BY at DESC) FILTER (WHERE first_id IS NOT NULL))[1] AS "firstId",
      (array_agg(coalesce(called_id, any_called_id) ORDER BY any_called_id IS NULL, at DESC))[1]
        AS "calledId",
      (array_agg(rank ORDER BY at DESC))[1] AS rank,
      (array_agg(event_id ORDER BY at DESC))[1:${EXAMPLES}::int] AS "eventIds"
    FROM variants GROUP BY item_id ORDER BY array_position(${ids}::text[], item_id)`;
}

/** The text is read from the trace each time, so it goes when the trace's does. */
async function withExamples(ctx: Platform & Reaching, items: Described[]): Promise<InboxItem[]> {
  type Row = { id: bigint; sealed: Uint8Array; at: Date };
  type Example = InboxItem["examples"][number];
  const rows = await ctx.db.$queryRaw<(Row & Omit<Example, "query" | "at">)[]>`
    SELECT e.id, e.sealed_query AS sealed, e.at, e.run_id AS "runId", e.request_id AS "requestId",
      r.tenant_id AS "tenantId"
    FROM trace_events e JOIN runs r ON r.id = e.run_id
    WHERE e.id = ANY(${items.flatMap((item) => item.eventIds)}) AND e.sealed_query IS NOT NULL`;
  const examples = new Map(
    rows.map(({ id, sealed, at, ...where }): [bigint, Example] => [
      id,
      { query: unsealQuery(ctx, sealed), at: at.toISOString(), ...where },
    ]),
  );
  return items
    .map(({ eventIds, ...item }) => ({
      ...item,
      firstId: item.firstId && reachesTool(ctx.reach, item.firstId) ? item.firstId : null,
      examples: eventIds.flatMap((id) => examples.get(id) ?? []),
    }))
    .filter((item) => item.examples.length > 0);
}

export async function listInbox(
  ctx: Platform & Reaching,
  { kind, limit, cursor }: PageQuery & { kind: InboxKind },
): Promise<Inbox> {
  const state = inboxState(ctx);
  state.fillInbox ??= coalesce(() => fillInbox(ctx, CATCH_UP_MS));
  const caughtUp = await state.fillInbox();
  const offset = Number(/^\d{1,9}$/.exec(decodeCursor(cursor) ?? "") ?? 0);
  const ranked = await rankItems(ctx, kind, offset, limit + 1);
  const counts = { missed: 0, phrase: 0, confusion: 0, ...ranked.counts };
  const page = pageOf(ranked.ids, limit, counts[kind], () => String(offset + limit));
  const items = await withExamples(ctx, await describeItems(ctx, page.items));
  return { ...page, items, kind, counts, catchingUp: !caughtUp };
}
