"use client";

import { Plus } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { toolHref } from "@/components/shell/navigation";
import { Allowed } from "@/components/ui/allowed";
import { SOFT_TONES, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Id } from "@/components/ui/code";
import { Input } from "@/components/ui/input";
import { QueryState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { Tool } from "../tool";
import { cardOf } from "./card-fields";
import type { CardDraft } from "./use-card-draft";

type Standing = Reply<"POST /api/v1/tools/{id}/rank-previews">["draft"];

/** How many tools a search returns unless it asks for more. */
const USUAL_LIMIT = 5;

export function RankCheck({ tool, editor }: { tool: Tool; editor: CardDraft }): ReactNode {
  const [request, setRequest] = useQueryState("request", parseAsString.withDefault(""));
  const query = useDebounced(request).trim();
  const card = cardOf(useDebounced(editor.draft));
  const obstacle = obstacleOf(tool);
  const preview = useApiQuery(
    "POST /api/v1/tools/{id}/rank-previews",
    { params: { id: tool.id }, body: { query, card } },
    { enabled: query !== "" && !obstacle, keepPrevious: true },
  );
  const { phrases } = editor.draft;
  return (
    <Section
      title="Would this request find it?"
      description="Ranked among all enabled tools. A user who may see fewer has fewer rivals."
    >
      <div className="flex flex-col gap-3">
        <Input
          aria-label="Request"
          placeholder="Type what a user would ask for"
          maxLength={1000}
          value={request}
          onChange={(event) => setRequest(event.target.value)}
        />
        {query && obstacle && (
          <Callout tone="warn" title="No search returns this tool">
            {obstacle}
          </Callout>
        )}
        {query && !obstacle && (
          <QueryState query={preview}>
            {({ saved, draft }) => (
              <>
                <div role="status" className="flex gap-2">
                  {/* Just after a save, the draft's answer is here before the saved card's. */}
                  <Place label="Saved card" standing={editor.isDirty ? saved : draft} />
                  {editor.isDirty && <Place label="Your draft" standing={draft} />}
                </div>
                {draft.isRelevant && <Leaders standing={draft} toolId={tool.id} />}
                {!(draft.isRelevant && draft.rank === 1) && !phrases.includes(query) && (
                  <Allowed to="PATCH /api/v1/tools/{id}">
                    <Button
                      size="sm"
                      onClick={() => editor.update({ phrases: [...phrases, query] })}
                    >
                      <Plus /> Add the request as a phrase
                    </Button>
                  </Allowed>
                )}
              </>
            )}
          </QueryState>
        )}
      </div>
    </Section>
  );
}

function obstacleOf({ enabled, activeVersion }: Tool): string | undefined {
  if (activeVersion === null) return "It has no active version.";
  return enabled ? undefined : "It is disabled. Enable it to see where a request ranks it.";
}

function verdictOf({ rank, isRelevant }: Standing): [place: string, meaning: string, tone: Tone] {
  if (!isRelevant) return ["Not found", "The search returns no tool", "danger"];
  if (rank === null) return ["Not found", "Not in the first 20", "danger"];
  if (rank > USUAL_LIMIT) return [`Rank ${rank}`, `A search returns ${USUAL_LIMIT}`, "warn"];
  return [`Rank ${rank}`, rank === 1 ? "Offered first" : "Offered to the agent", "ok"];
}

function Place({ label, standing }: { label: string; standing: Standing }): ReactNode {
  const [place, meaning, tone] = verdictOf(standing);
  return (
    <figure aria-label={label} className={cn("flex-1 rounded-md px-3 py-2", SOFT_TONES[tone])}>
      <figcaption className="text-fg text-xs">{label}</figcaption>
      <p className="font-semibold text-base">{place}</p>
      <p className="text-xs">{meaning}</p>
    </figure>
  );
}

function Leaders({ standing, toolId }: { standing: Standing; toolId: string }): ReactNode {
  return (
    <ol aria-label="What the search returns" className="text-xs">
      {standing.leaders.map(({ id, score }, index) => (
        <li
          key={id}
          className={cn(
            "flex items-baseline gap-2 rounded px-2 py-1.5",
            id === toolId && "bg-accent-soft font-medium",
          )}
        >
          <span className="text-muted tabular-nums">{index + 1}</span>
          <Id href={id === toolId ? undefined : toolHref(id)} className="flex-1 text-xs">
            {id}
          </Id>
          <span className="text-muted tabular-nums">{score.toFixed(2)}</span>
        </li>
      ))}
    </ol>
  );
}
