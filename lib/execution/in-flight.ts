import type { SourceRow } from "@/lib/catalog/read-changes";
import { Failure } from "@/lib/platform/errors";
import type { HasRooms } from "@/lib/platform/rooms";
import { DEFAULT_CONCURRENT_CALLS } from "@/lib/sources/config";
import { executionState } from "./state";

/** The calls that this node has sent to one source and that have not ended. */
export interface InFlight {
  total: number;
  byTenant: Map<string, number>;
}

function noPlace(limit: number, held: number): Failure {
  const whose = held > 0 ? `, and this tenant has its share of them (${held})` : "";
  return new Failure(
    "rate_limited",
    `The tool's backend takes ${limit} calls at once${whose}. The call was not sent. Try again in a second.`,
    { details: { retryAfter: 1 }, explanation: { reason: "too many calls in flight" } },
  );
}

/**
 * Takes one of the source's places for a call, and returns what gives it back. A tenant gets
 * another only while it holds fewer than are free: alone it can fill half, two can fill a third
 * each, and so room is left for the next.
 */
export function takePlace(
  ctx: HasRooms,
  source: Pick<SourceRow, "name" | "maxConcurrentCalls">,
  tenant: string,
): () => void {
  const { inFlight } = executionState(ctx);
  const limit = source.maxConcurrentCalls ?? DEFAULT_CONCURRENT_CALLS;
  const calls = inFlight.get(source.name) ?? { total: 0, byTenant: new Map<string, number>() };
  const held = calls.byTenant.get(tenant) ?? 0;
  if (held >= limit - calls.total) throw noPlace(limit, held);
  if (calls.total++ === 0) inFlight.set(source.name, calls);
  calls.byTenant.set(tenant, held + 1);
  return () => {
    const left = (calls.byTenant.get(tenant) ?? 1) - 1;
    if (left > 0) calls.byTenant.set(tenant, left);
    else calls.byTenant.delete(tenant);
    if (--calls.total === 0) inFlight.delete(source.name);
  };
}
