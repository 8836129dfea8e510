// A schema's `pattern` should be JavaScript's, but APIs publish the one that their Ruby, Java, .NET
// or Python runs. Read as JavaScript, `\Z` is the letter Z, and valid values would be refused.
import { linearMatcher } from "./patterns";

/** A quoted run, an escape, a character class, an open-ended count, or any other character. */
const TOKEN = /\\Q.*?(?:\\E|$)|\\.|\[(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]|\{,\d+\}|./gs;
const ANCHORS = new Map([
  ["\\A", "^"],
  ["\\Z", "$"],
  ["\\z", "$"],
]);
/** The escaped letters that mean something to neither of our engines, such as `\h` and `\R`. */
const UNKNOWN_ESCAPE = /^\\(?![abBcdDfnpPrsStuvwWx])[A-Za-z]/;
const ONLY_RE2 = /\\a|\\x\{|\[:\^?[a-z]+:\]/;
const ONLY_UNICODE = /\\[pP]|\\u\{/;

/** The pattern as our engines must be given it, or nothing if they would read it as another. */
export function readablePattern(written: string): string | undefined {
  const tokens = (written.match(TOKEN) ?? []).map(inJavaScript);
  const classes = tokens.filter((token) => token.startsWith("["));
  const escapes = [...tokens, ...classes.flatMap((one) => one.match(/\\./gs) ?? [])];
  // A class within a class, as in `[a-z&&[^b]]`, leaves its last bracket over.
  const nests = tokens.includes("]") && classes.some((one) => /[^\\]\[(?!:)/.test(one));
  if (nests || escapes.some((one) => UNKNOWN_ESCAPE.test(one) || one.startsWith("{,"))) {
    return undefined;
  }
  const pattern = tokens.join("");
  const syntax = pattern.replaceAll("\\\\", "");
  const needsRe2 =
    ONLY_RE2.test(syntax) || (ONLY_UNICODE.test(syntax) && !isUnicodeSyntax(pattern));
  return needsRe2 && !linearMatcher(pattern, "javascript") ? undefined : pattern;
}

function inJavaScript(token: string): string {
  if (!token.startsWith("\\Q")) return ANCHORS.get(token) ?? token;
  return token.replace(/^\\Q|\\E$/g, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function isUnicodeSyntax(pattern: string): boolean {
  try {
    return new RegExp(pattern, "u").unicode;
  } catch {
    return false;
  }
}
