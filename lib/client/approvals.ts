import { pathSegment } from "./path-segment.js";
import { queryString, send, type Transport } from "./transport.js";
import type { Approval, ApprovalPage, ApprovalQuery, Decision } from "./wire-approvals.js";

type Options = { signal?: AbortSignal };

/** For the product's backend. A service key opens only approvals whose approver is the user. */
export interface Approvals {
  get(id: string, options?: Options): Promise<Approval>;
  /** Newest first. With a service key, give both `tenant` and `user`. */
  list(query?: ApprovalQuery & Options): Promise<ApprovalPage>;
  /**
   * Sends nothing: the call must be repeated. Take `user` from your own session, since it throws
   * `forbidden` for anyone but the run's user. The same decision is safe to repeat; the opposite
   * one throws `conflict`, and one after the run's end `run_expired`.
   */
  decide(id: string, decision: Decision, options?: Options): Promise<Approval>;
}

const PATH = "/api/v1/approvals";

export function openApprovals(transport: Transport, key: () => string): Approvals {
  return {
    get: async (id, { signal } = {}) =>
      send(transport, { method: "GET", path: `${PATH}/${pathSegment(id)}`, token: key(), signal }),

    list: async ({ signal, ...query } = {}) =>
      send(transport, {
        method: "GET",
        path: `${PATH}?${queryString(query)}`,
        token: key(),
        signal,
      }),

    async decide(id, { decision, reason, user }, { signal } = {}) {
      // A whole principal may be given, and the route takes no more than its ids.
      const body = {
        decision,
        reason,
        user: user && { tenantId: user.tenantId, userId: user.userId },
      };
      return send(transport, { path: `${PATH}/${pathSegment(id)}`, token: key(), body, signal });
    },
  };
}
