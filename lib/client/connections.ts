import { pathSegment } from "./path-segment.js";
import { type ApiRequest, queryString, send, type Transport } from "./transport.js";
import type {
  Connection,
  ConnectionOwner,
  ConnectionPage,
  ConnectionQuery,
  ConnectLink,
  Principal,
  PushedConnection,
} from "./wire.js";

type User = Pick<Principal, "tenantId" | "userId">;
type Options = { signal?: AbortSignal };

/** For the product's backend. Each method needs a service key, and none returns a secret. */
export interface Connections {
  /**
   * Replaces a user's credential or, without `userId`, a tenant's credential and address. A
   * `userId` that is present but undefined throws, so that a broken session cannot give one user's
   * credential to a whole tenant.
   */
  put(
    source: string,
    owner: ConnectionOwner,
    pushed: PushedConnection,
    options?: Options,
  ): Promise<Connection>;
  /** It holds at once, and throws `not_found` if there is none. A tenant's users keep their own. */
  delete(source: string, owner: ConnectionOwner, options?: Options): Promise<void>;
  list(source: string, query?: ConnectionQuery & Options): Promise<ConnectionPage>;
  /** A link with which the user signs in, before any call has needed it. */
  link(source: string, user: User, options?: Options): Promise<ConnectLink>;
  /**
   * For the page at the source's `confirmUrl`. Take `user` from your own session. It throws
   * `forbidden`, and the grant is dropped, if the link was made for someone else. It is never
   * retried, since a code is used once.
   */
  confirm(code: string, user: User, options?: Options): Promise<Connection & { source: string }>;
}

function listPath(source: string): string {
  return `/api/v1/sources/${pathSegment(source)}/connections`;
}

function ownPath(source: string, owner: ConnectionOwner): string {
  // Else a session that lacks its user would give one person's credential to the whole tenant.
  const ids = "userId" in owner ? [owner.tenantId, owner.userId] : [owner.tenantId];
  const segments = ids.map((id) => {
    if (id === undefined || id === null) {
      throw new TypeError("An id is missing. For a tenant's own connection, leave `userId` out.");
    }
    return pathSegment(id);
  });
  return [listPath(source), ...segments].join("/");
}

export function openConnections(transport: Transport, key: () => string): Connections {
  const ask = <Reply>(request: Omit<ApiRequest, "token">, via = transport): Promise<Reply> =>
    send<Reply>(via, { ...request, token: key() });
  return {
    put: async (source, owner, body, { signal } = {}) =>
      ask({ method: "PUT", path: ownPath(source, owner), body, signal }),

    async delete(source, owner, { signal } = {}) {
      await ask({ method: "DELETE", path: ownPath(source, owner), signal });
    },

    list: async (source, { signal, ...query } = {}) =>
      ask({ method: "GET", path: `${listPath(source)}?${queryString(query)}`, signal }),

    link: async (source, { tenantId, userId }, { signal } = {}) =>
      ask({ path: `${ownPath(source, { tenantId, userId })}/link`, signal }),

    // A code is used once, so a retry would report a failure where the first attempt succeeded.
    confirm: async (code, { tenantId, userId }, { signal } = {}) =>
      ask(
        { path: "/api/v1/connections/confirm", body: { code, tenantId, userId }, signal },
        { ...transport, retries: 0 },
      ),
  };
}
