import manifest from "@/package.json";

/** Sent with every request, unless the source's `headers` give their own. */
export const USER_AGENT = `toolcrib/${manifest.version}`;
