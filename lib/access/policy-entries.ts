// An entry that can match nothing guards nothing, and nobody would notice. So it is refused.
import { sourceOf } from "@/lib/catalog/tool-name";
import { globMatcher } from "@/lib/platform/glob";
import type { Problem } from "@/lib/platform/reading/check";
import { cutText } from "@/lib/platform/text";
import { patternOf } from "./policy-terms";

export interface KnownTools {
  ids: string[];
  /** Whether this source may hold tools that are not among `ids`, having yet to be asked. */
  isUnlisted?(source: string): boolean;
}

const ONLY_STAR = "The only wildcard is *, which stands for any text";

/** What other kinds of pattern are written with. A real id may hold any of it. */
const ODD: [RegExp, string][] = [
  [/[\s\p{C}]/u, "holds a space or an invisible character"],
  [/^!/, "starts with !, but an entry cannot leave tools out"],
  [/[{},|]/, "holds a list. Give each id or glob an entry of its own"],
  [/[?[\]]/, `holds ? or brackets. ${ONLY_STAR}`],
  [/[\\^$+()]|^\/|[._-]\.\*|^\.\*/, `looks like a regular expression. ${ONLY_STAR}`],
  [/["'`]/, "holds a quotation mark"],
];

/** Of the odd characters, those that ids hardly ever hold. */
const SURELY_A_PATTERN = /[*?,|\\^$]|^\s|\s$/;

function shapeFault(pattern: string): string | undefined {
  if (!/[.*]/.test(pattern)) {
    return `is not a tool's id, which is its source's name, a dot and its own name. For a whole source, write ${pattern || "name"}.*`;
  }
  const [head = ""] = pattern.split(/[.*]/, 1);
  const isOpen = pattern.startsWith("*");
  if (!isOpen && (!/^[a-z0-9][a-z0-9_-]*$/.test(head) || head.includes("__"))) {
    return "does not start with a source's name, in lower case, and a dot";
  }
  return pattern === `${head}.` ? `names no tool. For a whole source, write ${head}.*` : undefined;
}

function faultOf(pattern: string, { ids, isUnlisted }: KnownTools): string | undefined {
  if (pattern.includes("**")) {
    return ids.includes(pattern) ? undefined : "holds **. One * stands for any text, dots included";
  }
  const shape = shapeFault(pattern);
  // `crm.delete.*` is a fair glob for dotted names, unless it only finds tools as a regular expression.
  const asGlob = pattern.replace(/(?<=\..*)\.\*/gs, "*");
  const odd = ODD.find(([sign]) => sign.test(pattern))?.[1];
  if (!odd && !shape && asGlob === pattern) return undefined;
  if (ids.some(globMatcher(pattern))) return undefined;
  if (!shape && !SURELY_A_PATTERN.test(pattern) && isUnlisted?.(sourceOf(pattern)))
    return undefined;
  if (odd || shape) return odd ? `matches no tool, and ${odd}` : shape;
  return ids.some(globMatcher(asGlob))
    ? `matches no tool, and looks like a regular expression. Write ${asGlob}`
    : undefined;
}

/** The entries that are malformed. One that matches a tool is not, nor one that is `held` already. */
export function malformedEntries(
  entries: string[],
  known: KnownTools,
  held: string[] = [],
): Problem[] {
  return entries.flatMap((entry, index) => {
    const fault = !held.includes(entry) && faultOf(patternOf(entry), known);
    const message = `${JSON.stringify(cutText(entry, 200))} ${fault}`;
    return fault ? { path: ["tools", index], message } : [];
  });
}
