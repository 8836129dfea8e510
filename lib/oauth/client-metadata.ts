import { isJsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { GRANT_TYPES } from "./metadata";

export const MOST_METADATA_BYTES = 16 * 1024;
const MOST_REDIRECTS = 20;
const LONGEST_URL = 1000;
const LONGEST_NAME = 80;

/** The rest is ignored, as RFC 7591 allows: nothing shows a logo or reads a sector's list. */
const READ =
  /^(client_(id|id_issued_at|secret|secret_expires_at|name)|redirect_uris|token_endpoint_auth_\w+|jwks|jwks_uri)$/;

/** The library refuses `javascript:`, `data:`, `file:` and their like. These name no app either. */
const NO_APP = ["ftp:", "ws:", "wss:", "filesystem:", "view-source:", "intent:"];

/** One line, without what is invisible or turns the text around it. */
function plainName(name: string): string {
  return cutText(name.replace(/[\p{C}\s]+/gu, " ").trim(), LONGEST_NAME);
}

function redirectProblem(uris: unknown[]): string | undefined {
  if (uris.length > MOST_REDIRECTS) return `must be at most ${MOST_REDIRECTS}`;
  for (const uri of uris.filter((one) => typeof one === "string")) {
    const url = URL.parse(uri);
    if (uri.length > LONGEST_URL) return `must each be at most ${LONGEST_URL} characters`;
    if (/[\p{C}\s]/u.test(uri)) return "must not hold spaces or control characters";
    if (url?.username || url?.password) return "must not hold a user name or password";
    if (url && NO_APP.includes(url.protocol)) return `must not use ${url.protocol}`;
  }
  return undefined;
}

/**
 * Makes of a registration or a metadata document, in place, the one kind of client there is here, or
 * says what is wrong with it. Clients ask for scopes and grants that do not exist, and few say that
 * they are native.
 */
export function fitClientMetadata(metadata: unknown): string | undefined {
  if (!isJsonObject(metadata)) return undefined;
  if (typeof metadata.client_name === "string") {
    metadata.client_name = plainName(metadata.client_name);
  }
  for (const [name, value] of Object.entries(metadata)) {
    if (!READ.test(name) || value === null || value === "") delete metadata[name];
  }
  const uris = Array.isArray(metadata.redirect_uris) ? metadata.redirect_uris : [];
  // A native client's http is only for loopback, at any port. A web client's could be anywhere.
  const isWeb = uris.every((uri) => typeof uri === "string" && uri.startsWith("https:"));
  metadata.application_type = isWeb ? "web" : "native";
  metadata.grant_types = [...GRANT_TYPES];
  metadata.response_types = ["code"];
  if (String(metadata.client_id).length > LONGEST_URL) {
    return `client_id must be at most ${LONGEST_URL} characters`;
  }
  const problem = redirectProblem(uris);
  return problem && `redirect_uris ${problem}`;
}
