import { type Reaching, reachesSource } from "@/lib/identity/reach";
import { byId, type Page, type PageQuery, pageOfSorted } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { inSlices } from "@/lib/platform/slices";
import { type ChangedPart, changedParts } from "./changed-parts";
import { comparedWith, explainVersion, needsCare } from "./explain-version";
import { parseDefinition } from "./hydrate";
import { currentMirror, type VersionRecord } from "./mirror";

export interface PendingReview {
  id: string;
  source: string;
  version: number;
  digest: string;
  activeVersion: number | null;
  comparedWith: number | null;
  explanation: string | null;
  needsCare: boolean;
  changes: ChangedPart[];
}

/** A tool has at most one. */
export async function pendingVersions(ctx: RequestContext & Reaching): Promise<VersionRecord[]> {
  return (await currentMirror(ctx)).versions.filter(
    ({ status, tool }) => status === "pending" && reachesSource(ctx.reach, tool.source.name),
  );
}

/** Those whose tool no new run gets until they are activated. */
export function outOfService(pending: VersionRecord[]): VersionRecord[] {
  return pending.filter(({ tool }) => tool.enabled && tool.activeVersion === null);
}

async function reviewsOf(ctx: RequestContext, pending: VersionRecord[]): Promise<PendingReview[]> {
  const rows = await ctx.db.toolVersion.findMany({
    where: { toolId: { in: pending.map(({ tool }) => tool.id) } },
    omit: { definition: true },
    orderBy: { number: "asc" },
  });
  const reviews = pending.flatMap(({ tool, number, digest }) => {
    const all = rows.filter(({ toolId }) => toolId === tool.id);
    const version = all[number - 1];
    if (!version) return [];
    return {
      id: tool.id,
      source: tool.source.name,
      version: number,
      digest,
      activeVersion: tool.activeVersion,
      comparedWith: comparedWith(version, all),
      explanation: explainVersion(version, all),
      needsCare: needsCare(version, all),
    };
  });
  const texts = await ctx.db.$queryRaw<{ older: string | null; newer: string }[]>`
    SELECT (SELECT definition FROM tool_versions WHERE tool_id = id AND number = base) AS older,
      (SELECT definition FROM tool_versions WHERE tool_id = id AND number = version) AS newer
    FROM unnest(${reviews.map(({ id }) => id)}::text[], ${reviews.map(({ version }) => version)}::int[],
      ${reviews.map((one) => one.comparedWith ?? 0)}::int[]) WITH ORDINALITY AS asked (id, version, base, at)
    ORDER BY at`;
  const changes: ChangedPart[][] = [];
  await inSlices(texts, ({ older, newer }) => {
    changes.push(changedParts(older ? parseDefinition(older) : undefined, parseDefinition(newer)));
  });
  return reviews.map((review, at) => ({ ...review, changes: changes[at] ?? [] }));
}

export async function listReviews(
  ctx: RequestContext & Reaching,
  { source, ...query }: PageQuery & { source?: string },
): Promise<Page<PendingReview> & { outOfService: number }> {
  const pending = (await pendingVersions(ctx)).filter(
    ({ tool }) => !source || tool.source.name === source,
  );
  const sorted = pending.map((version) => ({ id: version.tool.id, version })).sort(byId);
  const page = pageOfSorted(sorted, query);
  const items = await reviewsOf(
    ctx,
    page.items.map(({ version }) => version),
  );
  return { ...page, items, outOfService: outOfService(pending).length };
}
