import ipaddr from "ipaddr.js";
import type { Config } from "@/lib/platform/config";

/**
 * Whom a rate limit counts a request against. Our server adds its peer to `X-Forwarded-For`, as each
 * proxy does, and whatever stands before the trusted proxies' entries is the sender's own word.
 */
export function peerAddress(config: Config, headers: Headers): string {
  const hops = headers.get("x-forwarded-for")?.split(",") ?? [];
  const hop = hops.slice(-1 - config.TOOLCRIB_TRUSTED_PROXIES)[0]?.trim() ?? "";
  // Some proxies add the port.
  const address = hop.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  if (!ipaddr.isValid(address)) return "unknown";
  // One subscriber has a whole /64 of IPv6.
  return ipaddr.process(address).toByteArray().slice(0, 8).join(".");
}
