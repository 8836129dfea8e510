import { isFailure } from "./errors";

export const TIMED_OUT = "it did not answer in time";
export const CANCELLED = "its caller cancelled it";
/** The code of the error with which we refuse to connect. */
export const FORBIDDEN_ADDRESS = "FORBIDDEN_ADDRESS";

/** By the code that Node, OpenSSL or undici gives. The first that matches is used. */
const WORDING: [RegExp, string][] = [
  [
    new RegExp(FORBIDDEN_ADDRESS),
    "its address is link-local or a cloud metadata service, which is refused",
  ],
  [/ECONNREFUSED/, "the connection was refused"],
  [/ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET/, "the connection was lost"],
  [/ENOTFOUND|EAI_/, "its host name does not resolve; check the spelling"],
  [/E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL/, "its host cannot be reached from this network"],
  [/UND_ERR_CONNECT_TIMEOUT/, "connecting timed out"],
  [/TIMEOUT|ETIMEDOUT/, TIMED_OUT],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "its certificate is out of date; have it renewed"],
  [/CERT_ALTNAME/, "its certificate is for another host name; use that name"],
  [
    /CERT(?!IFICATE)|UNABLE_TO_VERIFY/,
    "its certificate is not trusted; give Toolcrib its authority's in NODE_EXTRA_CA_CERTS",
  ],
  [
    /ERR_SSL|ERR_TLS|EPROTO/,
    "no secure connection could be made; check that the port serves https",
  ],
  [/HEADERS_OVERFLOW/, "the headers of its answer are too large"],
  [/CONTENT_LENGTH_MISMATCH/, "its answer was cut short"],
  [
    /HPE_|HTTPParserError/,
    "its answer is not valid HTTP; check the port, and whether it needs https",
  ],
];

/** Why a request failed, in our own words: a library's message may quote a URL with a key in it. */
export function describeNetworkError(error: unknown): string {
  for (let at = error; at instanceof Error; at = at.cause) {
    if (at.name === "TimeoutError") return TIMED_OUT;
    const sign = `${(at as NodeJS.ErrnoException).code} ${at.name}`;
    const known = WORDING.find(([pattern]) => pattern.test(sign));
    if (known) return known[1];
  }
  return "the request failed on the way; check the address and the network";
}

/** Why a call did not get through, in words for the agent, who is not told how a source is set up. */
export function reasonOf(error: unknown): string {
  if (!isFailure(error)) return describeNetworkError(error);
  return error.explanation?.reason ?? "it cannot be reached";
}
