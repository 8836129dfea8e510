"use client";

import { Check, Circle, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { ListAsMeButton } from "@/components/connections/listing-connection";
import { UnguardedNotice } from "@/components/policies/unguarded-notice";
import { ReviewNotice } from "@/components/tools/review/review-link";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import type { Source } from "./draft";
import { ToolLinks } from "./tool-links";
import type { SyncStep } from "./use-sync";

const STEPS: [SyncStep, string][] = [
  ["listing", "Reading the source"],
  ["applying", "Updating the catalog"],
  ["indexing", "Making tools searchable"],
];

function SyncProgress({ step }: { step: SyncStep }): ReactNode {
  const reached = STEPS.findIndex(([id]) => id === step);
  return (
    <Card role="status" aria-label="Sync progress">
      <ol className="flex flex-wrap gap-x-8 gap-y-2 px-4 py-3 [&_svg]:size-3.5">
        {STEPS.map(([id, label], at) => (
          <li
            key={id}
            aria-current={at === reached ? "step" : undefined}
            className="flex items-center gap-2 text-muted aria-[current]:font-medium aria-[current]:text-fg"
          >
            {at < reached && <Check aria-label="Done" className="text-ok" />}
            {at === reached && <LoaderCircle className="animate-spin text-accent" />}
            {at > reached && <Circle className="opacity-50" />}
            {label}
          </li>
        ))}
      </ol>
    </Card>
  );
}

interface SourceNoticesProps {
  source: Source;
  step: SyncStep | undefined;
  onForce: () => void;
}

/** What is going on with a source, and what about it needs an owner. */
export function SourceNotices({ source, step, onForce }: SourceNoticesProps): ReactNode {
  const finished = step ? null : source.lastSync;
  const force = (
    <Allowed to="POST /api/v1/sources/{name}/sync">
      <Button size="sm" onClick={onForce}>
        Force sync
      </Button>
    </Allowed>
  );
  return (
    <>
      {step && <SyncProgress step={step} />}
      {finished?.status === "failed" && (
        <Callout
          tone="danger"
          title="The last sync failed, and nothing changed"
          action={<ListAsMeButton source={source} />}
        >
          {finished.error}
        </Callout>
      )}
      {finished?.status === "held" && (
        <Callout tone="warn" title="The last sync is held, and nothing changed" action={force}>
          {finished.report?.heldReason} Force it if that is meant.
        </Callout>
      )}
      <ReviewNotice source={source.name} />
      {source.health === "down" && (
        <Callout tone="danger" title="The backend is down">
          Search lists its tools as unavailable and calls fail at once, until it answers again.{" "}
          {source.healthReason}
        </Callout>
      )}
      {!source.access && (
        <Callout tone="warn" title="Nobody may use these tools yet">
          Give this source an access rule.
        </Callout>
      )}
      <UnguardedNotice key={finished?.id} source={source.name} />
      {source.catchAllTools.length > 0 && (
        <Callout tone="warn" title="Catch-all tools">
          <p className="mb-1">
            Their caller chooses what they do, such as the URL or the SQL, which no access rule can
            see. Leave them out, disable them or require approval.
          </p>
          <ToolLinks ids={source.catchAllTools} />
        </Callout>
      )}
    </>
  );
}
