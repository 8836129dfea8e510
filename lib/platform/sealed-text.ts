// State that a browser or a client carries for us, and can neither read nor alter.
import type { Platform } from "./platform";

export function sealAsText(ctx: Platform, value: unknown): string {
  return Buffer.from(ctx.keyring.privileged().credentials.seal(value)).toString("base64url");
}

/** Undefined for anything that `sealAsText` did not make. */
export function unsealText<T>(ctx: Platform, text: string): T | undefined {
  const bytes = Buffer.from(text, "base64url");
  // Decoding skips what is not base64.
  if (bytes.toString("base64url") !== text) return undefined;
  try {
    return ctx.keyring.privileged().credentials.unseal<T>(bytes);
  } catch {
    return undefined;
  }
}
