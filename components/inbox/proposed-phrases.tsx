import { MessageSquareQuote } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDraft } from "@/components/drafts/use-draft";
import { useMay } from "@/components/shell/operator";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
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
import { LessonDialog, useAccept } from "./lesson-dialog";
import { ChosenBar, ListAbout, useSelection } from "./selection";

type PhraseLesson = { id: string; toolId: string; phrases: [string] };

/** What was typed over a proposal, by its id. */
const NO_EDITS: Record<string, string | undefined> = {};

function keyOf(item: InboxItem): string {
  return `${wordingOf(item)} for ${item.calledId}`;
}

export function ProposedPhrases({ query }: { query: InboxQuery }): ReactNode {
  const mayDecide = useMay("POST /api/v1/inbox/accept");
  const { selection, chosen } = useSelection(query, keyOf);
  const { draft: edits, update } = useDraft("inbox phrases", NO_EDITS, QUERY_TEXT);
  const forget = (items: { id: string }[]): void =>
    update(Object.fromEntries(items.map(({ id }) => [id, undefined])));
  const [reviewing, setReviewing] = useState<PhraseLesson[]>();
  const accept = useAccept({ toastErrors: true, onSuccess: forget });
  const reject = useDismiss("Rejected", forget);

  const textOf = (item: InboxItem): string => edits[item.id] ?? wordingOf(item);
  const isBlank = (item: InboxItem): boolean => textOf(item).trim() === "";
  const lessonOf = (item: InboxItem): PhraseLesson => ({
    id: item.id,
    toolId: item.calledId ?? "",
    phrases: [textOf(item)],
  });

  const phrase: Column<InboxItem> = {
    header: "Phrase",
    cell: (item) => (
      <>
        {mayDecide ? (
          // It grows with its text, so that no part of a phrase is accepted unseen.
          <Textarea
            rows={Math.ceil(textOf(item).length / 40) || 1}
            aria-label={`Phrase for ${item.calledId}`}
            className="field-sizing-content wrap-anywhere block resize-none border-line py-1 shadow-none hover:border-line-strong"
            value={textOf(item)}
            onChange={(event) => update({ [item.id]: event.target.value })}
          />
        ) : (
          <p className="wrap-anywhere font-medium">{wordingOf(item)}</p>
        )}
        <NarrowDetails item={item}>
          <ToolLink id={item.calledId} /> <Standing item={item} />
        </NarrowDetails>
      </>
    ),
  };
  const actions = actionsColumn(
    (item) => (
      <Button
        size="sm"
        disabled={isBlank(item) || accept.isPending}
        onClick={() => accept.mutate({ body: { items: [lessonOf(item)] } })}
      >
        Accept
      </Button>
    ),
    { label: "Reject", dismiss: reject },
  );
  return (
    <>
      <ListAbout>
        Wording that ended in a successful call. A card serves every tenant, so take out names and
        ids first.
      </ListAbout>
      <QueryTable
        label="Proposed phrases"
        query={query}
        columns={[phrase, ...COLUMNS, ...(mayDecide ? [actions] : [])]}
        rowKey={keyOf}
        selection={selection}
        empty={
          <EmptyState icon={MessageSquareQuote} title="No phrases to review">
            When an agent searches and then calls what it found, its wording is proposed here for
            that tool's card.
          </EmptyState>
        }
      />
      <ChosenBar selection={selection} chosen={chosen}>
        <Button
          size="sm"
          variant="primary"
          disabled={chosen.some(isBlank)}
          onClick={() => setReviewing(chosen.map(lessonOf))}
        >
          Review and accept
        </Button>
        <Button size="sm" onClick={() => reject(chosen)}>
          Reject selected
        </Button>
      </ChosenBar>
      {reviewing && (
        <ReviewDialog
          lessons={reviewing}
          onAccepted={forget}
          onClose={() => setReviewing(undefined)}
        />
      )}
    </>
  );
}

const COLUMNS: Column<InboxItem>[] = [
  {
    header: "For the card of",
    hideBelow: "md",
    className: "w-[36%]",
    cell: (item) => (
      <div className="flex flex-wrap items-center gap-x-2">
        <ToolLink id={item.calledId} /> <Standing item={item} />
      </div>
    ),
  },
  ...SEEN_COLUMNS,
];

function Standing({ item: { rank } }: { item: InboxItem }): ReactNode {
  if (rank === null) return <Badge tone="warn">Missed</Badge>;
  return <Badge tone={rank > 1 ? "warn" : "neutral"}>Was #{rank}</Badge>;
}

function ReviewDialog(props: {
  lessons: PhraseLesson[];
  onAccepted: (lessons: { id: string }[]) => void;
  onClose: () => void;
}): ReactNode {
  const { lessons } = props;
  const toolIds = [...new Set(lessons.map(({ toolId }) => toolId))].sort();
  return (
    <LessonDialog
      title={`Add ${formatCount(lessons.length, "phrase")} to ${formatCount(toolIds.length, "card")}`}
      description="They stay on the cards, and steer the searches of every tenant that may use these tools."
      submitLabel="Accept all"
      {...props}
    >
      <dl className="divide-y rounded-md border">
        {toolIds.map((toolId) => (
          <div key={toolId} className="px-3 py-2">
            <dt className="text-muted text-xs">
              <Id>{toolId}</Id>
            </dt>
            {lessons
              .filter((lesson) => lesson.toolId === toolId)
              .map(({ id, phrases }) => (
                <dd key={id} className="wrap-anywhere">
                  {phrases}
                </dd>
              ))}
          </div>
        ))}
      </dl>
    </LessonDialog>
  );
}
