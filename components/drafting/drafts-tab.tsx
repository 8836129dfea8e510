"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { draftsHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { formatCount, formatNumber } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import { DraftCards } from "./draft-cards";
import { DraftReview } from "./draft-review";
import { StarterDataset } from "./starter-dataset";
import { useDrafting } from "./use-drafting";

export function DraftsTab({ source }: { source: string }): ReactNode {
  const hasDatasets = useMay("GET /api/v1/datasets");
  return (
    <QueryState query={useDrafting(source)}>
      {(overview) => (
        <div className="flex flex-col gap-5">
          <div className={cn("grid gap-5", hasDatasets && "xl:grid-cols-[minmax(0,1fr)_23rem]")}>
            <DraftCards source={source} overview={overview} />
            {hasDatasets && <StarterDataset source={source} overview={overview} />}
          </div>
          <DraftReview source={source} overview={overview} />
        </div>
      )}
    </QueryState>
  );
}

/** Leads from a source's overview to its drafts, while there is something to do there. */
export function CardsSummary({ source }: { source: string }): ReactNode {
  const { data } = useDrafting(source);
  if (!data || data.toDraft + data.drafts.proposed === 0) return null;
  const { tools, withCard, toDraft, drafts } = data;
  const open = (
    <Button size="sm" asChild>
      <Link href={draftsHref(source)}>Open the drafts</Link>
    </Button>
  );
  return (
    <Section title="Cards" actions={open}>
      {formatNumber(withCard)} of {formatCount(tools, "tool")} {withCard === 1 ? "has" : "have"} a
      card of yours.{" "}
      {toDraft > 0 && `A model can draft phrases for ${formatCount(toDraft, "tool")}. `}
      {drafts.proposed > 0 &&
        `${formatCount(drafts.proposed, "draft waits", "drafts wait")} for review.`}
    </Section>
  );
}
