"use client";

import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { toolHref } from "@/components/shell/navigation";
import { ClassName } from "@/components/tools/marks";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { QueryState } from "@/components/ui/states";
import type { Tool } from "../tool";
import type { CardDraft } from "./use-card-draft";

export function LookAlikes({ tool, editor }: { tool: Tool; editor: CardDraft }): ReactNode {
  const found = useApiQuery("GET /api/v1/tools/{id}/look-alikes", { params: { id: tool.id } });
  const { useInstead } = editor.draft;
  return (
    <Section
      flush
      title="Look-alikes"
      description="Tools that this one's own words also find. Tell them apart under Not for and Use instead."
    >
      <QueryState
        query={found}
        isEmpty={({ items }) => items.length === 0}
        empty={<p className="p-4 text-muted">No other tool resembles this one.</p>}
      >
        {({ items }) => (
          <ul className="divide-y">
            {items.map(({ id, sideEffect, likeness }) => (
              <li key={id} className="flex items-center gap-2 py-1.5 pr-2 pl-4">
                <div className="min-w-0 flex-1">
                  <Id href={toolHref(id)} className="block py-0.5">
                    {id}
                  </Id>
                  <p className="text-muted text-xs">
                    {Math.round(likeness * 100)}% alike · <ClassName sideEffect={sideEffect} />
                  </p>
                </div>
                <Allowed to="PATCH /api/v1/tools/{id}">
                  <Button
                    variant="ghost"
                    size="icon"
                    title="Add to Use instead"
                    aria-label={`Point to ${id}`}
                    disabled={useInstead.includes(id)}
                    onClick={() => editor.update({ useInstead: [...useInstead, id] })}
                  >
                    {useInstead.includes(id) ? <Check /> : <Plus />}
                  </Button>
                </Allowed>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Section>
  );
}
