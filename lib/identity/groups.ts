import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { type Grant, type Group, tidyGrant } from "./grant";
import { allOperators } from "./operator-view";
import { OPERATORS } from "./operators";

/** Without `after`, the group is no longer mapped. */
export interface GroupChange {
  name: string;
  after?: Grant;
}

const MOST_GROUPS = 1000;

export async function listGroups(ctx: Platform): Promise<Group[]> {
  const rows = await ctx.db.groupMapping.findMany({ orderBy: { name: "asc" } });
  return rows.map((row) => ({ name: row.name, ...tidyGrant(row) }));
}

async function storedGrant(ctx: Platform, name: string): Promise<Grant | undefined> {
  const row = await ctx.db.groupMapping.findUnique({ where: { name } });
  return row ? tidyGrant(row) : undefined;
}

function notMapped(name: string): Failure {
  return new Failure("not_found", `The group "${name}" is not mapped to a role.`);
}

export async function getGroup(ctx: Platform, name: string): Promise<Tagged<Group>> {
  const grant = await storedGrant(ctx, name);
  if (!grant) throw notMapped(name);
  return { name, ...grant, etag: etagOf(grant) };
}

async function hasAdmin(ctx: Platform, mappings: Group[]): Promise<boolean> {
  const operators = await allOperators(ctx, mappings);
  return operators.some(({ role, canSignIn }) => role === "admin" && canSignIn);
}

/** Why these changes cannot be made. They are judged together, so admins can move to a new group. */
export async function objectionTo(
  ctx: Platform,
  changes: GroupChange[],
): Promise<string | undefined> {
  if (changes.length === 0) return undefined;
  const now = await listGroups(ctx);
  const changed = new Set(changes.map(({ name }) => name));
  const then = [
    ...now.filter(({ name }) => !changed.has(name)),
    ...changes.flatMap(({ name, after }) => (after ? { name, ...after } : [])),
  ];
  if (then.length > MOST_GROUPS) return `At most ${MOST_GROUPS} groups can be mapped.`;
  if ((await hasAdmin(ctx, then)) || !(await hasAdmin(ctx, now))) return undefined;
  return "This change to the groups would leave no admin who can sign in. First add an admin by hand, or have one sign in through another group.";
}

async function store(tx: Change, name: string, after: Grant | undefined): Promise<void> {
  const before = await storedGrant(tx, name);
  if (etagOf(before ?? null) === etagOf(after ?? null)) return;
  await tx.db.groupMapping.deleteMany({ where: { name } });
  if (after) await tx.db.groupMapping.create({ data: { name, ...after } });
  await audit(tx, { action: after ? "group.put" : "group.delete", subject: name, before, after });
}

export async function setGroups(ctx: ActorContext, changes: GroupChange[]): Promise<void> {
  if (changes.length === 0) return;
  await change(ctx, OPERATORS, async (tx) => {
    const objection = await objectionTo(tx, changes);
    if (objection) throw new Failure("conflict", objection);
    for (const { name, after } of changes) await store(tx, name, after && tidyGrant(after));
  });
}

async function expectedGrant(
  tx: Change,
  name: string,
  expected: Expected,
): Promise<Grant | undefined> {
  const grant = await storedGrant(tx, name);
  requireExpected(expected, `The mapping of "${name}"`, grant && etagOf(grant));
  return grant;
}

export function putGroup(
  ctx: ActorContext,
  name: string,
  grant: Grant,
  expected: Expected = {},
): Promise<Tagged<Group>> {
  return change(ctx, OPERATORS, async (tx) => {
    await expectedGrant(tx, name, expected);
    await setGroups(tx, [{ name, after: grant }]);
    return getGroup(tx, name);
  });
}

export function deleteGroup(
  ctx: ActorContext,
  name: string,
  expected: Expected = {},
): Promise<{ name: string }> {
  return change(ctx, OPERATORS, async (tx) => {
    if (!(await expectedGrant(tx, name, expected))) throw notMapped(name);
    await setGroups(tx, [{ name }]);
    return { name };
  });
}
