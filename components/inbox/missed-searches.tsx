import { SearchCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AddCaseButton } from "@/components/evals/add-case-button";
import { useMay } from "@/components/shell/operator";
import { StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/states";
import { AttachDialog } from "./attach-dialog";
import {
  actionsColumn,
  type InboxItem,
  type InboxQuery,
  NarrowDetails,
  SEEN_COLUMNS,
  ToolLink,
  useDismiss,
  wordingOf,
} from "./item";
import { ChosenBar, ListAbout, useSelection } from "./selection";

export function MissedSearches({ query }: { query: InboxQuery }): ReactNode {
  const { selection, chosen } = useSelection(query, wordingOf);
  const dismiss = useDismiss("Dismissed");
  const [attaching, setAttaching] = useState<InboxItem>();
  const actions = actionsColumn(
    (item) => (
      <>
        <Button size="sm" onClick={() => setAttaching(item)}>
          Attach to tool
        </Button>
        {item.examples.slice(0, 1).map(({ runId, requestId }) => (
          <AddCaseButton key={requestId} runId={runId} requestId={requestId} />
        ))}
      </>
    ),
    { label: "Dismiss", dismiss },
  );
  return (
    <>
      <ListAbout>Searches that found nothing, or whose answer the agent did not use.</ListAbout>
      <QueryTable
        label="Missed searches"
        query={query}
        columns={useMay("POST /api/v1/inbox/accept") ? [...COLUMNS, actions] : COLUMNS}
        rowKey={wordingOf}
        selection={selection}
        empty={
          <EmptyState icon={SearchCheck} title="No missed searches">
            When an agent's search comes to nothing, its wording appears here for you to attach to
            the right tool.
          </EmptyState>
        }
      />
      <ChosenBar selection={selection} chosen={chosen}>
        <Button size="sm" onClick={() => dismiss(chosen)}>
          Dismiss selected
        </Button>
      </ChosenBar>
      {attaching && <AttachDialog item={attaching} onClose={() => setAttaching(undefined)} />}
    </>
  );
}

const COLUMNS: Column<InboxItem>[] = [
  {
    header: "Wording",
    cell: (item) => (
      <>
        <p className="wrap-anywhere line-clamp-3 font-medium">{wordingOf(item)}</p>
        <NarrowDetails item={item}>
          <Outcome item={item} />
        </NarrowDetails>
      </>
    ),
  },
  {
    header: "Outcome",
    hideBelow: "md",
    className: "w-[28%]",
    cell: (item) => <Outcome item={item} />,
  },
  ...SEEN_COLUMNS,
];

function Outcome({ item }: { item: InboxItem }): ReactNode {
  const { foundNothing, searches, firstId, calledId } = item;
  const nothing = foundNothing === searches ? "Found nothing" : `${foundNothing} found nothing`;
  return (
    <div>
      <StatusDot tone={foundNothing > 0 ? "warn" : "neutral"}>
        {foundNothing > 0 ? nothing : "Led to no call"}
      </StatusDot>
      {(calledId ?? firstId) && (
        <p className="pl-4 text-muted text-xs">
          {calledId ? "Other words led to " : "Ranked first: "}
          <ToolLink id={calledId ?? firstId} />
        </p>
      )}
    </div>
  );
}
