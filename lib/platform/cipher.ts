import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { parseJson, stringifyJson } from "./json";

type Sealed = Uint8Array<ArrayBuffer>;

export interface Cipher {
  seal(value: unknown): Sealed;
  /** Throws if another key sealed it or it was altered. */
  unseal<T>(sealed: Uint8Array): T;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM over a value's JSON, stored as nonce, ciphertext, tag. */
export function cipherFor(key: Uint8Array): Cipher {
  return {
    seal(value: unknown): Sealed {
      const nonce = randomBytes(NONCE_BYTES);
      const aes = createCipheriv("aes-256-gcm", key, nonce);
      const text = aes.update(stringifyJson(value), "utf8");
      return Buffer.concat([nonce, text, aes.final(), aes.getAuthTag()]);
    },
    unseal<T>(sealed: Uint8Array): T {
      const aes = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES));
      aes.setAuthTag(sealed.subarray(-TAG_BYTES));
      const text = aes.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
      return parseJson(Buffer.concat([text, aes.final()]).toString()) as T;
    },
  };
}
