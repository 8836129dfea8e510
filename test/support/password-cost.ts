/** Stands in for lib/identity/password-cost.ts inside vitest. A built node keeps the real cost. */
export const COST = { N: 16, r: 8, p: 1 };
