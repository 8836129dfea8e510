import { z } from "zod";
import type { Subject } from "@/lib/access/condition";
import { standingOf } from "@/lib/identity/directory";
import type { Principal } from "@/lib/identity/principal";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { Failure } from "@/lib/platform/errors";
import type { Run } from "@/lib/platform/generated/client";
import type { RequestContext } from "@/lib/platform/request";
import { runRequestSchema } from "./run-request";
import { storedSubject } from "./run-store";

export const recalledRequestSchema = z.object({
  request: runRequestSchema,
  claimsInferred: z
    .boolean()
    .describe("An earlier release stored the run, so the principal is what the directory lacks"),
  inputsErased: z.boolean().describe("Retention has erased any `context` and `input`"),
});
export type RecalledRequest = z.output<typeof recalledRequestSchema>;

/**
 * An earlier release kept only the principal under the directory. Whatever the directory would fill
 * in today is taken to have come from it, and the rest from the request.
 */
async function inferClaims(ctx: RequestContext, stored: Principal): Promise<Principal> {
  const ids = { tenantId: stored.tenantId, userId: stored.userId };
  const { principal: filled } = await standingOf(ctx, ids);
  const own = Object.entries(stored).filter(
    ([name]) => filled[name as keyof Principal] === undefined,
  );
  return { ...Object.fromEntries(own), ...ids };
}

/**
 * The subject as the run's request gave it. The run's own principal would not start it again: what
 * the directory filled in then would count as claimed, and hide all that the user has gained since.
 */
export async function claimedSubject(ctx: RequestContext, row: Run): Promise<Subject> {
  const subject = storedSubject(ctx, row);
  const claimed = row.claimed as Principal | null;
  return { ...subject, principal: claimed ?? (await inferClaims(ctx, subject.principal)) };
}

export async function recallRequest(ctx: RequestContext, id: string): Promise<RecalledRequest> {
  const row = await ctx.db.run.findUnique({ where: { id } });
  if (!row) throw new Failure("not_found", `There is no run ${id}.`);
  const limits = (row.limits as ContextLimits | null) ?? undefined;
  return {
    request: { ...(await claimedSubject(ctx, row)), agent: row.agent ?? undefined, limits },
    claimsInferred: !row.claimed,
    inputsErased: !row.sealedInputs,
  };
}
