// The console runs this too, so it imports only types.
import type { DirectoryFacts, Principal } from "./principal";

export const LISTS = ["roles", "scopes", "flags"] as const;

/**
 * The principal under its tenant's record and then its own. The last to name a plan or region has
 * its way. Every record caps the lists, and one that is not `capOnly` fills in a list that is omitted.
 * A live run's principal was filled in at its start, so what its request `claimed` is given too.
 */
export function withRecords(
  principal: Principal,
  records: DirectoryFacts[],
  claimed = principal,
): Principal {
  function capped(list: (typeof LISTS)[number]): string[] | undefined {
    const caps = records.filter((one) => one[list]);
    const granted = caps.find((one) => !one.capOnly)?.[list];
    if (caps.length > 0 && !granted && !claimed[list]) return undefined;
    const held = principal[list] ?? granted;
    return held?.filter((entry) => caps.every((one) => one[list]?.includes(entry)));
  }
  return {
    userId: principal.userId,
    tenantId: principal.tenantId,
    roles: capped("roles"),
    scopes: capped("scopes"),
    flags: capped("flags"),
    plan: records.findLast((one) => one.plan)?.plan ?? principal.plan,
    region: records.findLast((one) => one.region)?.region ?? principal.region,
  };
}
