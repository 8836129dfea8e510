// A node has one event loop. A tenant is charged for the time that its heavy requests hold it, and
// one that is over its share waits with the next of them while other tenants are about.
import { boundedCache, type Cache } from "./cache";
import { Failure } from "./errors";
import { openPace, type Pace } from "./pace";
import { beginRequest, type RequestContext } from "./request";
import { platformState } from "./state";

/** Work this short, and a body this small, are ordinary and free. */
const FREE_MS = 2;
const FREE_BYTES = 16 * 1024;
/** For reading, sealing and sending, which happen in too many places to be timed. */
const MS_PER_BYTE = 20 / 2 ** 20;
const MAX_WAIT_MS = 30_000;
const MAX_WAITING = 200;

export interface Payer {
  tenantId: string;
  userId: string;
}

interface Account {
  /** Those who were charged. A small request can be costly, so all of theirs count as heavy. */
  users: Set<string>;
  waiting: (() => void)[];
  isServed?: boolean;
}

export interface Turns {
  accounts: Cache<string, Account>;
  pace: Pace;
  /** By tenant, the round of the loop in which its newest request will begin. */
  rounds: Map<string, Promise<void>>;
}

function turnsOf(ctx: RequestContext): Turns {
  const state = platformState(ctx);
  state.turns ??= {
    accounts: boundedCache("loop_accounts", { max: 10_000 }),
    pace: openPace("loop_pace"),
    rounds: new Map(),
  };
  return state.turns;
}

function charge(ctx: RequestContext, ms: number): void {
  if (!ctx.payer) {
    ctx.unpaidMs = (ctx.unpaidMs ?? 0) + ms;
    return;
  }
  const { tenantId, userId } = ctx.payer;
  const { accounts, pace } = turnsOf(ctx);
  if (!pace.hasCompany(tenantId)) return;
  const account = accounts.get(tenantId) ?? { users: new Set(), waiting: [] };
  if (pace.isEven(tenantId)) account.users.clear();
  pace.spend(tenantId, ms);
  account.users.add(userId);
  accounts.set(tenantId, account);
}

/** Does `work`, whose length depends on what was sent, at the cost of the request's tenant. */
export function charged<T>(ctx: RequestContext, work: () => T): T {
  const began = performance.now();
  try {
    return work();
  } finally {
    const ms = performance.now() - began;
    if (ms > FREE_MS) charge(ctx, ms);
  }
}

export function chargeBytes(ctx: RequestContext, bytes: number): void {
  if (bytes > FREE_BYTES) charge(ctx, bytes * MS_PER_BYTE);
}

/** Lets the waiting go one at a time, so that each is charged before the next is judged. */
async function serve(turns: Turns, tenantId: string, account: Account): Promise<void> {
  account.isServed = true;
  while (account.waiting.length > 0) {
    const rest = turns.pace.restMs(tenantId);
    if (rest <= 0) account.waiting.shift()?.();
    await new Promise((resolve) => setTimeout(resolve, Math.min(Math.max(rest, 10), 1000)));
  }
  account.isServed = false;
}

function waitInLine(
  turns: Turns,
  tenantId: string,
  account: Account,
  isFirst: boolean,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => {
      const retryAfter = Math.max(1, Math.ceil(turns.pace.restMs(tenantId) / 1000));
      const message = `This tenant's large or costly requests have used up its share of the node. At most ${MAX_WAITING} wait, for at most ${MAX_WAIT_MS / 1000} seconds. Nothing was done; send fewer at once.`;
      reject(new Failure("rate_limited", message, { details: { retryAfter } }));
    };
    if (account.waiting.length >= MAX_WAITING) return refuse();
    const go = (): void => {
      clearTimeout(patience);
      resolve();
    };
    const patience = setTimeout(() => {
      account.waiting.splice(account.waiting.indexOf(go), 1);
      refuse();
    }, MAX_WAIT_MS);
    if (isFirst) account.waiting.unshift(go);
    else account.waiting.push(go);
    if (!account.isServed) void serve(turns, tenantId, account);
  });
}

/** Nothing, and at once, unless the request has to wait. */
function turnOf(
  ctx: RequestContext,
  { tenantId, userId }: Payer,
  isLarge: boolean,
): Promise<void> | undefined {
  const turns = turnsOf(ctx);
  const account = turns.accounts.get(tenantId);
  if (!account || !(isLarge || account.users.has(userId))) return undefined;
  // One that is even passes the line, which a steady stream of requests would never let empty.
  const mustWait = account.isServed
    ? !turns.pace.isEven(tenantId)
    : turns.pace.restMs(tenantId) > 0;
  if (!mustWait || !turns.pace.hasCompany(tenantId)) return undefined;
  return waitInLine(turns, tenantId, account, ctx.holdsLargeBody ?? false).then(async () => {
    // Authority that was taken away meanwhile holds for this request too.
    Object.assign(ctx, await beginRequest(ctx, ctx.requestId));
  });
}

/** From now on the request's work is charged to `payer`, and so is what it has done so far. */
export function setPayer(ctx: RequestContext, payer: Payer): void {
  turnsOf(ctx).pace.notice(payer.tenantId);
  ctx.payer = payer;
  if (ctx.unpaidMs) charge(ctx, ctx.unpaidMs);
  ctx.unpaidMs = undefined;
}

/** Before a body is read, so that a large one waits without taking memory. */
export async function awaitTurnToRead(
  ctx: RequestContext,
  payer: Payer | undefined,
  { headers }: Pick<Request, "headers">,
): Promise<void> {
  const bytes = Number(headers.get("content-length"));
  if (payer) setPayer(ctx, payer);
  const isLarge = bytes > FREE_BYTES;
  // A body of unknown length waits if its sender has been heavy before.
  if (payer && (isLarge || headers.has("transfer-encoding"))) await turnOf(ctx, payer, isLarge);
  ctx.holdsLargeBody = isLarge;
  // The header is only a claim, and a longer body is refused unread.
  chargeBytes(ctx, Math.min(bytes, 4 * 2 ** 20));
}

/**
 * A tenant's requests begin one in each round of the loop. So a flood of light ones waits behind
 * itself and not in front of others, and of heavy ones the first is charged before the next begins.
 */
async function ownRound({ rounds }: Turns, tenantId: string): Promise<void> {
  const next = (): Promise<void> => new Promise(setImmediate);
  const round = rounds.get(tenantId)?.then(next) ?? next();
  rounds.set(tenantId, round);
  await round;
  if (rounds.get(tenantId) === round) rounds.delete(tenantId);
}

/** Before a search, a call or a run's start looks at any authority. */
export async function awaitTurn(ctx: RequestContext): Promise<void> {
  if (!ctx.payer || !turnsOf(ctx).pace.hasCompany(ctx.payer.tenantId)) return;
  await ownRound(turnsOf(ctx), ctx.payer.tenantId);
  await turnOf(ctx, ctx.payer, false);
}
