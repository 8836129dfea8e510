import { isFailure } from "@/lib/platform/errors";
import { FORBIDDEN_ADDRESS } from "./address-guard";

export const TIMED_OUT = "it did not answer in time";
export const CANCELLED = "its caller cancelled it";

const WORDING: Record<string, string> = {
  [FORBIDDEN_ADDRESS]: "its address is link-local or a cloud metadata service, which is refused",
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was lost",
  EPIPE: "the connection was lost",
  UND_ERR_SOCKET: "the connection was lost",
  ENOTFOUND: "its host name does not resolve",
  EAI_AGAIN: "its host name does not resolve",
  UND_ERR_CONNECT_TIMEOUT: "connecting timed out",
};

/** Why a request failed, in our own words: a library's message may quote a URL with a key in it. */
export function describeNetworkError(error: unknown): string {
  for (let at = error; at instanceof Error; at = at.cause) {
    if (at.name === "TimeoutError") return TIMED_OUT;
    const { code } = at as NodeJS.ErrnoException;
    if (typeof code === "string") return WORDING[code] ?? `the request failed (${code})`;
  }
  return "the request failed";
}

/** Why a call did not get through, in words for the agent, who is not told how a source is set up. */
export function reasonOf(error: unknown): string {
  if (!isFailure(error)) return describeNetworkError(error);
  return error.explanation?.reason ?? "it cannot be reached";
}
