"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { FileField } from "@/components/ui/file-field";
import { formatCount, formatNumber } from "@/components/ui/format";
import { readSheetText } from "@/components/ui/read-file";
import { TextField } from "@/components/ui/text-field";
import type { Mistake } from "@/lib/platform/reading/document";
import { datasetHref } from "./links";

const SAMPLE = `query,tenant,user,roles,acceptable,forbidden
show the last refund,acme,ana,support,billing.refunds_list,billing.invoices_void`;

interface UploadDialogProps {
  taken: { name: string; caseCount: number; etag?: string }[];
  /** The dataset whose cases are replaced; without it, the file suggests a name. */
  into?: string;
  onClose: () => void;
}

function nameFor(file: { name: string }): string {
  const stem = file.name.replace(/\.\w+$/, "").toLowerCase();
  return (stem.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 64);
}

/** The server names the first few, and counts them all. */
type Refusal = { mistakes: Mistake[]; total: number };

function Mistakes({ mistakes, total }: Refusal): ReactNode {
  return (
    <ul aria-label="Mistakes" className="divide-y rounded-md border">
      {mistakes.map(({ line, message }) => (
        <li key={`${line} ${message}`} className="flex gap-3 px-3 py-2">
          <span className="w-16 shrink-0 font-medium text-danger tabular-nums">Line {line}</span>
          <span className="wrap-anywhere">{message}</span>
        </li>
      ))}
      {total > mistakes.length && (
        <li className="px-3 py-2 text-muted">
          And {formatNumber(total - mistakes.length)} more, which show once these are mended.
        </li>
      )}
    </ul>
  );
}

function summaryOf({ mistakes, total }: Refusal): string {
  const listed = total > mistakes.length ? `, and the first ${mistakes.length} are listed` : "";
  return `Nothing was stored. The file has ${formatCount(total, "mistake")}${listed}. Mend it and choose it again.`;
}

export function UploadDialog({ taken, into, onClose }: UploadDialogProps): ReactNode {
  const router = useRouter();
  const [name, setName] = useState(into ?? "");
  const [file, setFile] = useState<{ name: string; text: string }>();
  const put = useApiMutation("PUT /api/v1/datasets/{name}", {
    success: ({ caseCount }) => `Stored ${formatCount(caseCount, "case")}`,
    onSuccess: into ? onClose : (stored) => router.push(datasetHref(stored.name)),
  });
  function onRead(read: typeof file): void {
    put.reset();
    setFile(read);
    if (read) setName((typed) => typed || nameFor(read));
  }
  const refusal = put.error?.details?.mistakes
    ? (put.error.details as unknown as Refusal)
    : undefined;
  const error = refusal ? new Error(summaryOf(refusal)) : put.error;
  const known = taken.find((one) => one.name === name);
  const replaced = known?.caseCount ? known : undefined;
  // Only a dataset that this dialog has warned of may be replaced.
  const etag = known ? known.etag : null;
  return (
    <FormDialog
      size="lg"
      title={into ? "Replace the cases" : "Upload a dataset"}
      submitLabel={replaced ? "Replace cases" : "Upload"}
      danger={Boolean(replaced)}
      submitDisabled={!file}
      mutation={{ isPending: put.isPending || put.isSuccess, error }}
      onSubmit={() => put.mutate({ params: { name }, body: { file }, etag })}
      onClose={onClose}
    >
      <FileField
        label="File"
        hint="YAML, JSON, JSON Lines, or CSV from a spreadsheet."
        accept=".yaml,.yml,.json,.jsonl,.ndjson,.csv,.tsv,.txt"
        read={readSheetText}
        onRead={onRead}
      />
      {!into && <TextField label="Name" value={name} onChange={setName} />}
      {replaced && !put.isSuccess && (
        <Callout tone="warn">
          This replaces the {formatCount(replaced.caseCount, "case")} in {name}.
        </Callout>
      )}
      {refusal ? <Mistakes {...refusal} /> : <CodeBlock label="A CSV file" code={SAMPLE} />}
    </FormDialog>
  );
}
