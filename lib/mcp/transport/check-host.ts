import { type Config, LOOPBACK_NAMES, localUrl, publicUrl } from "@/lib/platform/config";
import { Failure } from "@/lib/platform/errors";
import { cutText } from "@/lib/platform/text";

/** Takes a host, with or without a port, or a whole origin. */
function hostnameOf(text: string): string | undefined {
  return URL.parse(text.includes("://") ? text : `http://${text}`)?.hostname;
}

/**
 * Refuses a request addressed to a name that is not ours, or sent by a page of another site. That is
 * how DNS rebinding would reach a node on someone's own machine or network.
 */
export function checkHost(config: Config, headers: Headers): void {
  const ours = [
    ...LOOPBACK_NAMES,
    localUrl(config),
    publicUrl(config),
    ...config.TOOLCRIB_ALLOWED_HOSTS,
  ];
  for (const header of ["Host", "Origin"]) {
    const value = headers.get(header);
    if (value === null) continue;
    const hostname = hostnameOf(value);
    if (hostname && ours.some((one) => hostnameOf(one) === hostname)) continue;
    throw new Failure(
      "forbidden",
      `The ${header} ${cutText(value, 200)} is not allowed. If it is yours, name it in TOOLCRIB_PUBLIC_URL or TOOLCRIB_ALLOWED_HOSTS.`,
      { stage: "identify" },
    );
  }
}
