import ipaddr from "ipaddr.js";
import { request } from "undici";
import { guardedAgent, isForbiddenAddress } from "@/lib/platform/address-guard";
import { Failure } from "@/lib/platform/errors";
import { describeNetworkError, FORBIDDEN_ADDRESS } from "@/lib/platform/network-error";
import type { Platform } from "@/lib/platform/platform";
import { consume, type RateLimit } from "@/lib/platform/rate-limit";
import { USER_AGENT } from "@/lib/platform/user-agent";
import { MOST_METADATA_BYTES } from "./client-metadata";

const TIMEOUT_MS = 5000;
export const FETCHES: RateLimit = {
  name: "fetches of clients' documents for this address",
  points: 300,
  seconds: 600,
};
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Whether an IP address is anything but one of the public internet. A host name is not an address. */
export function isPrivateAddress(address: string): boolean {
  const bare = address.replace(/^\[|\]$/g, "");
  if (!ipaddr.isValid(bare)) return bare.includes(":");
  const ip = ipaddr.process(bare);
  const isUnassigned = ip.kind() === "ipv6" && !ip.match(GLOBAL_IPV6);
  return ip.range() !== "unicast" || isUnassigned || isForbiddenAddress(bare);
}

/** Made-up clients must not use up the turns of one that people rely on. */
async function takeTurn(ctx: Platform, url: URL, from: string): Promise<void> {
  const where = { clientId: url.href };
  if (await ctx.db.authorization.findFirst({ where, select: { id: true } })) return;
  await consume(ctx, FETCHES, from);
}

function whyRefused(error: unknown): string | undefined {
  const { code } = error as { code?: string };
  if (code === FORBIDDEN_ADDRESS) {
    return "its address is not public; if it is yours, name it in TOOLCRIB_PRIVATE_CLIENT_HOSTS";
  }
  const isTooLarge = code === "UND_ERR_RES_EXCEEDED_MAX_SIZE";
  return isTooLarge ? `it is over ${MOST_METADATA_BYTES / 1024} KiB` : undefined;
}

/**
 * Gets what a client names: its metadata document or its keys. Anyone can name anything, so the
 * address is judged before a connection is made, and no redirect is followed. `from` is who asks.
 */
export async function fetchDocument(ctx: Platform, url: URL, from: string): Promise<Response> {
  function notFetched(why: string, mayPass: boolean): Failure {
    // Only the log says why, since that would tell a stranger which names exist in this network.
    ctx.log.warn({ host: url.host, why }, "a client's document was not fetched");
    const message = `The client's document at ${url.host} could not be fetched. Toolcrib's log says why.`;
    return new Failure(mayPass ? "service_unavailable" : "invalid_request", message);
  }
  await takeTurn(ctx, url, from);
  if (url.protocol !== "https:") throw notFetched("it is not https", false);
  const listed = ctx.config.TOOLCRIB_PRIVATE_CLIENT_HOSTS.map((host) => host.toLowerCase());
  const isRefused = listed.includes(url.host) ? isForbiddenAddress : isPrivateAddress;
  const dispatcher = guardedAgent(isRefused, { maxResponseSize: MOST_METADATA_BYTES });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // A request that still waits for its connection does not heed the signal.
  signal.addEventListener("abort", () => dispatcher.destroy(signal.reason, () => undefined));
  const headers = { accept: "application/json", "user-agent": USER_AGENT };
  const answer = await request(url, { dispatcher, headers })
    .then(async (reply) => ({ ...reply, bytes: await reply.body.arrayBuffer() }))
    .catch((error: unknown) => {
      const refusal = whyRefused(error);
      throw notFetched(refusal ?? describeNetworkError(error), !refusal);
    })
    .finally(() => dispatcher.destroy());
  const { statusCode: status } = answer;
  if (status !== 200)
    throw notFetched(`it answered HTTP ${status}`, status >= 500 || status === 429);
  const lifetime = String(answer.headers["cache-control"] ?? "");
  return new Response(answer.bytes, { headers: { "cache-control": lifetime } });
}
