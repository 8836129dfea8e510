import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { useDraft } from "@/components/drafts/use-draft";
import { Id } from "@/components/ui/code";
import { Field } from "@/components/ui/field";
import { formatNumber } from "@/components/ui/format";
import { Input, Textarea } from "@/components/ui/input";
import { QueryState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { type InboxItem, QUERY_TEXT, wordingOf } from "./item";
import { LessonDialog } from "./lesson-dialog";

export function AttachDialog(props: { item: InboxItem; onClose: () => void }): ReactNode {
  const { item, onClose } = props;
  const blank = { phrase: wordingOf(item), toolId: item.calledId };
  const form = useDraft(`inbox item ${item.id}`, blank, QUERY_TEXT);
  const { phrase, toolId } = form.draft;
  return (
    <LessonDialog
      title="Attach the wording to a tool"
      description="It becomes a phrase on the tool's card, and steers every tenant's searches."
      submitLabel="Add phrase"
      lessons={toolId && phrase.trim() ? [{ id: item.id, toolId, phrases: [phrase] }] : []}
      draft={form}
      onClose={onClose}
    >
      <Field
        label="Phrase"
        hint="Take out names, ids and anything else that belongs to one customer."
      >
        <Textarea
          rows={2}
          className="field-sizing-content"
          value={phrase}
          onChange={(event) => form.update({ phrase: event.target.value })}
        />
      </Field>
      <ToolChoice value={toolId} onChange={(toolId) => form.update({ toolId })} />
    </LessonDialog>
  );
}

function ToolChoice(props: { value: string | null; onChange: (id: string) => void }): ReactNode {
  const { value, onChange } = props;
  const [text, setText] = useState(value ?? "");
  const found = useApiQuery(
    "GET /api/v1/tool-search",
    { query: { q: useDebounced(text), limit: 8 } },
    { keepPrevious: true },
  );
  const { items: shown = [], total = 0 } = found.data ?? {};
  return (
    <div className="flex flex-col gap-2">
      <Field
        label="Tool"
        hint={
          value ? (
            <>
              Chosen: <Id>{value}</Id>
            </>
          ) : (
            "Choose one below."
          )
        }
      >
        <Input
          type="search"
          placeholder="Search the catalog"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <fieldset
        aria-label="Matching tools"
        className="h-56 min-w-0 overflow-y-auto rounded-md border"
      >
        <QueryState
          query={found}
          isEmpty={({ items }) => items.length === 0}
          empty={<p className="p-3 text-muted">No tool matches. Try its name or other words.</p>}
        >
          {({ items }) =>
            items.map(({ id, summary }) => (
              <label
                key={id}
                className="flex cursor-pointer items-center gap-3 border-b px-3 py-1.5 hover:bg-subtle/60 has-checked:bg-accent-soft"
              >
                <input
                  type="radio"
                  name="tool"
                  className="accent-accent-solid"
                  checked={id === value}
                  onChange={() => onChange(id)}
                />
                <span className="min-w-0">
                  <Id>{id}</Id>
                  <span className="block truncate text-muted text-xs">{summary}</span>
                </span>
              </label>
            ))
          }
        </QueryState>
      </fieldset>
      <p className="h-4 text-muted text-xs">
        {total > shown.length &&
          `The best ${shown.length} of ${formatNumber(total)}. Type more to find another.`}
      </p>
    </div>
  );
}
