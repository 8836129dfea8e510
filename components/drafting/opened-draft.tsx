"use client";

import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { OnceRead } from "@/components/drafts/edit-dialog";
import { useKept } from "@/components/drafts/use-kept";
import { toolHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/relative-time";
import { useDecision, WithdrawDialog } from "./decisions";
import { DraftMarks } from "./draft-columns";
import { Phrases } from "./phrases";
import type { CardDraft } from "./use-drafting";

interface OpenedProps {
  source: string;
  onClose: () => void;
}

interface Edit {
  text: string;
  /** The draft as it was when the edit began. */
  from: Pick<CardDraft, "revision" | "phrases">;
}

export function OpenedDraft({ toolId, ...props }: OpenedProps & { toolId: string }): ReactNode {
  // An id sorts before the longer ones that begin with it.
  const found = useApiQuery(
    "GET /api/v1/sources/{name}/drafts",
    { params: { name: props.source }, query: { q: toolId.slice(0, 200) } },
    { gcTime: 0 },
  );
  return (
    <OnceRead saved={found} title={toolId} onClose={props.onClose}>
      {({ items }) => {
        const draft = items.find((one) => one.toolId === toolId);
        if (draft) return <DraftDialog draft={draft} {...props} />;
        return (
          <Dialog
            title={<Id>{toolId}</Id>}
            description="This tool has no draft."
            onClose={props.onClose}
          />
        );
      }}
    </OnceRead>
  );
}

function DraftDialog({ source, draft, onClose }: OpenedProps & { draft: CardDraft }): ReactNode {
  const { toolId, revision, status, phrases, inSearch } = draft;
  const mayDecide = useMay("POST /api/v1/sources/{name}/drafts/accept");
  const [edit, setEdit] = useKept<Edit>(`drafting:edit:${toolId}`);
  const [isWithdrawing, setWithdrawing] = useState(false);
  function done(): void {
    setEdit(undefined);
    onClose();
  }
  const accept = useDecision("accept", done);
  const reject = useDecision("reject", done);
  const written = phrases.join("\n");
  const text = edit?.text ?? written;
  const from = edit?.from ?? { revision, phrases };
  // A model's line that has left the draft since must not pass for the owner's own.
  const lines = [...new Set(text.split("\n").flatMap((line) => line.trim() || []))].filter(
    (line) => phrases.includes(line) || !from.phrases.includes(line),
  );
  const isOvertaken = from.revision !== revision;
  const params = { name: source };
  const chosen = { toolId, revision };
  const frame = {
    size: "lg",
    title: <Id href={toolHref(toolId)}>{toolId}</Id>,
    description: (
      <>
        Written by {draft.model} <RelativeTime at={draft.draftedAt} />
        {status !== "proposed" && `, and ${status}`}. <DraftMarks draft={draft} />
      </>
    ),
    onClose,
  } as const;
  const about = (
    <p className="wrap-anywhere whitespace-pre-wrap border-l-2 pl-3 empty:hidden">
      {draft.description}
    </p>
  );

  if (isWithdrawing) {
    return (
      <WithdrawDialog source={source} selection={{ items: [chosen] }} count={1} onClose={onClose} />
    );
  }
  if (!mayDecide || (status === "accepted" && !edit)) {
    return (
      <Dialog {...frame}>
        {about}
        <Phrases phrases={status === "accepted" ? inSearch : phrases} />
        {mayDecide && (
          <Button className="self-end" onClick={() => setWithdrawing(true)}>
            Withdraw
          </Button>
        )}
      </Dialog>
    );
  }
  function takeLatest(): void {
    setEdit({ text: [...new Set([...phrases, ...lines])].join("\n"), from: { revision, phrases } });
  }
  return (
    <FormDialog
      {...frame}
      submitLabel="Accept"
      submitDisabled={lines.length === 0 || isOvertaken || reject.isPending}
      mutation={{ isPending: accept.isPending, error: accept.error ?? reject.error }}
      draft={{ isDirty: text !== written, discard: () => setEdit(undefined) }}
      notice={
        isOvertaken && (
          <Callout
            tone="warn"
            action={
              <Button size="sm" onClick={takeLatest}>
                Merge
              </Button>
            }
          >
            This draft changed while you edited. Merging puts your lines after the new ones.
          </Callout>
        )
      }
      onSubmit={() => accept.mutate({ params, body: { items: [{ ...chosen, phrases: lines }] } })}
    >
      {about}
      <Field
        label="Phrases"
        hint="One on each line. A line that you change or add goes on your own card, and outlasts a withdrawal."
      >
        <Textarea
          rows={6}
          className="field-sizing-content min-h-28 leading-6"
          value={text}
          onChange={({ target }) => setEdit({ text: target.value, from })}
        />
      </Field>
      {status === "proposed" && (
        <Button
          className="self-start"
          pending={reject.isPending}
          onClick={() => reject.mutate({ params, body: { items: [chosen] } })}
        >
          Reject this draft
        </Button>
      )}
      {status !== "accepted" && inSearch.length > 0 && (
        <div>
          <p className="mb-1 font-medium">In search now, until you accept this</p>
          <Phrases phrases={inSearch} />
        </div>
      )}
    </FormDialog>
  );
}
