"use client";

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { Allowed } from "@/components/ui/allowed";
import { StatusDot, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { IndexState } from "@/lib/discovery/operator-search/tool-search";

const MEANWHILE = "The console searches with the in-memory ranker";

export const INDEX_STATES: Record<IndexState, { label: string; tone: Tone; detail: string }> = {
  ready: { label: "In step", tone: "ok", detail: "Meilisearch holds every change" },
  behind: { label: "Catching up", tone: "accent", detail: "The latest changes are on their way" },
  building: { label: "Building", tone: "accent", detail: `${MEANWHILE} until it is built` },
  unreachable: { label: "Down", tone: "warn", detail: `${MEANWHILE} until Meilisearch answers` },
  absent: { label: "Off", tone: "neutral", detail: `${MEANWHILE}: there is no Meilisearch` },
};

const OUT_OF_USE: Partial<Record<IndexState, string>> = {
  unreachable: "Meilisearch does not answer",
  building: "The search index is being built",
  absent: "There is no search index",
};

/** Says that a search for text is narrower than usual, if it is. */
export function IndexNotice({ state }: { state: IndexState }): ReactNode {
  const cause = OUT_OF_USE[state];
  if (!cause) return null;
  return (
    <Callout tone={INDEX_STATES[state].tone}>
      {cause}, so this list may be incomplete. It has up to 50 of the closest tools with an active
      version, then every id that holds the text. Agents are not affected.
    </Callout>
  );
}

export function IndexStatus({ state }: { state: IndexState }): ReactNode {
  const { label, tone, detail } = INDEX_STATES[state];
  const rebuild = useApiMutation("POST /api/v1/tool-search/rebuild", {
    success: "Rebuilding the index. Search keeps working meanwhile.",
    toastErrors: true,
  });
  return (
    <>
      <StatusDot tone={tone} title={detail} className="mr-1 text-muted text-xs">
        Search index: {label.toLowerCase()}
      </StatusDot>
      {state !== "absent" && (
        <Allowed to="POST /api/v1/tool-search/rebuild">
          <Button
            size="sm"
            pending={rebuild.isPending}
            disabled={state === "building" || state === "unreachable"}
            onClick={() => rebuild.mutate({})}
          >
            {!rebuild.isPending && <RefreshCw />} Rebuild index
          </Button>
        </Allowed>
      )}
    </>
  );
}
