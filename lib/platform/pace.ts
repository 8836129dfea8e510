// Taking turns is not enough where a turn cannot be interrupted, as on a thread: if one tenant's
// long turns follow each other, everyone else always arrives in the middle of one. So while others
// are about, heavy work earns its tenant a rest. Time that nobody else wanted is free.
import { boundedCache } from "./cache";

/** The accounts of one thing that tenants share, such as the event loop or the model. */
export interface Pace {
  /** The tenant has asked for something. */
  notice(tenant: string): void;
  /** Whether any other tenant has lately. */
  hasCompany(tenant: string): boolean;
  spend(tenant: string, ms: number): void;
  /** Whether the tenant has made up for all that it spent. */
  isEven(tenant: string): boolean;
  /** How long the tenant must wait before more heavy work. */
  restMs(tenant: string): number;
}

/** The part of the time that one tenant's heavy work may take. */
const SHARE = 1 / 5;
/** What a tenant may use at a stretch before it rests. */
const BURST_MS = 200;
const LONGEST_DEBT_MS = 30_000;
/** How long a tenant counts as being about after a request. */
const PRESENT_MS = 10_000;

export function openPace(name: string): Pace {
  const evenAt = boundedCache<string, number>(name, { max: 10_000 });
  let lastTenant: string | undefined;
  let lastSeenAt = Number.NEGATIVE_INFINITY;
  /** When any tenant but the last was seen. */
  let otherSeenAt = Number.NEGATIVE_INFINITY;

  const debtOf = (tenant: string): number =>
    Math.max((evenAt.get(tenant) ?? 0) - performance.now(), 0);
  const hasCompany = (tenant: string): boolean =>
    performance.now() - (lastTenant === tenant ? otherSeenAt : lastSeenAt) < PRESENT_MS;

  return {
    hasCompany,
    notice(tenant) {
      if (lastTenant !== tenant) otherSeenAt = lastSeenAt;
      lastTenant = tenant;
      lastSeenAt = performance.now();
    },
    spend(tenant, ms) {
      if (!hasCompany(tenant)) return;
      const debt = Math.min(debtOf(tenant) + ms / SHARE, LONGEST_DEBT_MS);
      evenAt.set(tenant, performance.now() + debt);
    },
    isEven: (tenant) => debtOf(tenant) === 0,
    restMs: (tenant) => (hasCompany(tenant) ? Math.max(debtOf(tenant) - BURST_MS / SHARE, 0) : 0),
  };
}
