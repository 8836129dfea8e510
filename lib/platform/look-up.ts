/**
 * SQL for a `FROM` list: the rows of `table` that match the row before, fetched by their key. Just
 * after an import Postgres may still believe a table empty, and would then run a plain join as a pass
 * over one table for each row of the other. It plans a subquery with an `OFFSET` by itself.
 */
export function lookUp(table: string, key: string): string {
  return `LATERAL (SELECT * FROM ${table} WHERE ${key} OFFSET 0) ${table}`;
}
