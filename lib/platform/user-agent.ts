import manifest from "@/package.json";

/** How Toolcrib names itself to backends. A source's `headers` may give another. */
export const USER_AGENT = `toolcrib/${manifest.version}`;
