import { versionsIn } from "@/lib/catalog/mirror";
import { nearestOf } from "@/lib/platform/reading/did-you-mean";
import { allowedNow } from "@/lib/runs/allowed-now";
import type { RunContext } from "@/lib/runs/run-context";

/** Few, so that `delete_user` never leads to `create_user`. */
const MOST_EDITS = 2;
const CHARACTERS_PER_EDIT = 6;

/** Another number is another thing, and no slip. */
function isSlipOf(written: string, meant: string): boolean {
  const edits = Math.min(Math.floor(written.length / CHARACTERS_PER_EDIT), MOST_EDITS);
  if (nearestOf(written, [meant], edits) === undefined) return false;
  return written.replace(/\D/g, "") === meant.replace(/\D/g, "");
}

/**
 * The id that a call probably meant: misspelt, or without its source. A tool of the same name at
 * another source is never offered. It follows from the words of the call and the snapshot alone.
 */
export function nearTool(ctx: RunContext, written: string): string | undefined {
  const [, source = "", name = ""] = /^(.*?)(?:\.|__)(.*)$/s.exec(written) ?? [];
  const near = versionsIn(ctx.mirror, ctx.membership.eligible).filter(({ tool }) => {
    const own = tool.id.slice(tool.source.name.length + 1);
    return isSlipOf(written, own) || (isSlipOf(source, tool.source.name) && isSlipOf(name, own));
  });
  const ids = allowedNow(ctx, near).map(({ tool }) => tool.id);
  return nearestOf(written, ids.sort(), Number.POSITIVE_INFINITY);
}
