"use client";

import { History } from "lucide-react";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { ChangeList } from "@/components/drafts/change-list";
import { changesBetween } from "@/components/drafts/changes";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Pager } from "@/components/ui/data-table";
import { Dialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { Card } from "@/lib/catalog/card";
import type { Tool } from "../tool";

interface CardHistoryProps {
  tool: Tool;
  hasDraft: boolean;
  onRestore: (card: Card | null) => void;
  onClose: () => void;
}

function Restore({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return (
    <Allowed to="PATCH /api/v1/tools/{id}">
      <Button size="sm" aria-label={`Restore ${what}`} onClick={onClick}>
        Restore
      </Button>
    </Allowed>
  );
}

export function CardHistory({ tool, hasDraft, onRestore, onClose }: CardHistoryProps): ReactNode {
  const history = useApiPages(
    "GET /api/v1/tools/{id}/card-revisions",
    { params: { id: tool.id } },
    { param: "history" },
  );
  const empty = (
    <EmptyState icon={History} title="No card has been saved">
      Each save will be listed here, with who made it and what it changed.
    </EmptyState>
  );
  return (
    <Dialog
      size="side"
      title="Card history"
      description={`Restoring puts a revision in the editor${hasDraft ? ", in place of your unsaved draft" : ""}. Nothing changes until it is saved.`}
      onClose={onClose}
    >
      <QueryState query={history} empty={empty} isEmpty={({ items }) => items.length === 0}>
        {({ items }) => (
          <ol className="divide-y border-t">
            {items.map(({ revision, card, previous, author, at }) => (
              <li key={revision} className="flex flex-col gap-2 py-3">
                <div className="flex min-h-7 items-center gap-2">
                  <p className="wrap-anywhere flex-1 text-muted">
                    <span className="mr-2 font-medium text-fg">Revision {revision}</span>
                    {author} · <RelativeTime at={at} />
                  </p>
                  {revision === tool.cardRevision ? (
                    <Badge>Current</Badge>
                  ) : (
                    <Restore what={`revision ${revision}`} onClick={() => onRestore(card)} />
                  )}
                </div>
                <ChangeList changes={changesBetween(previous, card)} />
              </li>
            ))}
            {!history.paging.next && (
              <li className="flex min-h-13 items-center gap-2 py-3">
                <p className="flex-1 text-muted">
                  <span className="mr-2 font-medium text-fg">At first</span>No card
                </p>
                <Restore what="the first state, with no card" onClick={() => onRestore(null)} />
              </li>
            )}
          </ol>
        )}
      </QueryState>
      <Pager paging={history.paging} total={history.data?.total} />
    </Dialog>
  );
}
