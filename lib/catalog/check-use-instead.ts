import type { Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { RequestContext } from "@/lib/platform/request";
import { cutText } from "@/lib/platform/text";
import type { Card } from "./card";
import { currentMirror } from "./mirror";
import { reachesTool } from "./tool-name";

/**
 * Refuses an id that the card gains and no other tool has. One that it held already is let be, so
 * that a tool which left its source blocks no later edit.
 */
export async function checkUseInstead(
  ctx: RequestContext & Reaching,
  id: string,
  card: Card | null | undefined,
): Promise<void> {
  const stored = await ctx.db.tool.findUnique({ where: { id }, select: { card: true } });
  const held = (stored?.card as Card | null | undefined)?.useInstead ?? [];
  const { tools } = await currentMirror(ctx);
  const wrong = card?.useInstead?.find(
    (other) => !held.includes(other) && (other === id || !tools.has(other)),
  );
  if (wrong === undefined) return;
  const known = [...tools.keys()].filter((other) => reachesTool(ctx.reach, other));
  const message =
    wrong === id
      ? "A tool cannot be used instead of itself."
      : `There is no tool ${cutText(wrong, 200)}. ${didYouMean(wrong, known) ?? "Copy its id from its page."}`;
  const field = "card.useInstead";
  throw new Failure("invalid_request", `${field}: ${message}`, {
    details: { field, problems: [{ field, message }] },
  });
}
