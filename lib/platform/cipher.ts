import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { parseJson, stringifyJson } from "./json";

type Sealed = Uint8Array<ArrayBuffer>;

export interface Cipher {
  seal(value: unknown): Sealed;
  /** Throws if another key sealed it or it was altered. */
  unseal<T>(sealed: Uint8Array): T;
  sealBytes(bytes: Uint8Array): Sealed;
  unsealBytes(sealed: Uint8Array): Buffer;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM over bytes or a value's JSON, stored as nonce, ciphertext, tag. */
export function cipherFor(key: Uint8Array): Cipher {
  function sealBytes(bytes: Uint8Array): Sealed {
    const nonce = randomBytes(NONCE_BYTES);
    const aes = createCipheriv("aes-256-gcm", key, nonce);
    return Buffer.concat([nonce, aes.update(bytes), aes.final(), aes.getAuthTag()]);
  }
  function unsealBytes(sealed: Uint8Array): Buffer {
    const aes = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES));
    aes.setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([aes.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), aes.final()]);
  }
  return {
    sealBytes,
    unsealBytes,
    seal: (value) => sealBytes(Buffer.from(stringifyJson(value))),
    unseal: <T>(sealed: Uint8Array): T => parseJson(unsealBytes(sealed).toString()) as T,
  };
}
