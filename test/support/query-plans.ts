/** How many rows a plan from `EXPLAIN (ANALYZE, FORMAT JSON)` handled, at all its levels. */
export function rowsTouched(plan): number {
  const each = ["Actual Rows", "Rows Removed by Filter", "Rows Removed by Join Filter"];
  const own = plan["Actual Loops"] * each.reduce((sum, key) => sum + (plan[key] ?? 0), 0);
  return (plan.Plans ?? []).reduce((sum, inner) => sum + rowsTouched(inner), own);
}
