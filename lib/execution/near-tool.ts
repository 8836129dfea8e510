import { versionsIn } from "@/lib/catalog/mirror";
import { folded, nearestOf, wordsOf } from "@/lib/platform/reading/did-you-mean";
import { allowedNow } from "@/lib/runs/allowed-now";
import type { RunContext } from "@/lib/runs/run-context";

const LONGEST_NAME = 200;
const SHORTEST_SLIP = 4;

/** One letter more, less, other or out of turn. Not the first: `get` is no slip for `set`. */
function isSlipOf(written: string, meant: string): boolean {
  if (meant.length < SHORTEST_SLIP || written[0] !== meant[0] || /\d/.test(written + meant))
    return false;
  const hasSameLetters = [...written].sort().join() === [...meant].sort().join();
  return nearestOf(written, [meant], hasSameLetters ? 2 : 1) !== undefined;
}

/** Whether two names have the same words, in any style and order, but for a slip in one. */
export function matcherOf(written: string): (name: string) => boolean {
  const [whole, words] = [folded(written), [...new Set(wordsOf(written))]];
  // All but one of the words are there to the letter, which rules out most names at once.
  const telling = words.length > 1 ? words.slice(0, 2) : [whole.slice(0, 1)];
  return (name) => {
    const lower = name.toLowerCase();
    if (lower.length < whole.length / 2 || lower.length > whole.length * 3) return false;
    if (!telling.some((word) => lower.includes(word))) return false;
    const meant = folded(name);
    // A lost letter may be the capital between two words.
    if (meant === whole || (meant.length === whole.length + 1 && isSlipOf(whole, meant)))
      return true;
    if (words.filter((word) => !lower.includes(word)).length > 1) return false;
    const own = [...new Set(wordsOf(name))];
    const [slip, ...others] = words.filter((one) => !own.includes(one));
    const lacking = own.filter((one) => !words.includes(one));
    if (slip === undefined) return lacking.length === 0;
    if (others.length > 0 || lacking.length > 1) return false;
    // Nothing is lacking if the name has the misspelt word twice.
    return (lacking.length === 0 ? own : lacking).some((word) => isSlipOf(slip, word));
  };
}

/**
 * The id that a call probably meant: misspelt, in another style, or without its source. A tool of
 * another source than the one named is never offered. It follows from the call and the snapshot alone.
 */
export function nearTool(ctx: RunContext, written: string): string | undefined {
  if (written.length > LONGEST_NAME) return undefined;
  const [, source, name = written] = /^(.*?)(?:\.|__)(.*)$/s.exec(written.trim()) ?? [];
  const [named, isNear] = [source?.toLowerCase(), matcherOf(name)];
  const near = versionsIn(ctx.mirror, ctx.membership.eligible).filter(({ tool }) => {
    const own = tool.id.slice(tool.source.name.length + 1);
    return own === written || ((named ?? tool.source.name) === tool.source.name && isNear(own));
  });
  const ids = allowedNow(ctx, near).map(({ tool }) => tool.id);
  return nearestOf(written, ids.sort(), Number.POSITIVE_INFINITY);
}
