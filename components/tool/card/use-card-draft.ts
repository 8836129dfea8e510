import { type Edit, useEdit } from "@/components/drafts/use-edit";
import type { Tool } from "../tool";
import { cardOf, type Draft, draftOf } from "./card-fields";

export type CardDraft = Edit<Draft>;

export function useCardDraft(tool: Tool): CardDraft {
  return useEdit({
    route: "PATCH /api/v1/tools/{id}",
    input: { params: { id: tool.id }, query: { checkIds: true } },
    part: "card",
    saved: tool,
    draftOf: (saved) => draftOf(saved?.card ?? null),
    contentOf: cardOf,
    bodyOf: (draft) => ({ card: cardOf(draft) }),
    success: "Card saved. The next search uses it.",
  });
}
