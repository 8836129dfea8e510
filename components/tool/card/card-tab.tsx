"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { ModelCard } from "@/components/drafting/model-card";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { shownVersionOf, type Tool } from "../tool";
import { CardEditor } from "./card-editor";
import { LookAlikes } from "./look-alikes";
import { RankCheck } from "./rank-check";
import { useCardDraft } from "./use-card-draft";

export function CardTab({ tool }: { tool: Tool }): ReactNode {
  const editor = useCardDraft(tool);
  const params = { id: tool.id, version: shownVersionOf(tool) };
  const version = useApiQuery("GET /api/v1/tools/{id}/versions/{version}", { params });
  const { description, overlay } = version.data?.definition ?? {};
  return (
    <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="flex min-w-0 flex-col gap-5">
        <CardEditor tool={tool} editor={editor} />
        {description && (
          <Section
            title={overlay?.description ? "The overlay's description" : "The source's description"}
            description="Search reads this too."
          >
            <p className="wrap-anywhere line-clamp-6 whitespace-pre-wrap">{description}</p>
          </Section>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-5">
        <ModelCard tool={tool} />
        {tool.activeVersion === null ? (
          <Callout>No search finds this tool until it has an active version.</Callout>
        ) : (
          <RankCheck tool={tool} editor={editor} />
        )}
        <LookAlikes tool={tool} editor={editor} />
      </div>
    </div>
  );
}
