import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { type Grant, tidyGrant } from "./grant";
import { allOperators } from "./operator-view";
import { OPERATORS } from "./operators";

export type Group = Grant & { name: string };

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

async function hasAdmin(tx: Change): Promise<boolean> {
  return (await allOperators(tx)).some(({ role, canSignIn }) => role === "admin" && canSignIn);
}

async function store(tx: Change, name: string, after: Grant | undefined): Promise<void> {
  const before = await storedGrant(tx, name);
  if (etagOf(before ?? null) === etagOf(after ?? null)) return;
  await tx.db.groupMapping.deleteMany({ where: { name } });
  if (after) await tx.db.groupMapping.create({ data: { name, ...after } });
  await audit(tx, { action: after ? "group.put" : "group.delete", subject: name, before, after });
}

/** Maps each group, or unmaps it for null. They are judged together, so admins can change groups. */
export function setGroups(
  ctx: ActorContext,
  changes: readonly (readonly [name: string, grant: Grant | null])[],
): Promise<void> {
  return change(ctx, OPERATORS, async (tx) => {
    const hadAdmin = await hasAdmin(tx);
    for (const [name, grant] of changes)
      await store(tx, name, grant ? tidyGrant(grant) : undefined);
    if ((await tx.db.groupMapping.count()) > MOST_GROUPS) {
      throw new Failure(
        "conflict",
        `At most ${MOST_GROUPS} groups can be mapped. Remove one first.`,
      );
    }
    if (hadAdmin && !(await hasAdmin(tx))) {
      throw new Failure(
        "conflict",
        "This change to the groups would leave no admin who can sign in. First add an admin by hand, or have one sign in through another group.",
      );
    }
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
    await setGroups(tx, [[name, grant]]);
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
    await setGroups(tx, [[name, null]]);
    return { name };
  });
}
