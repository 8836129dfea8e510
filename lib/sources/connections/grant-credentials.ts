import { isFailure } from "@/lib/platform/errors";
import type { Credentials } from "@/lib/sources/http/credentials";
import { type Held, isDue } from "./refresh";

/** For this long, a 401 to a token that we have only just been given is not blamed on its age. */
const BRAND_NEW_MS = 10_000;

export interface GrantCredentials extends Credentials {
  /** Resolves once there is a token to send, or throws as `apply` does. */
  ready(): Promise<void> | undefined;
}

/** A person's access token, which this node's calls renew together. `common` goes with it. */
export function openGrantCredentials(
  stored: Held,
  common: Credentials,
  renew: (held: Held) => Promise<Held & { isOurs: boolean }>,
): GrantCredentials {
  let held = stored;
  /** A call in flight may still carry its token. */
  let former = stored;
  let isRefused = false;
  let trustedUntil = 0;
  let renewal: Promise<void> | undefined;

  async function replace(): Promise<void> {
    try {
      const newer = await renew(held);
      trustedUntil = isRefused && newer.isOurs ? Date.now() + BRAND_NEW_MS : 0;
      [former, held] = [held, newer];
      isRefused = false;
    } catch (error) {
      const stillWorks = !isRefused && Date.now() < (held.grant.expiresAt ?? Infinity);
      if (!stillWorks || !isFailure(error, "backend_unavailable")) throw error;
    } finally {
      renewal = undefined;
    }
  }

  function ready(): Promise<void> | undefined {
    if (isRefused || isDue(held.grant)) renewal ??= replace();
    return renewal;
  }

  return {
    // The first may only bring another node's token, which can be out of date as well.
    renewals: stored.grant.refreshToken ? 2 : 0,
    ready,
    async apply(url, headers) {
      await ready();
      await common.apply(url, headers);
      headers.authorization = `Bearer ${held.grant.accessToken}`;
    },
    invalidate(authorization) {
      // Calls that are refused together share one new token: a late one must not discard it.
      if (authorization !== `Bearer ${held.grant.accessToken}`) return true;
      if (held.grant.refreshToken && Date.now() > trustedUntil) isRefused = true;
      return isRefused;
    },
    confirm() {
      trustedUntil = 0;
    },
    secrets: () => [...common.secrets(), held.grant.accessToken, former.grant.accessToken],
  };
}
