import type { Subject } from "@/lib/access/condition";
import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import { activePrincipal } from "@/lib/identity/directory";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { awaitTurn } from "@/lib/platform/turns";
import { inStage } from "@/lib/traces/record";
import type { Run } from "./run-store";
import { type Membership, membershipOf } from "./snapshot";

/** A search or a call in a live run. */
export interface RunContext extends RequestContext {
  run: Run;
  mirror: Mirror;
  membership: Membership;
  /** The run's subject under today's directory. */
  subject: Subject;
}

/** Refuses a run that has expired and a user who is suspended. */
export async function enterRun(ctx: RequestContext, run: Run): Promise<RunContext> {
  await awaitTurn(ctx);
  const principal = await refusalTraced({ ...ctx, run }, async () => {
    if (run.expiresAt.getTime() > Date.now()) return activePrincipal(ctx, run.subject.principal);
    throw new Failure("run_expired", "This run has expired. Start a new run and search again.");
  });
  const mirror = await currentMirror(ctx);
  const membership = await membershipOf(ctx, mirror, run.snapshot);
  return { ...ctx, run, mirror, membership, subject: { ...run.subject, principal } };
}

/** The run's start has its `identify` event; a later request adds one only if it is refused. */
function refusalTraced<T>(ctx: RequestContext & { run: Run }, check: () => Promise<T>): Promise<T> {
  return check().catch((error: unknown) => inStage(ctx, "identify", () => Promise.reject(error)));
}
