import { toUSVString } from "node:util";
import type { Platform } from "@/lib/platform/platform";

/** A stored query may end in half of a character, which nothing could hash or store again. */
export function unsealQuery(ctx: Platform, sealed: Uint8Array): string {
  return toUSVString(ctx.keyring.data.unseal<string>(sealed));
}
