"use client";

import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { problemAt } from "@/components/api/problems";
import { SaveBar } from "@/components/drafts/save-bar";
import { ReplayDraftButton } from "@/components/replay/replay-draft";
import { DomainField } from "@/components/tools/domain-field";
import { AllowedFields } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ListInput } from "@/components/ui/list-input";
import type { Tool } from "../tool";
import { type CardList, cardOf, draftOf, LIST_NAMES, LISTS } from "./card-fields";
import { CardHistory } from "./card-history";
import type { CardDraft } from "./use-card-draft";

export function CardEditor({ tool, editor }: { tool: Tool; editor: CardDraft }): ReactNode {
  const [historyOpen, setHistoryOpen] = useState(false);
  const latest = useApiQuery(
    "GET /api/v1/tools/{id}/card-revisions",
    { params: { id: tool.id }, query: { limit: 1 } },
    { enabled: editor.overtaking !== undefined },
  ).data?.items.find(({ revision }) => revision === tool.cardRevision);
  const card = cardOf(editor.draft);
  return (
    <Section
      flush
      title="Card"
      description="Your own wording, which search reads. Agents never see it, and no sync overwrites it."
      actions={
        <Button size="sm" onClick={() => setHistoryOpen(true)}>
          History
        </Button>
      }
    >
      <form onSubmit={editor.save}>
        <CardFields editor={editor} />
        <SaveBar
          label="Save card"
          what="this card"
          who={latest?.author}
          edit={editor}
          errorShown={LIST_NAMES.some((name) => problemAt(editor.error, `card.${name}`))}
        >
          <ReplayDraftButton
            disabled={!editor.isDirty}
            draft={{ tools: { [tool.id]: { card } } }}
          />
        </SaveBar>
      </form>
      {historyOpen && (
        <CardHistory
          tool={tool}
          hasDraft={editor.isDirty}
          onClose={() => setHistoryOpen(false)}
          onRestore={(restored) => {
            editor.discard();
            editor.set(draftOf(restored));
            setHistoryOpen(false);
          }}
        />
      )}
    </Section>
  );
}

function CardFields({ editor }: { editor: CardDraft }): ReactNode {
  const { draft, update, error } = editor;
  const list = (name: CardList, className?: string): ReactNode => (
    <Field
      label={LISTS[name].label}
      hint={LISTS[name].hint}
      error={problemAt(error, `card.${name}`)?.message}
      className={className}
    >
      <ListInput
        prose={LISTS[name].prose}
        value={draft[name]}
        onChange={(entries) => update({ [name]: entries })}
      />
    </Field>
  );
  return (
    <AllowedFields to="PATCH /api/v1/tools/{id}" className="grid gap-4 p-4 sm:grid-cols-2">
      <Field label="Job" hint="What it gets done, in a sentence." className="col-span-full">
        <Textarea
          rows={2}
          maxLength={4000}
          className="field-sizing-content min-h-13"
          value={draft.job}
          onChange={(event) => update({ job: event.target.value })}
        />
      </Field>
      {list("phrases", "col-span-full")}
      {list("synonyms")}
      {list("entities")}
      <DomainField value={draft.domain} onChange={(domain) => update({ domain })} />
      {list("preconditions")}
      {list("notFor")}
      {list("useInstead")}
    </AllowedFields>
  );
}
