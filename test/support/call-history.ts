import type pg from "pg";

const DAYS = 29;

/**
 * Fills the log of calls over 29 days. A quarter of it is `a`'s and a quarter `b`'s, who have nothing in
 * common. The rest is spread over 100 tenants, 5,000 users and 200 tools. The oldest row is `rare`'s.
 */
export async function fillCallLog(db: pg.Client | pg.Pool, rows: number): Promise<void> {
  await db.query(
    `INSERT INTO call_log (position, id, request_id, run_id, kind, tenant_id, user_id, tool, source,
       version, outcome, stage, started_at, duration_ms)
     SELECT next_position('call_positions', at), 'log_' || n, 'req_' || n,
       coalesce('run_' || nullif(own, 'a'), 'run_' || n / 40), 'agent',
       coalesce(own, 't' || mixed % 100), coalesce(own, 'u' || mixed % 5000),
       coalesce(own || '.tool', 's' || tool % 10 || '.tool' || tool), coalesce(own, 's' || tool % 10), 1,
       CASE WHEN own = 'rare' THEN 'cancelled' WHEN own = 'a' THEN 'ok' WHEN own = 'b' THEN 'tool_error'
         WHEN mixed % 23 = 0 THEN 'not_authorized' ELSE 'ok' END,
       'execute', at, 20 * exp(mixed % 97 / 40.0)
     FROM generate_series(1, $1::int) AS n, abs(hashint4(n)::bigint) AS mixed, LATERAL (
       SELECT now() - ($1 - n)::float8 / $1 * interval '${DAYS} days' AS at, mixed / 5000 % 200 AS tool,
         CASE WHEN n = 1 THEN 'rare' WHEN n % 4 = 0 THEN 'a' WHEN n % 4 = 1 THEN 'b' END AS own) AS it`,
    [rows],
  );
}

const filtersOf = (who: string, outcome: string): string[] => [
  `tenant=${who}`,
  `user=${who}`,
  `tool=${who}.tool`,
  `source=${who}`,
  `outcome=${outcome}`,
];
const [A, B] = [filtersOf("a", "ok"), filtersOf("b", "failed")];
const pairs = (first: string[], second: string[]): string[] =>
  first.flatMap((one, at) => second.slice(at + 1).map((other) => `${one}&${other}`));
const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();

/** Queries of that log, by what makes them hard. */
export const CALL_QUERIES: Record<string, string[]> = {
  "No filter": [""],
  "One filter, a common value": [...A, "outcome=failed", "run=run_b"],
  "One filter, the oldest row's value": [...filtersOf("rare", "cancelled"), "run=run_rare"],
  "Two filters that often match": pairs(A, A),
  "Two common values that never meet": [...pairs(A, B), "run=run_b&outcome=ok"],
  "An old `since` or `until`": ["", "tenant=a&", "tool=rare.tool&"].flatMap((filter) => [
    `${filter}since=${daysAgo(DAYS + 1)}`,
    `${filter}since=${daysAgo(DAYS - 1)}&until=${daysAgo(DAYS - 3)}`,
  ]),
};
