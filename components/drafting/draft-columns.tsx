import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Id } from "@/components/ui/code";
import type { Column } from "@/components/ui/data-table";
import { Phrases } from "./phrases";
import type { CardDraft } from "./use-drafting";

export function DraftMarks({ draft }: { draft: CardDraft }): ReactNode {
  const { status, outdated, hasCard, inSearch } = draft;
  return (
    <span className="mt-1 flex flex-wrap gap-1 empty:hidden">
      {outdated && <Badge tone="warn">Tool has changed since</Badge>}
      {status !== "accepted" && inSearch.length > 0 && <Badge>An earlier draft is in search</Badge>}
      {hasCard && <Badge>Has your card too</Badge>}
    </span>
  );
}

export const COLUMNS: Column<CardDraft>[] = [
  {
    header: "Tool",
    className: "py-2.5 md:w-2/5",
    cell: (draft) => (
      <>
        <Id className="font-medium">{draft.toolId}</Id>
        <span className="wrap-anywhere line-clamp-2 text-muted text-xs">{draft.description}</span>
        <DraftMarks draft={draft} />
        <span className="wrap-anywhere mt-1 block md:hidden">{draft.phrases.join(" · ")}</span>
      </>
    ),
  },
  {
    header: "Model-written phrases",
    hideBelow: "md",
    className: "py-2.5",
    cell: ({ phrases }) => <Phrases phrases={phrases} />,
  },
];
