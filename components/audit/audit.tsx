"use client";

import { ScrollText } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { changesBetween } from "@/components/drafts/changes";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { OnlyFilter } from "@/components/ui/filters";
import { SearchInput, Select } from "@/components/ui/input";
import { LogTime } from "@/components/ui/log-time";
import { Page, PageHeader, Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { TimeRange } from "@/components/ui/time-range";
import { useDebounced } from "@/components/ui/use-debounced";
import { AuditEntry, actorOf, type Entry } from "./audit-entry";

const NOUNS = {
  source: "Sources",
  connection: "Connections",
  tool: "Tools",
  version: "Versions",
  policy: "Policies",
  agent: "Agents",
  approval: "Approvals",
  inbox: "Inbox",
  drafting: "Drafting",
  drafts: "Review of drafts",
  capture: "Captured values",
  dataset: "Eval datasets",
  directory: "Directory",
  key: "Keys",
  operator: "Operators",
  group: "Sign-on groups",
};

const COLUMNS: Column<Entry>[] = [
  { header: "Action", className: "sm:whitespace-nowrap", cell: ({ action }) => <Id>{action}</Id> },
  { header: "Subject", cell: ({ subject, subjectName }) => <Id>{subjectName ?? subject}</Id> },
  {
    header: "Fields",
    hideBelow: "lg",
    className: "max-w-48 truncate text-muted",
    cell: ({ before, after }) =>
      changesBetween(before, after)
        .map(({ path }) => path)
        .join(", "),
  },
  { header: "By", hideBelow: "md", className: "max-w-56 truncate", cell: actorOf },
  {
    header: "When",
    align: "right",
    cell: ({ at }) => <LogTime at={at} />,
  },
];

const text = parseAsString.withDefault("");
const IN_URL = {
  q: text,
  noun: text,
  subject: text,
  since: text,
  until: text,
  entry: parseAsInteger,
};

export function Audit(): ReactNode {
  const [{ q, noun, subject, since, until, entry }, setUrl] = useQueryStates(IN_URL);
  const log = useApiPages("GET /api/v1/audit", {
    query: { q: useDebounced(q), noun, subject, since, until },
  });
  return (
    <Page>
      <PageHeader
        title="Audit log"
        description="Who changed what, and who viewed captured values. Newest first."
      />
      <Toolbar>
        <SearchInput
          label="Search actor, action or subject"
          className="w-full sm:w-80"
          maxLength={600}
          value={q}
          onChange={(event) => setUrl({ q: event.target.value })}
        />
        <Select
          aria-label="Kind of change"
          value={noun}
          onChange={(event) => setUrl({ noun: event.target.value })}
        >
          <option value="">All changes</option>
          {Object.entries(NOUNS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <TimeRange value={{ since, until }} onChange={setUrl} />
        {subject && (
          <OnlyFilter onRemove={() => setUrl({ subject: null })}>
            {log.data?.items.find((one) => one.subject === subject)?.subjectName ?? subject}
          </OnlyFilter>
        )}
      </Toolbar>
      <QueryTable
        label="Audit log"
        query={log}
        columns={COLUMNS}
        rowKey={({ id }) => String(id)}
        onOpen={({ id }) => setUrl({ entry: id })}
        empty={
          <EmptyState
            icon={ScrollText}
            title="No change matches"
            action={<Button onClick={() => setUrl(null)}>Clear the filters</Button>}
          >
            Try fewer words, a longer time, or another kind of change.
          </EmptyState>
        }
      />
      {entry !== null && (
        <AuditEntry
          id={entry}
          onShowSubject={(subject) => setUrl({ q: null, noun: null, entry: null, subject })}
          onClose={() => setUrl({ entry: null })}
        />
      )}
    </Page>
  );
}
