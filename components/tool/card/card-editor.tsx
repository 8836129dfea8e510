"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { problemAt } from "@/components/api/problems";
import { isApiError } from "@/components/api/request";
import { ReplayDraftButton } from "@/components/replay/replay-draft";
import { DomainField } from "@/components/tools/domain-field";
import { AdminFields } from "@/components/ui/admin-only";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ListInput } from "@/components/ui/list-input";
import { SaveBar } from "../save-bar";
import type { Tool } from "../tool";
import { CardDiff } from "./card-diff";
import { type CardList, cardOf, draftOf, LISTS } from "./card-fields";
import { CardHistory } from "./card-history";
import type { CardDraft } from "./use-card-draft";

export function CardEditor({ tool, editor }: { tool: Tool; editor: CardDraft }): ReactNode {
  const [historyOpen, setHistoryOpen] = useState(false);
  const params = { id: tool.id };
  const { refetch } = useApiQuery("GET /api/v1/tools/{id}", { params });
  const save = useApiMutation("PATCH /api/v1/tools/{id}", {
    success: "Card saved. The next search uses it.",
    onSuccess: editor.markSaved,
  });
  const card = cardOf(editor.draft);
  const body = { card, cardRevision: editor.base.cardRevision };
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
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ params, body }, { onError: () => refetch() });
        }}
      >
        <CardFields editor={editor} error={save.error} />
        <SaveBar
          label="Save card"
          isDirty={editor.isDirty}
          pending={save.isPending}
          blocked={editor.isOvertaken}
          onDiscard={editor.discard}
          notice={
            editor.isOvertaken ? (
              <Conflict tool={tool} editor={editor} />
            ) : (
              !isApiError(save.error, "conflict") && <FormError error={save.error} />
            )
          }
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
            editor.edit(draftOf(restored));
            setHistoryOpen(false);
          }}
        />
      )}
    </Section>
  );
}

function CardFields({ editor, error }: { editor: CardDraft; error: Error | null }): ReactNode {
  const { draft, edit } = editor;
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
        onChange={(entries) => edit({ [name]: entries })}
      />
    </Field>
  );
  return (
    <AdminFields className="grid gap-4 p-4 sm:grid-cols-2">
      <Field label="Job" hint="What it gets done, in a sentence." className="col-span-full">
        <Textarea
          rows={2}
          maxLength={4000}
          className="field-sizing-content min-h-13"
          value={draft.job}
          onChange={(event) => edit({ job: event.target.value })}
        />
      </Field>
      {list("phrases", "col-span-full")}
      {list("synonyms")}
      {list("entities")}
      <DomainField value={draft.domain} onChange={(domain) => edit({ domain })} />
      {list("preconditions")}
      {list("notFor")}
      {list("useInstead")}
    </AdminFields>
  );
}

function Conflict({ tool, editor }: { tool: Tool; editor: CardDraft }): ReactNode {
  const history = useApiQuery("GET /api/v1/tools/{id}/card-revisions", {
    params: { id: tool.id },
    query: { limit: 1 },
  });
  const latest = history.data?.items.find(({ revision }) => revision === tool.cardRevision);
  return (
    <div role="alert">
      <Callout tone="warn" title={`${latest?.author ?? "Someone else"} saved this card first`}>
        <p>
          Your draft is untouched. Merging adds the changes below to it; where you both rewrote a
          text, yours stays.
        </p>
        <div className="my-2.5 max-h-40 overflow-y-auto rounded-md border bg-surface p-3">
          <CardDiff before={editor.base.card} after={tool.card} />
        </div>
        <Button size="sm" onClick={editor.merge}>
          Merge into my draft
        </Button>
      </Callout>
    </div>
  );
}
