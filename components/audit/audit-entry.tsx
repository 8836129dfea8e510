"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { changesBetween } from "@/components/drafts/changes";
import { Button } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Id, JsonView } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { formatDateTime } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import { wordsFor } from "@/lib/catalog/reason-words";

export type Entry = Item<"GET /api/v1/audit">;
type VersionState = Reply<"POST /api/v1/tools/{id}/versions/{version}/revoke">;

/** A user's decision arrives with the product's key, which alone would not say who made it. */
export function actorOf({ action, actor, after }: Entry): string {
  if (!action.startsWith("approval.")) return actor;
  const { decidedBy = actor } = (after ?? {}) as { decidedBy?: string };
  return decidedBy === actor ? actor : `${decidedBy}, through ${actor}`;
}

interface AuditEntryProps {
  id: number;
  onShowSubject: (subject: string) => void;
  onClose: () => void;
}

/** Read by its id, since a link can name an entry that is on no page in view. */
export function AuditEntry({ id, onShowSubject, onClose }: AuditEntryProps): ReactNode {
  const query = useApiQuery("GET /api/v1/audit/{id}", { params: { id } });
  const title = query.data ? <Id>{query.data.action}</Id> : `Entry ${id}`;
  return (
    <Dialog size="side" title={title} onClose={onClose}>
      <QueryState query={query}>
        {(entry) => <Details entry={entry} onShowSubject={() => onShowSubject(entry.subject)} />}
      </QueryState>
    </Dialog>
  );
}

/** What a version was before an owner's change, with Toolcrib's own reason for that in words. */
function versionBefore({ action, before }: Entry): VersionState | undefined {
  if (!action.startsWith("version.")) return undefined;
  const state = before as VersionState;
  return { ...state, reason: wordsFor({ ...state, revokedByOwner: false }) };
}

function Details({ entry, onShowSubject }: { entry: Entry; onShowSubject: () => void }): ReactNode {
  const version = versionBefore(entry);
  const changes = changesBetween(version ?? entry.before, entry.after);
  return (
    <>
      <Facts>
        <Fact label="Subject">
          {entry.subjectName && <p className="wrap-anywhere">{entry.subjectName}</p>}
          <Id>{entry.subject}</Id>
        </Fact>
        {version && <Fact label="Version">{version.version}</Fact>}
        <Fact label="By">{actorOf(entry)}</Fact>
        <Fact label="At">{formatDateTime(entry.at)}</Fact>
      </Facts>
      <Button className="self-start" onClick={onShowSubject}>
        Show this subject’s history
      </Button>
      {changes.length === 0 && (
        <p className="text-muted">No recorded value changed. Secrets are never recorded.</p>
      )}
      <dl className="flex flex-col gap-3 empty:hidden">
        {changes.map(({ path, before, after }) => (
          <div key={path} className="overflow-clip rounded-md border font-mono text-xs">
            <dt className="wrap-anywhere border-b bg-canvas px-3 py-1.5">{path || "value"}</dt>
            <Side label="Before" value={before} className="bg-danger-soft" />
            <Side label="After" value={after} className="bg-ok-soft" />
          </div>
        ))}
      </dl>
      <Disclosure summary="The whole record">
        <JsonView label="Record" value={{ before: entry.before, after: entry.after }} wrap />
      </Disclosure>
    </>
  );
}

function Side(props: { label: string; value: unknown; className: string }): ReactNode {
  const { label, value, className } = props;
  if (value === undefined || value === null) return null;
  return (
    <dd className={cn("flex gap-3 px-3 py-1.5", className)}>
      <span className="w-10 shrink-0 font-sans text-muted">{label}</span>
      <span className="wrap-anywhere whitespace-pre-wrap">
        {typeof value === "string" ? value : JSON.stringify(value)}
      </span>
    </dd>
  );
}
