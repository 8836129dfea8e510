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

export type Places = Pick<SourceRow, "name" | "maxConcurrentCalls">;

function limitOf(source: Places): number {
  return source.maxConcurrentCalls ?? DEFAULT_CONCURRENT_CALLS;
}

/**
 * A tenant gets another place only while it holds fewer than are free: alone it can fill half, two
 * can fill a third each, and so room is left for the next.
 */
export function hasPlace(ctx: HasRooms, source: Places, tenant: string): boolean {
  const calls = executionState(ctx).inFlight.get(source.name);
  return !calls || (calls.byTenant.get(tenant) ?? 0) < limitOf(source) - calls.total;
}

/** Takes one of the source's places for a call, and returns what gives it back. */
export function takePlace(ctx: HasRooms, source: Places, tenant: string): () => void {
  if (hasPlace(ctx, source, tenant)) return occupy(ctx, source, tenant);
  const held = executionState(ctx).inFlight.get(source.name)?.byTenant.get(tenant);
  throw noPlace(limitOf(source), held ?? 0);
}

/** The same, whether or not one is free. */
export function occupy(ctx: HasRooms, source: Places, tenant: string): () => void {
  const { inFlight } = executionState(ctx);
  const calls = inFlight.get(source.name) ?? { total: 0, byTenant: new Map<string, number>() };
  const held = calls.byTenant.get(tenant) ?? 0;
  if (calls.total++ === 0) inFlight.set(source.name, calls);
  calls.byTenant.set(tenant, held + 1);
  return () => {
    const left = (calls.byTenant.get(tenant) ?? 1) - 1;
    if (left > 0) calls.byTenant.set(tenant, left);
    else calls.byTenant.delete(tenant);
    if (--calls.total === 0) inFlight.delete(source.name);
  };
}
