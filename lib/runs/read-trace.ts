import { z } from "zod";
import { currentMirror, versionsIn } from "@/lib/catalog/mirror";
import { type Reaching, reachesSource } from "@/lib/identity/reach";
import { byId, type Page, type PageQuery, pageOfSorted } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { timestampSchema } from "@/lib/platform/schemas";
import { traceEventSchema, type VersionRef, versionRefSchema } from "@/lib/traces/event";
import { funnelOf, readEvents } from "@/lib/traces/read-events";
import { limitsOf } from "./run-limits";
import { runRequestSchema } from "./run-request";
import { getRun } from "./run-store";
import { membershipOf } from "./snapshot";

export const runKindSchema = z.enum(["agent", "playground", "eval"]);

export const traceSchema = z.object({
  run: z.object({
    id: z.string(),
    kind: runKindSchema,
    ...runRequestSchema.shape,
    snapshotId: z.string(),
    createdAt: timestampSchema,
    expiresAt: timestampSchema,
  }),
  eligible: z.object({ count: z.int() }),
  candidates: z.array(versionRefSchema),
  selected: z.array(versionRefSchema),
  executed: z.array(versionRefSchema),
  notInSnapshot: z
    .array(versionRefSchema.partial({ version: true }))
    .describe("What calls named that the run does not have, and `selected` so leaves out"),
  events: z.array(traceEventSchema),
  ownCallsOnly: z
    .literal(true)
    .optional()
    .describe("It is cut down to the calls of the caller's own sources"),
});
export type Trace = z.output<typeof traceSchema>;

/** Query text, `context` and `input` are for operators alone. */
export async function readTrace(
  ctx: RequestContext,
  id: string,
  { forOperator }: { forOperator: boolean },
): Promise<Trace> {
  const run = await getRun(ctx, id);
  const { subject, snapshot, createdAt, expiresAt, kind, agent } = run;
  const { context, input, ...plain } = subject;
  const events = await readEvents(ctx, id, { withQueries: forOperator });
  const { eligibleCount } = await ctx.db.run.findUniqueOrThrow({ where: { id } });
  return {
    run: {
      id,
      kind,
      agent,
      limits: limitsOf(run),
      ...plain,
      ...(forOperator ? { context, input } : {}),
      snapshotId: snapshot.id,
      createdAt: createdAt.toISOString(),
      expiresAt: expiresAt.toISOString(),
    },
    eligible: { count: eligibleCount },
    ...funnelOf(events),
    events,
  };
}

export async function listEligible(
  ctx: RequestContext & Reaching,
  id: string,
  page: PageQuery,
): Promise<Page<VersionRef & { name: string; digest: string }>> {
  const { snapshot } = await getRun(ctx, id);
  const mirror = await currentMirror(ctx);
  const { eligible } = await membershipOf(ctx, mirror, snapshot);
  const inReach = versionsIn(mirror, eligible).filter(({ tool }) =>
    reachesSource(ctx.reach, tool.source.name),
  );
  const items = inReach.map(({ tool, number, digest }) => ({
    id: tool.id,
    name: tool.name,
    version: number,
    digest,
  }));
  return pageOfSorted(items.sort(byId), page);
}
