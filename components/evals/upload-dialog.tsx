"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { readFileText } from "@/components/ui/read-file";
import { TextField } from "@/components/ui/text-field";
import type { Mistake } from "@/lib/platform/reading/document";
import { datasetHref } from "./links";

const SAMPLE = `query,tenant,user,roles,acceptable,forbidden
show the last refund,acme,ana,support,billing.refunds_list,billing.invoices_void`;

interface UploadDialogProps {
  taken: { name: string; caseCount: number }[];
  /** The dataset whose cases are replaced; without it, the file suggests a name. */
  into?: string;
  onClose: () => void;
}

function nameFor(file: File): string {
  const stem = file.name.replace(/\.\w+$/, "").toLowerCase();
  return (stem.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 64);
}

function Mistakes({ mistakes }: { mistakes: Mistake[] }): ReactNode {
  return (
    <ul aria-label="Mistakes" className="divide-y rounded-md border">
      {mistakes.map(({ line, message }) => (
        <li key={`${line} ${message}`} className="flex gap-3 px-3 py-2">
          <span className="w-16 shrink-0 font-medium text-danger tabular-nums">Line {line}</span>
          <span className="wrap-anywhere">{message}</span>
        </li>
      ))}
    </ul>
  );
}

export function UploadDialog({ taken, into, onClose }: UploadDialogProps): ReactNode {
  const router = useRouter();
  const [name, setName] = useState(into ?? "");
  const [file, setFile] = useState<{ name: string; text: string }>();
  const [unreadable, setUnreadable] = useState<string>();
  const put = useApiMutation("PUT /api/v1/datasets/{name}", {
    success: ({ caseCount }) => `Stored ${formatCount(caseCount, "case")}`,
    onSuccess: into ? onClose : (stored) => router.push(datasetHref(stored.name)),
  });
  function read(chosen: File | undefined): void {
    put.reset();
    setFile(undefined);
    setUnreadable(undefined);
    if (!chosen) return;
    if (!name) setName(nameFor(chosen));
    readFileText(chosen).then(
      (text) => setFile({ name: chosen.name, text }),
      (error: Error) => setUnreadable(error.message),
    );
  }
  const mistakes = put.error?.details?.mistakes as unknown as Mistake[] | undefined;
  const error = mistakes
    ? new Error("Nothing was stored. Mend the file and choose it again.")
    : put.error;
  const replaced = taken.find((one) => one.name === name && one.caseCount > 0);
  return (
    <FormDialog
      size="lg"
      title={into ? "Replace the cases" : "Upload a dataset"}
      submitLabel={replaced ? "Replace cases" : "Upload"}
      danger={Boolean(replaced)}
      submitDisabled={!file}
      mutation={{ isPending: put.isPending || put.isSuccess, error }}
      onSubmit={() => put.mutate({ params: { name }, body: { file } })}
      onClose={onClose}
    >
      <Field
        label="File"
        hint="YAML, JSON, JSON Lines, or CSV from a spreadsheet."
        error={unreadable}
      >
        <Input
          type="file"
          accept=".yaml,.yml,.json,.jsonl,.ndjson,.csv,.tsv,.txt"
          className="pl-0 file:mr-3 file:h-full file:border-line-strong file:border-r file:bg-subtle file:px-3 file:font-medium"
          // Emptied first, or choosing the same file again once it is mended would go unnoticed.
          onClick={({ currentTarget }) => {
            currentTarget.value = "";
            read(undefined);
          }}
          onChange={(event) => read(event.target.files?.[0])}
        />
      </Field>
      {!into && <TextField label="Name" value={name} onChange={setName} />}
      {replaced && !put.isSuccess && (
        <Callout tone="warn">
          This replaces the {formatCount(replaced.caseCount, "case")} in {name}.
        </Callout>
      )}
      {mistakes ? <Mistakes mistakes={mistakes} /> : <CodeBlock label="A CSV file" code={SAMPLE} />}
    </FormDialog>
  );
}
