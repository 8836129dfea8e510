"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CelInput } from "@/components/access/cel-input";
import { problemAt } from "@/components/api/problems";
import { useMay } from "@/components/shell/operator";
import { ToolLinks } from "@/components/sources/tool-links";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { formatCount } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import type { AgentPreview } from "@/lib/runs/preview-agent";
import { type EntryDraft, filledIn, type ListName } from "./agent-draft";

type Match = AgentPreview["matches"][ListName][number];

const WORDING: Record<ListName, { title: string; description: string }> = {
  tools: {
    title: "Upfront tools",
    description: "Sent with every run, so each costs tokens whether or not it is used.",
  },
  discoverable_tools: {
    title: "Discoverable tools",
    description: "What search may find. A tool in none of these lists is out of reach.",
  },
  fallback_tools: {
    title: "Fallback tools",
    description: "Offered when search is unavailable. Only tools that read count.",
  },
};

interface EntryListProps {
  list: ListName;
  entries: EntryDraft[];
  onChange: (entries: EntryDraft[]) => void;
  /** By pattern. */
  matches: Map<string, Match | undefined>;
  error: Error | null;
}

export function EntryList({ list, entries, onChange, matches, error }: EntryListProps): ReactNode {
  const [addedId, setAddedId] = useState<number>();
  const sent = filledIn(entries);
  function add(): void {
    const id = (entries.at(-1)?.id ?? 0) + 1;
    setAddedId(id);
    onChange([...entries, { id, pattern: "" }]);
  }
  const addButton = (
    <Allowed to="PUT /api/v1/agents/{name}">
      <Button size="sm" onClick={add}>
        <Plus /> Add pattern
      </Button>
    </Allowed>
  );
  return (
    <Section {...WORDING[list]} actions={addButton} flush>
      {entries.length === 0 && <p className="px-4 py-3 text-muted">None.</p>}
      <ul className="divide-y">
        {entries.map((entry) => (
          <Entry
            key={entry.id}
            entry={entry}
            isNew={entry.id === addedId}
            match={matches.get(entry.pattern)}
            error={error}
            field={`${list}.${sent.indexOf(entry)}`}
            onChange={(next) => onChange(entries.flatMap((one) => (one === entry ? next : one)))}
          />
        ))}
      </ul>
    </Section>
  );
}

interface EntryProps {
  entry: EntryDraft;
  isNew: boolean;
  match: Match | undefined;
  error: Error | null;
  field: string;
  /** An empty list removes the entry. */
  onChange: (entry: EntryDraft | []) => void;
}

function Entry({ entry, isNew, match, error, field, onChange }: EntryProps): ReactNode {
  const readOnly = !useMay("PUT /api/v1/agents/{name}");
  const { pattern, when } = entry;
  const problem = problemAt(error, field);
  const ofPattern = problem?.field === field ? problem : undefined;
  return (
    <li className="flex flex-col gap-1.5 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <Input
          aria-label="Tool id or glob"
          aria-invalid={Boolean(ofPattern)}
          placeholder="e.g. billing.invoices_*"
          className="font-mono text-xs"
          spellCheck={false}
          autoFocus={isNew}
          readOnly={readOnly}
          value={pattern}
          onChange={(event) => onChange({ ...entry, pattern: event.target.value })}
        />
        <Allowed to="PUT /api/v1/agents/{name}">
          <Button
            variant="ghost"
            size="sm"
            className="w-28"
            onClick={() => onChange({ ...entry, when: when === undefined ? "" : undefined })}
          >
            {when === undefined ? "Add condition" : "Drop condition"}
          </Button>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove ${pattern || "this pattern"}`}
            onClick={() => onChange([])}
          >
            <X />
          </Button>
        </Allowed>
      </div>
      {when !== undefined && (
        <fieldset disabled={readOnly} className="min-w-0">
          <CelInput
            aria-label={`Condition for ${pattern}`}
            placeholder={`CEL, e.g. context.channel == "chat"`}
            value={when}
            onChange={(next) => onChange({ ...entry, when: next })}
            error={ofPattern ? null : error}
            field={field}
          />
        </fieldset>
      )}
      <div className="min-h-6 text-xs leading-6">
        {ofPattern ? (
          <p role="alert" className="text-danger">
            {ofPattern.message}
          </p>
        ) : (
          match && <Matches match={match} />
        )}
      </div>
    </li>
  );
}

function Matches({ match: { count, tokens, toolIds } }: { match: Match }): ReactNode {
  if (count === 0) {
    return <p className="text-warn">Matches no tool. An id is source.name, and * is any text.</p>;
  }
  return (
    <Disclosure summary={`${formatCount(count, "tool")}, ${formatCount(tokens, "token")}`}>
      <ToolLinks ids={toolIds} total={count} />
    </Disclosure>
  );
}
