"use client";

import { type ReactNode, useMemo } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import type { Body, Reply } from "@/components/api/routes";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";
import { useDebounced } from "@/components/ui/use-debounced";

const ROUTE = "POST /api/v1/sources/{name}/impact";
type Impact = Reply<typeof ROUTE>;

interface SourceChange {
  name: string;
  /** The body of the `PATCH` that is about to be sent. */
  patch: Body<typeof ROUTE>;
}

interface Foresight {
  impact: Impact | undefined;
  /** The answer for the latest edit has yet to come, so a save would go unwarned. */
  isChecking: boolean;
  failed: boolean;
}

/** Asks once the typing pauses. Components that ask about the same change share one request. */
export function useSourceImpact({ name, patch: { spec, ...settings } }: SourceChange): Foresight {
  const text = JSON.stringify(settings);
  const latest = useMemo(() => ({ ...JSON.parse(text), spec }), [text, spec]);
  const body = useDebounced(latest, 300);
  const { data, error, isPending, isPlaceholderData } = useApiQuery(
    ROUTE,
    { params: { name }, body },
    { keepPrevious: true, gcTime: 0 },
  );
  // Saving says what is wrong with a field, beside that field.
  const isInvalid = isApiError(error, "invalid_request") || isApiError(error, "invalid_source");
  return {
    impact: data,
    isChecking: body !== latest || isPending || isPlaceholderData,
    failed: error !== null && !isInvalid,
  };
}

/** Whom a change to a source will affect. Nothing, if it leaves every version as it is. */
export function SourceImpact(change: SourceChange): ReactNode {
  const { impact, failed } = useSourceImpact(change);
  if (failed) {
    return (
      <Callout tone="warn" title="Whom this affects could not be checked">
        Another address, spec or filter can revoke versions that live runs hold.
      </Callout>
    );
  }
  if (!impact || impact.revoked + impact.pending === 0) return null;
  return (
    <div role="status" aria-label="Whom this affects">
      <Callout tone={impact.revoked > 0 ? "warn" : "accent"} title={headlineOf(impact)}>
        <ul className="mt-1 list-disc space-y-0.5 pl-4">
          {consequencesOf(impact).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </Callout>
    </div>
  );
}

function headlineOf({ revoked, pending, exact }: Impact): string {
  const [verb, count] = revoked > 0 ? ["revoke", revoked] : ["add", pending];
  const versions = formatCount(count, "version");
  return exact ? `Saving will ${verb} ${versions}` : `Saving may ${verb} up to ${versions}`;
}

function someOf(names: string[], total = names.length): string {
  const named = names.slice(0, 5);
  return named.join(", ") + (total > named.length ? ` and ${total - named.length} more` : "");
}

function consequencesOf(impact: Impact): string[] {
  const { revoked, pending, removed, liveRuns, agents, heldReason, exact } = impact;
  const will = exact ? "will" : "may";
  const stopped = impact.outOfService - removed;
  const lines = [
    !exact && "The spec has not been read yet. Tools that it leaves as they are keep running.",
    revoked > 0 &&
      (liveRuns > 0
        ? `${formatCount(liveRuns, "live run")} ${will} be refused these tools and must start again.`
        : "No live run holds these tools."),
    agents.length > 0 && `Listed by ${agents.length > 1 ? "agents" : "agent"} ${someOf(agents)}.`,
    removed > 0 && `${formatCount(removed, "tool")} ${will} leave the catalog.`,
    pending > 0 && `${formatCount(pending, "new version")} ${will} wait for review.`,
    stopped > 0 && `${formatCount(stopped, "tool")} ${will} be out of service until activated.`,
    revoked > 0 && impact.outOfService + pending === 0 && "New runs get the new versions at once.",
    heldReason && `${heldReason} The sync will be held until you force it.`,
    revoked > 0 && `Affected: ${someOf(impact.tools, impact.toolCount)}.`,
  ];
  return lines.filter((line) => typeof line === "string");
}
