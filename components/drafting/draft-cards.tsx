"use client";

import { type ReactNode, useState } from "react";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { ChoiceField } from "@/components/ui/choice-field";
import { Id } from "@/components/ui/code";
import { formatCount, formatNumber } from "@/components/ui/format";
import { WithdrawDialog } from "./decisions";
import { ExchangeDialog } from "./exchange-dialog";
import { JobStatus } from "./job-status";
import { StartDialog } from "./start-dialog";
import type { DraftingProps, Task } from "./use-drafting";

const TRIAL = 10;
const TASKS = {
  lacking: { kind: "cards" },
  trial: { kind: "cards", limit: TRIAL },
  again: { kind: "cards", again: true },
} satisfies Record<string, Task>;

export function DraftCards({ source, overview }: DraftingProps): ReactNode {
  const { model, tools, withCard, inSearch, toDraft, jobs } = overview;
  const [open, setOpen] = useState<"start" | "exchange" | "withdraw">();
  const onClose = (): void => setOpen(undefined);
  const lead = toDraft > 0 ? "primary" : "secondary";
  const counts = {
    Tools: tools,
    "With your card": withCard,
    "With accepted drafts": inSearch,
    "To draft": toDraft,
  };
  return (
    <Section
      title="Draft cards"
      description="A model writes what people might ask of each tool that lacks a card."
      actions={
        <Allowed to="POST /api/v1/sources/{name}/drafting/start">
          {inSearch > 0 && (
            <Button size="sm" onClick={() => setOpen("withdraw")}>
              Withdraw all
            </Button>
          )}
          <Button
            size="sm"
            variant={model ? "secondary" : lead}
            onClick={() => setOpen("exchange")}
          >
            Export and import
          </Button>
          {model && (
            <Button
              size="sm"
              variant={lead}
              disabled={jobs.cards?.status === "running"}
              onClick={() => setOpen("start")}
            >
              Draft cards
            </Button>
          )}
        </Allowed>
      }
    >
      <div className="flex flex-col gap-4">
        <dl className="grid grid-cols-2 gap-4 sm:grid-cols-4">
          {Object.entries(counts).map(([label, count]) => (
            <div key={label}>
              <dt className="text-muted text-xs">{label}</dt>
              <dd className="font-semibold text-xl tabular-nums">{formatNumber(count)}</dd>
            </div>
          ))}
        </dl>
        {jobs.cards && <JobStatus source={source} job={jobs.cards} />}
        {!model && (
          <p className="text-muted text-xs">
            This server has no model, so any assistant can fill in an exported file. To draft from
            here, set <Id>TOOLCRIB_DRAFT_MODEL</Id> and <Id>TOOLCRIB_DRAFT_MODEL_URL</Id>.
          </p>
        )}
      </div>
      {open === "start" && <StartCards source={source} overview={overview} onClose={onClose} />}
      {open === "withdraw" && (
        <WithdrawDialog source={source} selection={{}} count={inSearch} onClose={onClose} />
      )}
      {open === "exchange" && (
        <ExchangeDialog source={source} task={TASKS.lacking} left={toDraft} onClose={onClose} />
      )}
    </Section>
  );
}

function StartCards(props: DraftingProps & { onClose: () => void }): ReactNode {
  const { toDraft } = props.overview;
  const [scope, setScope] = useState<keyof typeof TASKS>("lacking");
  const choices = {
    lacking: `${formatCount(toDraft, "tool")} without a card or an up-to-date draft`,
    ...(toDraft > TRIAL && { trial: `${TRIAL} of those, as a trial` }),
    again: "Every tool without a card, even if it has a draft",
  };
  return (
    <StartDialog
      {...props}
      title="Draft cards"
      description="Search uses no draft until you accept it, and your own cards are never changed."
      task={TASKS[scope]}
    >
      <ChoiceField label="Tools" value={scope} choices={choices} onChange={setScope} />
    </StartDialog>
  );
}
