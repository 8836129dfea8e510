import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";

// Making a decoder costs more than decoding a small message.
const UTF8 = new TextDecoder("utf-8", { fatal: true });

/**
 * The text that these bytes spell, or undefined if they spell none: nothing is ever replaced. As in
 * a browser, a byte order mark overrules `charset`.
 */
export function decodeText(bytes: Uint8Array, charset = "utf-8"): string | undefined {
  try {
    const encoding = getBOMEncoding(bytes) ?? charset;
    return (encoding === "utf-8" ? UTF8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    return undefined;
  }
}

/** At most the first `length` UTF-16 units, and never half of a character. */
export function cutText(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** The same, from the end. */
export function tailOfText(text: string, length: number): string {
  return text.length <= length ? text : text.slice(-length).replace(/^[\udc00-\udfff]/, "");
}

/** Two texts with the same plain form are one wording: case, spacing and a last `?` do not count. */
export function plainForm(text: string): string {
  const words = text.normalize("NFKC").toLowerCase().split(/\s+/).filter(Boolean);
  return words.join(" ").replace(/ ?[.?!。]{1,9}$/, "");
}

const SHOWN_CHARACTERS = 200;

/** Someone else's text, short enough to quote in a message. */
export function clipped(text: string): string {
  return text.length > SHOWN_CHARACTERS ? `${cutText(text, SHOWN_CHARACTERS)}…` : text;
}

/** A character that has no shape of its own, or changes the order of other text, but for the plain space. */
export const UNSEEN = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
