import { versionsIn } from "@/lib/catalog/mirror";
import { nearestOf } from "@/lib/platform/reading/did-you-mean";
import { allowedNow } from "@/lib/runs/allowed-now";
import type { RunContext } from "@/lib/runs/run-context";

/** Few, so that `delete_user` never leads to `create_user`. */
const MOST_EDITS = 2;
const CHARACTERS_PER_EDIT = 6;

/**
 * The id that a call probably meant: misspelt, or without its source. It follows from the words of
 * the call and the snapshot alone.
 */
export function nearTool(ctx: RunContext, written: string): string | undefined {
  const asId = written.replace("__", ".");
  const name = asId.slice(asId.indexOf(".") + 1);
  const edits = Math.min(Math.floor(name.length / CHARACTERS_PER_EDIT), MOST_EDITS);
  const isNear = (a: string, b: string): boolean => nearestOf(a, [b], edits) !== undefined;
  const nameOf = (id: string): string => id.slice(id.indexOf(".") + 1);
  const near = versionsIn(ctx.mirror, ctx.membership.eligible).filter(({ tool }) =>
    isNear(name, nameOf(tool.id)),
  );
  const ids = allowedNow(ctx, near).map(({ tool }) => tool.id);
  return nearestOf(asId, ids.sort(), Number.POSITIVE_INFINITY);
}
