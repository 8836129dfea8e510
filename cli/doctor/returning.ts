import type { Config } from "@/lib/platform/config";
import { serverUrl } from "../server";
import { type Finding, ok, warning } from "./finding";

function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host);
}

/** Whether a provider can send these people's browsers back to this address. */
export function returning(config: Config, people: string, redirectUri: string): Finding {
  const { protocol, hostname } = new URL(redirectUri);
  const returns = `${people} return to ${redirectUri}`;
  const advice =
    "Set TOOLCRIB_PUBLIC_URL to the https address at which their browsers reach Toolcrib.";
  if (!isLoopback(hostname)) {
    return protocol === "https:"
      ? ok(returns)
      : warning(`${returns}, and most providers refuse plain http. ${advice}`);
  }
  const servesOthers = ![config.HOST, new URL(serverUrl(config)).hostname].every(isLoopback);
  return servesOthers ? warning(`${returns}, which is their own machine. ${advice}`) : ok(returns);
}
