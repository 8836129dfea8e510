import type { Principal } from "@/lib/identity/principal";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { type Attempt, enterRun, type RunContext } from "./run-context";
import { getRun, type Run } from "./run-store";
import { startRun } from "./start-run";
import { runsState } from "./state";

/** Someone who signs in or brings a personal key or a JWT, with no backend to start their runs. */
export interface RunHolder {
  principal: Principal;
  agent?: string;
  /** Through Toolcrib's own sign-in, which gives their runs limits by default. */
  signedIn?: boolean;
}

const UNIQUE_VIOLATION = "23505";

/** The same for every key and token that says the same of a principal, in whatever order. */
function keyOf(ctx: Platform, { principal, agent, signedIn }: RunHolder): string {
  const { roles, scopes, flags } = principal;
  const lists = { roles: roles?.toSorted(), scopes: scopes?.toSorted(), flags: flags?.toSorted() };
  return ctx.keyring.hash({ ...principal, ...lists, agent, signedIn });
}

async function findCurrent(ctx: Platform, key: string): Promise<Run | undefined> {
  const { rows } = await ctx.pool.query<{ id: string }>({
    name: "implicit-run",
    text: "SELECT id FROM runs WHERE implicit_key = $1",
    values: [key],
  });
  return rows[0] && getRun(ctx, rows[0].id);
}

/**
 * Makes way for a new run. The old one lives on to its expiry and keeps the key as a prefix, so
 * that an approval asked for in it can still be found and used.
 */
export async function retireImplicitRun(ctx: Platform, holder: RunHolder, run: Run): Promise<void> {
  await ctx.pool.query(
    "UPDATE runs SET implicit_key = implicit_key || ':' || id WHERE id = $1 AND implicit_key = $2",
    [run.id, keyOf(ctx, holder)],
  );
}

/** The run's token is thrown away: the holder's own credential opens it. */
async function startAndClaim(ctx: RequestContext, holder: RunHolder, key: string): Promise<Run> {
  const already = await findCurrent(ctx, key);
  if (already) return already;
  const { id } = await startRun(ctx, holder);
  try {
    await ctx.pool.query("UPDATE runs SET implicit_key = $2 WHERE id = $1", [id, key]);
  } catch (error) {
    if ((error as { code?: string }).code !== UNIQUE_VIOLATION) throw error;
    return startAndClaim(ctx, holder, key); // Another node was first.
  }
  return getRun(ctx, id);
}

/** Requests that arrive together share one start. */
function startOnce(ctx: RequestContext, holder: RunHolder, key: string): Promise<Run> {
  const { starting } = runsState(ctx);
  const start =
    starting.get(key) ?? startAndClaim(ctx, holder, key).finally(() => starting.delete(key));
  starting.set(key, start);
  return start;
}

export interface Entry {
  attempt?: Attempt;
  isOutdated?: (entered: RunContext, holder: RunHolder) => Promise<boolean>;
}

/** Enters the holder's one run, starting a new one if it has expired or `isOutdated` says so. */
export async function enterImplicitRun(
  ctx: RequestContext,
  holder: RunHolder,
  { attempt, isOutdated }: Entry = {},
): Promise<RunContext> {
  const key = keyOf(ctx, holder);
  const run = await findCurrent(ctx, key);
  if (run && run.expiresAt.getTime() > Date.now()) {
    const entered = await enterRun(ctx, run, attempt);
    if (!(await isOutdated?.(entered, holder))) return entered;
  }
  if (run) await retireImplicitRun(ctx, holder, run);
  return enterRun(ctx, await startOnce(ctx, holder, key), attempt);
}

/** The ids of the holder's runs that were replaced and have not yet expired. */
export async function formerImplicitRunIds(ctx: Platform, holder: RunHolder): Promise<string[]> {
  const runs = await ctx.db.run.findMany({
    where: {
      userId: holder.principal.userId,
      expiresAt: { gt: new Date() },
      implicitKey: { startsWith: `${keyOf(ctx, holder)}:` },
    },
    select: { id: true },
  });
  return runs.map(({ id }) => id);
}
