import { USER_AGENT } from "@/lib/platform/user-agent";
import type { UpstreamAuth } from "@/lib/sources/http/config";
import { basicAuthorization } from "./basic-authorization";
import { openTokenCache } from "./oauth-token";
import { namedAsSecret, secretsInCookies } from "./secret-values";

export interface Credentials {
  /**
   * Writes the credentials into a request, over anything of the same name. The names in `headers`
   * are lower-case. If no token can be had it throws, with no secret in it, `backend_unavailable`
   * or, for a grant that has ended, `connection_required`.
   */
  apply(url: URL, headers: Record<string, string>): Promise<void>;
  /** How often one request may be sent again after a 401. */
  renewals: number;
  /** The backend answered 401 to this `authorization`. Returns whether the next request gets another. */
  invalidate(authorization?: string): boolean;
  /** The backend took a request. */
  confirm(): void;
  /** What `apply` writes now that nobody may be shown. */
  secrets(): string[];
}

export interface CredentialsConfig {
  headers?: Record<string, string> | undefined;
  auth?: UpstreamAuth | undefined;
  timeoutMs: number;
}

/** Contacts nobody until the first `apply`. `server` is what tokens are for, if `auth` does not say. */
export function openCredentials(
  { headers = {}, auth, timeoutMs }: CredentialsConfig,
  server?: string,
): Credentials {
  const { cookie, ...fixed } = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const cookies = cookie ? splitCookies(cookie) : [];
  if (auth?.type === "basic")
    fixed.authorization = basicAuthorization(auth.username, auth.password);
  if (auth?.type === "apiKey" && auth.in === "header") fixed[auth.name.toLowerCase()] = auth.value;
  if (auth?.type === "apiKey" && auth.in === "cookie") cookies.push(`${auth.name}=${auth.value}`);
  const userAgent = fixed["user-agent"] ?? USER_AGENT;
  const tokens =
    auth?.type === "oauth2" ? openTokenCache({ auth, userAgent, timeoutMs }, server) : undefined;

  return {
    renewals: tokens ? 1 : 0,
    async apply(url, outgoing) {
      Object.assign(outgoing, fixed);
      if (cookies.length > 0) outgoing.cookie = mergeCookies(outgoing.cookie, cookies);
      if (auth?.type === "apiKey" && auth.in === "query") setQuery(url, auth.name, auth.value);
      if (tokens) outgoing.authorization = `Bearer ${await tokens.get()}`;
    },
    invalidate(authorization) {
      tokens?.invalidate(authorization?.slice("Bearer ".length));
      return tokens !== undefined;
    },
    confirm: () => tokens?.confirm(),
    secrets: () =>
      namedAsSecret(Object.entries(fixed)).concat(
        secretsInCookies(cookie),
        auth?.type === "apiKey" ? auth.value : [],
        auth?.type === "basic" ? auth.password : [],
        tokens?.held() ?? [],
      ),
  };
}

function splitCookies(header: string): string[] {
  return header.split(/;\s*/).filter(Boolean);
}

function nameOf(pair: string): string {
  return pair.split("=", 1)[0] ?? "";
}

function mergeCookies(existing: string | undefined, ours: string[]): string {
  const taken = new Set(ours.map(nameOf));
  const kept = splitCookies(existing ?? "").filter((pair) => !taken.has(nameOf(pair)));
  return [...kept, ...ours].join("; ");
}

// `searchParams.set` would encode the other parameters anew, and their style may forbid that.
function setQuery(url: URL, name: string, value: string): void {
  const kept = url.search
    .slice(1)
    .split("&")
    .filter((pair) => pair && !new URLSearchParams(pair).has(name));
  url.search = [...kept, `${encodeURIComponent(name)}=${encodeURIComponent(value)}`].join("&");
}
