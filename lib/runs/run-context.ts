import type { Subject } from "@/lib/access/condition";
import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import { activePrincipal } from "@/lib/identity/directory";
import type { Principal } from "@/lib/identity/principal";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { cutText } from "@/lib/platform/text";
import { awaitTurn } from "@/lib/platform/turns";
import { type EventDraft, inStage } from "@/lib/traces/record";
import { findNamed, type Named, unfound } from "./named-tool";
import { asOwnedNow } from "./owners-run";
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

/** What a request has come to do. If it is turned away, only this can tell the trace. */
export type Attempt = { query: string } | { resultId: string } | Named;

/** As much as the trace of an answered search keeps. */
const LONGEST_QUERY = 2000;

/** Refuses a run that has expired, a user who is suspended, and a tenant that is over its share. */
export async function enterRun(
  ctx: RequestContext,
  stored: Run,
  attempt?: Attempt,
): Promise<RunContext> {
  const run = stored.ownerId ? await asOwnedNow(ctx, stored) : stored;
  const principal = await admittedPrincipal(ctx, run).catch(async (error: unknown) => {
    // The run's start has its `identify` event; a later request adds one only if it is refused.
    const described = attempt && (await describe(ctx, run, attempt));
    return inStage({ ...ctx, run }, "identify", (event) => {
      Object.assign(event, described);
      throw error;
    });
  });
  return { ...ctx, run, ...(await holdingsOf(ctx, run)), subject: { ...run.subject, principal } };
}

async function admittedPrincipal(ctx: RequestContext, run: Run): Promise<Principal> {
  await awaitTurn(ctx);
  if (run.expiresAt.getTime() > Date.now())
    return activePrincipal(ctx, run.subject.principal, run.claimed);
  throw new Failure("run_expired", "This run has expired. Start a new run and search again.");
}

async function holdingsOf(
  ctx: RequestContext,
  run: Run,
): Promise<Pick<RunContext, "mirror" | "membership">> {
  const mirror = await currentMirror(ctx);
  return { mirror, membership: await membershipOf(ctx, mirror, run.snapshot) };
}

async function describe(
  ctx: RequestContext,
  run: Run,
  attempt: Attempt,
): Promise<Omit<EventDraft<"identify">, "outcome">> {
  if ("query" in attempt) {
    return { query: cutText(attempt.query, LONGEST_QUERY), detail: { attempted: "search" } };
  }
  if ("resultId" in attempt) return { detail: { attempted: "read" } };
  // The caller is owed its refusal even if the catalog cannot be read.
  const holdings = await holdingsOf(ctx, run).catch(() => undefined);
  if (!holdings) return { detail: { attempted: "call" } };
  const { tool, version } = findNamed(holdings, attempt);
  const detail = { attempted: "call" as const, ...(!version && unfound(attempt)) };
  return { toolId: tool?.id, version: version?.number, detail };
}
