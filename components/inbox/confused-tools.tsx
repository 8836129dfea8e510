import { Shuffle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDraft } from "@/components/drafts/use-draft";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { EmptyState } from "@/components/ui/states";
import {
  actionsColumn,
  type InboxItem,
  type InboxQuery,
  NarrowDetails,
  QUERY_TEXT,
  SEEN_COLUMNS,
  ToolLink,
  useDismiss,
  wordingOf,
} from "./item";
import { LessonDialog } from "./lesson-dialog";
import { ListAbout } from "./selection";

export function ConfusedTools({ query }: { query: InboxQuery }): ReactNode {
  const dismiss = useDismiss("Dismissed");
  const [redirecting, setRedirecting] = useState<InboxItem>();
  const actions = actionsColumn(
    (item) => (
      <Button size="sm" onClick={() => setRedirecting(item)}>
        Redirect
      </Button>
    ),
    { label: "Dismiss", dismiss },
  );
  return (
    <>
      <ListAbout>More than once, one tool ranked first and the agent called another.</ListAbout>
      <QueryTable
        label="Confused tools"
        query={query}
        columns={useMay("POST /api/v1/inbox/accept") ? [...COLUMNS, actions] : COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={Shuffle} title="No tools are being confused">
            When agents keep passing over the first tool for the same other one, the pair appears
            here for you to redirect.
          </EmptyState>
        }
      />
      {redirecting && (
        <RedirectDialog item={redirecting} onClose={() => setRedirecting(undefined)} />
      )}
    </>
  );
}

const COLUMNS: Column<InboxItem>[] = [
  {
    header: "Ranked first",
    className: "lg:w-1/4",
    cell: (item) => (
      <>
        <ToolLink id={item.firstId} />
        <NarrowDetails item={item}>
          <span>
            <span className="text-muted">Called instead:</span> <ToolLink id={item.calledId} />
          </span>
        </NarrowDetails>
      </>
    ),
  },
  {
    header: "Called instead",
    hideBelow: "md",
    className: "lg:w-1/4",
    cell: (item) => <ToolLink id={item.calledId} />,
  },
  {
    header: "Newest wording",
    hideBelow: "lg",
    cell: (item) => <p className="wrap-anywhere line-clamp-2">{wordingOf(item)}</p>,
  },
  ...SEEN_COLUMNS,
];

function RedirectDialog({ item, onClose }: { item: InboxItem; onClose: () => void }): ReactNode {
  const [toolId, calledId] = [item.firstId ?? "", item.calledId ?? ""];
  const wordings = new Set(item.examples.map(({ query }) => query.replace(/\s+/g, " ")));
  const form = useDraft(`inbox item ${item.id}`, { text: [...wordings].join("\n") }, QUERY_TEXT);
  const { text } = form.draft;
  const notFor = text.split("\n").filter((line) => line.trim());
  return (
    <LessonDialog
      title="Redirect these requests"
      description={
        <>
          The card of <Id>{toolId}</Id> will say what it is not for, and name <Id>{calledId}</Id> as
          the tool to use instead. This holds for every tenant.
        </>
      }
      submitLabel="Add to card"
      lessons={notFor.length > 0 ? [{ id: item.id, toolId, notFor, useInstead: [calledId] }] : []}
      draft={form}
      onClose={onClose}
    >
      <Field
        label="Not for"
        hint="One kind of request a line. Keep the words that tell the two tools apart."
      >
        <Textarea
          rows={5}
          value={text}
          onChange={(event) => form.update({ text: event.target.value })}
        />
      </Field>
    </LessonDialog>
  );
}
