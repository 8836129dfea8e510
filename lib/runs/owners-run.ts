// An owner's playground run has the tools of the sources that they owned at its start and still do.
import type { Agent } from "@/lib/access/agent";
import { operatorView } from "@/lib/identity/operator-view";
import type { Platform } from "@/lib/platform/platform";
import type { Payer } from "@/lib/platform/turns";
import type { Run } from "./run-store";

export interface SourceOwner {
  id: string;
  sources: readonly string[];
}

function everyToolOf(source: string): string {
  return `${source}.*`;
}

/** It narrows the snapshot as any agent does, so that the other sources' tools do not exist. */
export function agentOfSources(sources: readonly string[]): Agent {
  return { discoverable_tools: sources.toSorted().map(everyToolOf) };
}

export function isRunOf(run: Pick<Run, "ownerId">, operatorId: string | undefined): boolean {
  return operatorId !== undefined && run.ownerId === operatorId;
}

/** Whose limits and share a run uses. An owner names any tenant, and must not use up its share. */
export function payerOf({ ownerId, subject }: Pick<Run, "ownerId" | "subject">): Payer {
  return ownerId ? { tenantId: ownerId, userId: ownerId } : subject.principal;
}

/** The run itself, unless it has tools of other sources than these. */
export function withinSources(ctx: Platform, run: Run, sources: readonly string[]): Run {
  const held = run.snapshot.selection?.discoverable ?? [];
  const patterns = new Set(sources.map(everyToolOf));
  const discoverable = held.filter(({ pattern }) => patterns.has(pattern));
  if (discoverable.length === held.length) return run;
  const selection = { direct: [], discoverable, fallback: [] };
  // What is derived from a snapshot is cached by its id.
  const id = `snap_${ctx.keyring.hash([run.snapshot.id, selection]).slice(0, 32)}`;
  return { ...run, snapshot: { ...run.snapshot, id, selection } };
}

/** Goes by the owner and not by the caller, because the run's token also opens it. */
export async function asOwnedNow(ctx: Platform, run: Run): Promise<Run> {
  const stored = await ctx.db.operator.findUnique({ where: { id: run.ownerId } });
  const owner = stored && (await operatorView(ctx, stored));
  if (owner?.role === "admin") return run;
  return withinSources(ctx, run, owner?.role === "owner" ? owner.sources : []);
}
