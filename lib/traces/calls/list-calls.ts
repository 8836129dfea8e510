import { sourceOf } from "@/lib/catalog/tool-name";
import { type Reach, type Reaching, sourcesListed } from "@/lib/identity/reach";
import { cursorAt, type Order, positionAt, positionIn } from "@/lib/platform/follow";
import { type LoggedCall, Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import type { CallEntry, CallsPage, CallsQuery } from "./call-entry";
import { CALL_OUTCOMES, FAILED_OUTCOMES } from "./outcomes";
import { recoverCalls } from "./recover-calls";

export type CallFilters = Omit<CallsQuery, "cursor" | "limit" | "order">;
type Column = "run_id" | "tenant_id" | "user_id" | "tool" | "source";

/**
 * The indexes of `call_log`, the narrowest first. Each also has the outcome and the position. A new
 * filter needs its indexes, and a case in test/support/call-history.ts.
 */
const INDEXED: Column[][] = [
  ["run_id"],
  ["user_id", "tool"],
  ["tenant_id", "tool"],
  ["user_id", "source"],
  ["tenant_id", "user_id"],
  ["tenant_id", "source"],
  ["user_id"],
  ["tool"],
  ["tenant_id"],
  ["source"],
];

/** Positions above `after`, up to and with `through`. */
export interface Span {
  after: bigint;
  through: bigint;
}

const COLUMNS = Prisma.raw(`position, id, request_id AS "requestId", run_id AS "runId", kind::text,
  agent, tenant_id AS "tenantId", user_id AS "userId", tool, source, version, outcome, stage,
  http_status AS "httpStatus", call_id AS "callId", approval_id AS "approvalId",
  started_at AS "startedAt", duration_ms AS "durationMs"`);

/** The values that each filtered column may have. */
function wantedBy(reach: Reach, filters: CallFilters): Map<Column, readonly string[]> {
  const { run, tenant, user, tool, source } = filters;
  const sources = sourcesListed(reach, source)?.filter(
    (one) => tool === undefined || sourceOf(tool) === one,
  );
  const wanted = new Map<Column, readonly string[]>(sources && [["source", sources]]);
  if (run !== undefined) wanted.set("run_id", [run]);
  if (tenant !== undefined) wanted.set("tenant_id", [tenant]);
  if (user !== undefined) wanted.set("user_id", [user]);
  if (tool !== undefined) wanted.set("tool", [tool]);
  return wanted;
}

function outcomesOf({ outcome }: CallFilters): readonly string[] {
  if (outcome === undefined) return CALL_OUTCOMES;
  return outcome === "failed" ? FAILED_OUTCOMES : [outcome];
}

/**
 * Takes the first rows of each outcome and source from one index, and merges them. So a page costs
 * the same however long the log, and however rare what it asks for.
 */
export function callsStatement(
  reach: Reach,
  filters: CallFilters & { order: Order; limit: number },
  { after, through }: Span,
): Prisma.Sql {
  const { limit } = filters;
  const direction = Prisma.raw(filters.order === "oldest" ? "ASC" : "DESC");
  const wanted = wantedBy(reach, filters);
  if (wanted.size === 0 && filters.outcome === undefined) {
    return Prisma.sql`SELECT ${COLUMNS} FROM call_log
      WHERE position > ${after} AND position <= ${through}
      ORDER BY position ${direction} LIMIT ${limit}`;
  }
  const lists = [["outcome", outcomesOf(filters)] as const, ...wanted];
  const each = lists.map(
    ([column, values]) =>
      Prisma.sql`unnest(${[...new Set(values)]}::text[]) AS ${Prisma.raw(`its_${column}`)}`,
  );
  const key = ["outcome", ...(INDEXED.find((all) => all.every((one) => wanted.has(one))) ?? [])];
  const hash = (columns: string[]): string => `hash_array_extended(ARRAY[${columns}], 0)`;
  const matching = Prisma.raw(
    [
      `${hash(key)} = ${hash(key.map((column) => `its_${column}`))}`,
      ...lists.map(([column]) => `${column} = its_${column}`),
    ].join(" AND "),
  );
  return Prisma.sql`SELECT ${COLUMNS} FROM ${Prisma.join(each)}, LATERAL (
      SELECT * FROM call_log
      WHERE ${matching} AND position + 0 > ${after} AND position + 0 <= ${through}
      ORDER BY position + 0 ${direction} LIMIT ${limit}) AS found
    ORDER BY position ${direction} LIMIT ${limit}`;
}

/** Postgres would read all of a value's rows and sort them, if it took the value for a rare one. */
export const IN_INDEX_ORDER = `SELECT set_config(setting, 'off', true)
  FROM unnest('{enable_sort,enable_seqscan,enable_bitmapscan,jit}'::text[]) AS setting`;

export function readCalls(
  ctx: Platform & Reaching,
  filters: CallFilters & { order: Order; limit: number },
  span: Span,
): Promise<LoggedCall[]> {
  return ctx.transaction(async (db) => {
    await db.$executeRawUnsafe(IN_INDEX_ORDER);
    return db.$queryRaw<LoggedCall[]>(callsStatement(ctx.reach, filters, span));
  });
}

const least = (a: bigint, b = a): bigint => (a < b ? a : b);
const greatest = (a: bigint, b = a): bigint => (a > b ? a : b);

/** What the log holds between the filters' times. No row can still appear within it. */
export async function spanOf(ctx: Platform, { since, until }: CallFilters): Promise<Span> {
  await recoverCalls(ctx);
  const { rows } = await ctx.pool.query<{ head: string }>(
    "SELECT greatest((SELECT max(position) FROM call_log), removed) AS head FROM call_log_mark",
  );
  return {
    after: since ? positionAt(since) - 1n : 0n,
    through: least(BigInt(rows[0]?.head ?? 0), until && positionAt(until) - 1n),
  };
}

export function entryOf({ position, runId, startedAt, ...row }: LoggedCall): CallEntry {
  const known = Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
  const at = new Date(Number(position / 1000n)).toISOString();
  return { at, ...known, runId: runId ?? "", startedAt: startedAt.toISOString() } as CallEntry;
}

export async function listCalls(ctx: Platform & Reaching, query: CallsQuery): Promise<CallsPage> {
  const { order, limit } = query;
  const listing = `calls-${order}`;
  const reached = positionIn(listing, query.cursor);
  const span = await spanOf(ctx, query);
  if (order === "oldest") span.after = greatest(span.after, reached);
  else span.through = least(span.through, reached && reached - 1n);

  const rows = await readCalls(ctx, { ...query, limit: limit + 1 }, span);
  const items = rows.slice(0, limit).map(entryOf);
  const last = rows.length > limit ? rows[limit - 1]?.position : undefined;
  if (order === "newest") {
    return { items, nextCursor: last === undefined ? undefined : cursorAt(listing, last) };
  }
  // After the rows, so that it also tells of what went while they were being read.
  const { removed } = await ctx.db.callLogMark.findFirstOrThrow();
  return {
    items,
    nextCursor: cursorAt(listing, last ?? greatest(reached ?? 0n, span.through)),
    expired: (reached !== undefined && span.after < least(removed, span.through)) || undefined,
  };
}
