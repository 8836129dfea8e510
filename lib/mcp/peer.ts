import type { Payer } from "@/lib/platform/turns";
import { payerOf } from "@/lib/runs/owners-run";
import type { McpCaller } from "./mcp-caller";

/** The other end of one HTTP request. */
export interface Peer {
  caller: McpCaller;
  request: Request;
  /** A moment of `performance.now()`. */
  arrivedAt: number;
}

/** Who a caller is, in words that outlast a refreshed token and a replaced implicit run. */
export function ownerOf(caller: McpCaller): string {
  if ("run" in caller) return caller.run.id;
  const { principal, agent } = caller.holder;
  return JSON.stringify([principal.tenantId, principal.userId, agent]);
}

export function payerOfCaller(caller: McpCaller): Payer {
  return "run" in caller ? payerOf(caller.run) : caller.holder.principal;
}
