import dns from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector } from "undici";
import { FORBIDDEN_ADDRESS } from "./network-error";

// BlockList applies its IPv4 rules to IPv4-mapped IPv6 addresses too.
const forbidden = new BlockList();
forbidden.addSubnet("169.254.0.0", 16, "ipv4"); // link-local, where most clouds keep metadata
forbidden.addAddress("100.100.100.200", "ipv4"); // Alibaba Cloud
forbidden.addAddress("168.63.129.16", "ipv4"); // Azure
forbidden.addAddress("192.0.0.192", "ipv4"); // Oracle Cloud
forbidden.addSubnet("fe80::", 10, "ipv6"); // link-local
forbidden.addSubnet("fd00:ec2::", 32, "ipv6"); // AWS
forbidden.addAddress("fd20:ce::254", "ipv6"); // Google Cloud
forbidden.addSubnet("64:ff9b::169.254.0.0", 112, "ipv6"); // link-local through NAT64

/**
 * Whether an IP address is link-local or a cloud's metadata service. Loopback and private ranges
 * are allowed, since that is where a company's own services live. A host name is not an address.
 */
export function isForbiddenAddress(address: string): boolean {
  const bare = address.replace(/^\[|\]$/g, "").replace(/%.*$/, "");
  const family = isIP(bare);
  return family !== 0 && forbidden.check(bare, family === 4 ? "ipv4" : "ipv6");
}

function refusal(hostname: string): Error {
  const message = `${hostname} has an address that Toolcrib does not connect to`;
  return Object.assign(new Error(message), { code: FORBIDDEN_ADDRESS });
}

// The socket connects to the very addresses checked here, so a name cannot change in between.
function guardedLookup(isRefused: typeof isForbiddenAddress): LookupFunction {
  return (hostname, options, callback) => {
    dns.lookup(hostname, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      const addresses = Array.isArray(found) ? found.map((one) => one.address) : [found];
      callback(addresses.some(isRefused) ? refusal(hostname) : null, found, family);
    });
  };
}

/**
 * A new connection pool that refuses forbidden addresses, with the error code `FORBIDDEN_ADDRESS`.
 * It follows no redirect and sets no time limit on an answer: callers bring their own.
 */
export function guardedAgent(
  isRefused: typeof isForbiddenAddress = isForbiddenAddress,
  options: Agent.Options = {},
): Agent {
  const connect = buildConnector({ lookup: guardedLookup(isRefused) });
  return new Agent({
    ...options,
    headersTimeout: 0,
    bodyTimeout: 0,
    connect(target, callback) {
      // Node does not look up a literal address.
      if (isRefused(target.hostname)) callback(refusal(target.hostname), null);
      else connect(target, callback);
    },
  });
}
