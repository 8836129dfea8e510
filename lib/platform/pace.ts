import { boundedCache } from "./cache";

// Taking turns is not enough where a turn cannot be interrupted, as on a thread: if one tenant's
// long turns follow each other, everyone else always arrives in the middle of one. So while others
// are about, heavy work earns its tenant a rest. A tenant that has the node to itself never rests.

export interface Pace {
  /** The tenant has asked for something. */
  notice(tenant: string): void;
  /** Whether another tenant, which is not itself resting, has asked for something just now. */
  hasCompany(tenant: string): boolean;
  /** Counts heavy work against the tenant. */
  spend(tenant: string, ms: number): void;
  /** How long the tenant must wait before its next turn. */
  restMs(tenant: string): number;
}

/** The part of the time that one tenant's heavy work may take. */
const SHARE = 1 / 5;
/** This much heavy work at once costs no rest. */
const BURST_MS = 200;
const LONGEST_REST_MS = 5000;
const COMPANY_MS = 2000;

const CREDIT_MS = BURST_MS / SHARE;

const now = (): number => performance.now();

export function openPace(name: string): Pace {
  const paidOffAt = boundedCache<string, number>(name, { max: 10_000 });
  // Two are enough to know, for any tenant, when another was last here.
  let latest = { tenant: "", at: Number.NEGATIVE_INFINITY };
  let before = latest;

  const owedMs = (tenant: string): number => Math.max((paidOffAt.get(tenant) ?? 0) - now(), 0);
  const hasCompany = (tenant: string): boolean =>
    now() - (latest.tenant === tenant ? before : latest).at < COMPANY_MS;

  return {
    hasCompany,
    notice(tenant) {
      // Tenants that are all heavy have nobody to leave room for.
      if (owedMs(tenant) > CREDIT_MS / 2) return;
      if (latest.tenant !== tenant) before = latest;
      latest = { tenant, at: now() };
    },
    spend(tenant, ms) {
      const earlier = hasCompany(tenant) ? owedMs(tenant) : Math.min(owedMs(tenant), CREDIT_MS);
      paidOffAt.set(tenant, now() + Math.min(earlier + ms / SHARE, CREDIT_MS + LONGEST_REST_MS));
    },
    restMs: (tenant) => (hasCompany(tenant) ? Math.max(owedMs(tenant) - CREDIT_MS, 0) : 0),
  };
}
