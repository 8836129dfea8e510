import { type Config, hasSingleSignOn } from "@/lib/platform/config";
import type { GroupMapping, Operator, OperatorRole } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { combineGrants, type Group } from "./grant";

export interface OperatorView {
  id: string;
  email: string;
  /** Null once none of their groups is mapped. */
  role: OperatorRole | null;
  sources: string[];
  /** Those of their groups that are mapped, or null for someone who was added by hand. */
  groups: string[] | null;
  hasPassword: boolean;
  canSignIn: boolean;
  createdAt: string;
}

function viewOf(config: Config, operator: Operator, mappings: Group[]): OperatorView {
  const { id, email, role, sources, passwordHash, createdAt } = operator;
  const groups = new Set(operator.groups);
  const theirs = mappings.filter(({ name }) => groups.has(name));
  const grant = combineGrants(role ? [{ role, sources }] : theirs);
  return {
    id,
    email,
    role: grant?.role ?? null,
    sources: grant?.sources ?? [],
    groups: role ? null : theirs.map(({ name }) => name).sort(),
    hasPassword: passwordHash !== null,
    canSignIn: grant !== undefined && (passwordHash !== null || hasSingleSignOn(config)),
    createdAt: createdAt.toISOString(),
  };
}

export async function mappingsOf(ctx: Platform, groups: string[]): Promise<GroupMapping[]> {
  return groups.length > 0 ? ctx.db.groupMapping.findMany({ where: { name: { in: groups } } }) : [];
}

/** An operator with the role and sources that they have under the mappings as they are now. */
export async function operatorView(ctx: Platform, operator: Operator): Promise<OperatorView> {
  return viewOf(ctx.config, operator, await mappingsOf(ctx, operator.groups));
}

/** With `mappings`, as they would be under those. */
export async function allOperators(ctx: Platform, mappings?: Group[]): Promise<OperatorView[]> {
  const operators = await ctx.db.operator.findMany({ orderBy: { email: "asc" } });
  const inForce = mappings ?? (await ctx.db.groupMapping.findMany());
  return operators.map((operator) => viewOf(ctx.config, operator, inForce));
}
