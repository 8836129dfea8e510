// Policies are not an owner's to change, and a tool's class is. So that must be no way around them.
import type { SideEffect } from "@/lib/catalog/definition";
import type { Mirror } from "@/lib/catalog/mirror";
import { lockTools } from "@/lib/catalog/staged-tools";
import type { Reaching } from "@/lib/identity/reach";
import {
  type ActorContext,
  type CatalogChange,
  changeCatalog,
  paceFor,
} from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import { dependsOnClass } from "./called-tool";
import { policiesOn } from "./policies-on";
import type { NamedPolicy } from "./policy";
import { classOf, isGuard, type ToolClass } from "./policy-terms";

/**
 * The class that someone set. Else the source's and that of the last version in use, which differ
 * while a change waits for review: the tool is held to both until then.
 */
async function classesOf(tx: CatalogChange, ids: string[]): Promise<Map<string, ToolClass[]>> {
  const rows = await tx.db.$queryRaw<
    { id: string; set: SideEffect | null; listed: SideEffect; used: SideEffect | null }[]
  >`
    SELECT id, side_effect::text AS set, listed_side_effect::text AS listed,
      (SELECT side_effect::text FROM tool_versions WHERE tool_id = tools.id
       ORDER BY was_active DESC, CASE WHEN was_active THEN -number ELSE number END LIMIT 1) AS used
    FROM tools WHERE id = ANY(${ids})`;
  return new Map(
    rows.map(({ id, set, listed, used }) => [
      id,
      (set ? [set] : [listed, used ?? listed]).map(classOf),
    ]),
  );
}

function refuseEscape(
  policies: Mirror["policies"],
  id: string,
  before: ToolClass[],
  after: ToolClass[],
): void {
  const on = (sideEffect: ToolClass): NamedPolicy[] => policiesOn({ policies }, { id, sideEffect });
  for (const left of before.filter((one) => !after.includes(one))) {
    const staying = after.flatMap(on);
    const lost = on(left).find(
      (policy) => isGuard(policy) && (!staying.includes(policy) || dependsOnClass(policy)),
    );
    if (!lost) continue;
    throw new Failure(
      "forbidden",
      `The policy ${lost.name} guards ${id} as a ${left} tool, so only an admin of all sources can give it another class. Nothing was changed.`,
      { details: { policy: lost.name, tool: id } },
    );
  }
}

/** Does `work` on these tools, and undoes it if a limited caller took one out from under a policy. */
export function keepingPolicies<T>(
  ctx: ActorContext & Reaching,
  ids: string[],
  work: (ctx: ActorContext) => Promise<T>,
): Promise<T> {
  if (!ctx.reach.sources || ids.length === 0) return work(ctx);
  return changeCatalog(ctx, paceFor(ids.length), async (tx) => {
    await lockTools(tx, ids);
    const before = await classesOf(tx, ids);
    const result = await work(tx);
    const after = await classesOf(tx, ids);
    await tx.lockCatalog();
    const policies = (await tx.db.policy.findMany({
      orderBy: { name: "asc" },
    })) as Mirror["policies"];
    for (const [id, classes] of before) refuseEscape(policies, id, classes, after.get(id) ?? []);
    return result;
  });
}
