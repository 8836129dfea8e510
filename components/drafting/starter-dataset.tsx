"use client";

import Link from "next/link";
import { type ReactNode, useMemo, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { useDraft } from "@/components/drafts/use-draft";
import { datasetHref } from "@/components/evals/links";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { ListInput } from "@/components/ui/list-input";
import { TextField } from "@/components/ui/text-field";
import { ExchangeDialog } from "./exchange-dialog";
import { JobStatus } from "./job-status";
import { StartDialog } from "./start-dialog";
import type { DraftingProps, Task } from "./use-drafting";

const BLANK = {
  tenantId: "",
  userId: "",
  roles: [] as string[],
  scopes: [] as string[],
  dataset: "",
  limit: "50",
};

export function StarterDataset({ source, overview }: DraftingProps): ReactNode {
  const job = overview.jobs.dataset;
  const [open, setOpen] = useState(false);
  const name = job?.dataset ?? `${source}-starter`;
  const stored = useApiQuery(
    "GET /api/v1/datasets",
    {},
    { refetchInterval: 5000 },
  ).data?.items.find((one) => one.name === name);
  return (
    <Section
      title="Starter dataset"
      description="Cases for the release gate."
      actions={
        <Allowed to="PUT /api/v1/datasets/{name}">
          <Button size="sm" disabled={job?.status === "running"} onClick={() => setOpen(true)}>
            Draft cases
          </Button>
        </Allowed>
      }
    >
      <div className="flex flex-col gap-4">
        {stored ? (
          <p>
            <Link className="link" href={datasetHref(name)}>
              {name}
            </Link>{" "}
            has {formatCount(stored.caseCount, "case")}. Read the model-labelled ones before you
            rely on them.
          </p>
        ) : (
          <p className="text-muted">
            A model writes a request for each of some tools, other than those on the cards. A replay
            then shows which of them the drafts would fix or break.
          </p>
        )}
        {job && <JobStatus source={source} job={job} />}
      </div>
      {open && <DatasetDialog source={source} overview={overview} onClose={() => setOpen(false)} />}
    </Section>
  );
}

function taskOf({
  tenantId,
  userId,
  roles,
  scopes,
  dataset,
  limit,
}: typeof BLANK): Task | undefined {
  if (!tenantId || !userId || !limit) return undefined;
  const given = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  const principal = { tenantId, userId, roles: given(roles), scopes: given(scopes) };
  return { kind: "dataset", principal, dataset: dataset || undefined, limit: Number(limit) };
}

function DatasetDialog(props: DraftingProps & { onClose: () => void }): ReactNode {
  const { source, onClose } = props;
  const { draft, update } = useDraft(`drafting:dataset:${source}`, BLANK);
  const task = useMemo(() => taskOf(draft), [draft]);
  const [isExchanging, setExchanging] = useState(false);
  if (task && isExchanging) return <ExchangeDialog source={source} task={task} onClose={onClose} />;
  return (
    <StartDialog
      {...props}
      title="Draft a starter dataset"
      description="Its cases are asked as this user, about tools that they may use. The directory fills in what you leave out."
      task={task}
      onExchange={() => setExchanging(true)}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Tenant"
          value={draft.tenantId}
          onChange={(tenantId) => update({ tenantId })}
        />
        <TextField label="User" value={draft.userId} onChange={(userId) => update({ userId })} />
        <Field label="Roles" optional>
          <ListInput value={draft.roles} onChange={(roles) => update({ roles })} />
        </Field>
        <Field label="Scopes" optional>
          <ListInput value={draft.scopes} onChange={(scopes) => update({ scopes })} />
        </Field>
        <TextField
          label="Dataset"
          optional
          placeholder={`${source}-starter`}
          value={draft.dataset}
          onChange={(dataset) => update({ dataset })}
        />
        <TextField
          label="Cases"
          type="number"
          min={1}
          max={2000}
          value={draft.limit}
          onChange={(limit) => update({ limit })}
        />
      </div>
    </StartDialog>
  );
}
