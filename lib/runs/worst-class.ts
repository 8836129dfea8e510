import type { SideEffect } from "@/lib/catalog/definition";
import { type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import type { RunContext } from "./run-context";
import type { Membership } from "./snapshot";

type Scope = Pick<RunContext, "db" | "mirror">;

/** What the classes of some versions say, before it is known who chose those of the writes. */
interface Classes {
  worst: SideEffect;
  /** Tool ids. Empty unless `write` is the worst. */
  writes: string[];
}

const WORST_FIRST = ["destructive", "unknown", "write", "read"] as const;
const WRITES_PER_QUERY = 500;

/** An entry lasts as long as its membership is cached. */
const classesByMembership = new WeakMap<Membership, Classes>();

/** No tools at all promise nothing: whoever has none is about to be given some. */
function classesOf(versions: VersionRecord[]): Classes {
  const worst = WORST_FIRST.find((one) => versions.some(({ sideEffect }) => sideEffect === one));
  const writes = worst === "write" ? versions.filter(({ sideEffect }) => sideEffect === worst) : [];
  return { worst: worst ?? "unknown", writes: writes.map(({ tool }) => tool.id) };
}

/**
 * Those of these writes whose class someone chose over `destructive`: an owner, or a function's
 * author. From any other source it may be no more than a PUT, or `readOnlyHint: false`.
 */
export async function chosenWrites(ctx: Scope, toolIds: string[]): Promise<Set<string>> {
  if (toolIds.length === 0) return new Set();
  const chosen = await ctx.db.tool.findMany({
    where: {
      id: { in: toolIds },
      OR: [{ sideEffect: "write" }, { source: { type: "functions" } }],
    },
    select: { id: true },
  });
  return new Set(chosen.map(({ id }) => id));
}

/** The worst that a snapshot's tools can do. A write whose class nobody chose is `unknown`. */
export async function worstClassOf(ctx: Scope, membership: Membership): Promise<SideEffect> {
  const classes =
    classesByMembership.get(membership) ?? classesOf(versionsIn(ctx.mirror, membership.eligible));
  classesByMembership.set(membership, classes);
  // An owner's choice makes no new version where it agrees with the source, so it is not cached.
  for (let from = 0; from < classes.writes.length; from += WRITES_PER_QUERY) {
    const some = classes.writes.slice(from, from + WRITES_PER_QUERY);
    if ((await chosenWrites(ctx, some)).size < some.length) return "unknown";
  }
  return classes.worst;
}
