// A node has one event loop. A tenant is charged for the time that its heavy requests hold it, and
// one that is over its share waits with the next of them while other tenants are about.
import { boundedCache, type Cache } from "./cache";
import { Failure } from "./errors";
import { beginRequest, type RequestContext } from "./request";
import { platformState } from "./state";

/** The part of the loop's time that one tenant's heavy requests may take. */
const SHARE = 1 / 5;
/** What a tenant may use at a stretch before any request of its waits. */
const BURST_MS = 200;
/** Work this short, and a body this small, are ordinary and free. */
const FREE_MS = 2;
const FREE_BYTES = 16 * 1024;
/** For reading, sealing and sending, which happen in too many places to be timed. */
const MS_PER_BYTE = 20 / 2 ** 20;
/** How long a tenant counts as being about after a request. */
const PRESENT_MS = 10_000;
const MAX_WAIT_MS = 30_000;
const MAX_WAITING = 200;

export interface Payer {
  tenantId: string;
  userId: string;
}

interface Account {
  /** When the tenant will have made up for all that it was charged. */
  evenAt: number;
  /** Those who were charged. A small request can be costly, so all of theirs count as heavy. */
  users: Set<string>;
  waiting: (() => void)[];
  isServed?: boolean;
}

export interface Turns {
  accounts: Cache<string, Account>;
  lastTenant?: string;
  lastSeenAt: number;
  /** When any tenant but the last was seen. */
  otherSeenAt: number;
}

function turnsOf(ctx: RequestContext): Turns {
  const state = platformState(ctx);
  state.turns ??= {
    accounts: boundedCache("loop_accounts", { max: 10_000 }),
    lastSeenAt: Number.NEGATIVE_INFINITY,
    otherSeenAt: Number.NEGATIVE_INFINITY,
  };
  return state.turns;
}

function notePresence(turns: Turns, tenantId: string): void {
  if (turns.lastTenant !== tenantId) turns.otherSeenAt = turns.lastSeenAt;
  turns.lastTenant = tenantId;
  turns.lastSeenAt = performance.now();
}

function hasCompany(turns: Turns, tenantId: string): boolean {
  const seenAt = turns.lastTenant === tenantId ? turns.otherSeenAt : turns.lastSeenAt;
  return performance.now() - seenAt < PRESENT_MS;
}

function charge(ctx: RequestContext, ms: number): void {
  if (!ctx.payer) {
    ctx.unpaidMs = (ctx.unpaidMs ?? 0) + ms;
    return;
  }
  const { tenantId, userId } = ctx.payer;
  const turns = turnsOf(ctx);
  // Time that nobody else wanted is free.
  if (!hasCompany(turns, tenantId)) return;
  const now = performance.now();
  const account = turns.accounts.get(tenantId) ?? { evenAt: now, users: new Set(), waiting: [] };
  if (account.evenAt < now) account.users.clear();
  account.evenAt = Math.min(Math.max(account.evenAt, now) + ms / SHARE, now + MAX_WAIT_MS);
  account.users.add(userId);
  turns.accounts.set(tenantId, account);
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

function overdraftOf({ evenAt }: Account): number {
  return evenAt - performance.now() - BURST_MS / SHARE;
}

/** Lets the waiting go one at a time, so that each is charged before the next is judged. */
async function serve(turns: Turns, tenantId: string, account: Account): Promise<void> {
  account.isServed = true;
  while (account.waiting.length > 0) {
    const rest = hasCompany(turns, tenantId) ? overdraftOf(account) : 0;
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
      const retryAfter = Math.max(1, Math.ceil(overdraftOf(account) / 1000));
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
  const mustWait = account.isServed ? account.evenAt > performance.now() : overdraftOf(account) > 0;
  if (!mustWait || !hasCompany(turns, tenantId)) return undefined;
  return waitInLine(turns, tenantId, account, ctx.holdsLargeBody ?? false).then(async () => {
    // Authority that was taken away meanwhile holds for this request too.
    Object.assign(ctx, await beginRequest(ctx, ctx.requestId));
  });
}

/** From now on the request's work is charged to `payer`, and so is what it has done so far. */
export function setPayer(ctx: RequestContext, payer: Payer): void {
  notePresence(turnsOf(ctx), payer.tenantId);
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

/** Before a search, a call or a run's start looks at any authority. */
export async function awaitTurn(ctx: RequestContext): Promise<void> {
  if (!ctx.payer || !hasCompany(turnsOf(ctx), ctx.payer.tenantId)) return;
  // Requests that arrive together would all get past here before the first of them was charged.
  await new Promise(setImmediate);
  await turnOf(ctx, ctx.payer, false);
}
