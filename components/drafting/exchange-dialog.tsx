"use client";

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { apiRequest } from "@/components/api/request";
import { useDraft } from "@/components/drafts/use-draft";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { downloadText } from "@/components/ui/download";
import { Field } from "@/components/ui/field";
import { FileField } from "@/components/ui/file-field";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Textarea } from "@/components/ui/input";
import { readSheetText } from "@/components/ui/read-file";
import { QueryState, Skeleton } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import { toast } from "@/components/ui/toast";
import { useDebounced } from "@/components/ui/use-debounced";
import type { Imported } from "@/lib/drafting/drafting";
import type { Task } from "./use-drafting";

const EXPORT = "POST /api/v1/sources/{name}/drafting/export";
const IMPORT = "POST /api/v1/sources/{name}/drafting/import";
/** As many tools as a chat answers in one go. */
const PART = 50;
const SHOWN_NOTES = 50;

interface ExchangeProps {
  source: string;
  task: Task;
  /** How many tools still need a draft. They go out a part at a time, until none is left. */
  left?: number;
  onClose: () => void;
}

export function ExchangeDialog({ source, task, left, onClose }: ExchangeProps): ReactNode {
  const params = { name: source };
  const noun = task.kind === "dataset" ? "case" : "draft";
  const answer = useDraft(`drafting:answer:${source}:${task.kind}`, { text: "", model: "" });
  const { text, model } = answer.draft;
  const settled = useDebounced(text);
  const preview = useApiQuery(
    IMPORT,
    { params, body: { task, text: settled, dryRun: true } },
    { enabled: settled.trim() !== "" && settled === text, gcTime: 0 },
  );
  const [imports, setImports] = useState(0);
  const save = useApiMutation(IMPORT, {
    success: ({ imported }) => `Imported ${formatCount(imported, noun)}`,
    onSuccess({ imported }) {
      if (imported < (left ?? 0)) {
        answer.update({ text: "" });
        return setImports(imports + 1);
      }
      answer.discard();
      onClose();
    },
  });
  const found = settled === text ? preview.data : undefined;
  return (
    <FormDialog
      size="lg"
      title="Draft with any assistant"
      description={task.kind === "cards" && "Search uses no draft until you accept it."}
      submitLabel={found?.imported ? `Import ${formatCount(found.imported, noun)}` : "Import"}
      submitDisabled={!found?.imported}
      mutation={save}
      draft={{ isDirty: text !== "", discard: answer.discard }}
      notice={
        found ? <Findings found={found} noun={noun} /> : text && <FormError error={preview.error} />
      }
      onSubmit={() => save.mutate({ params, body: { task, text, model: model || undefined } })}
      onClose={onClose}
    >
      <Request source={source} task={task} left={left} />
      <Field label="2. Paste its answer">
        <Textarea
          rows={4}
          wrap="off"
          spellCheck={false}
          className="font-mono text-xs"
          placeholder={task.kind === "cards" ? "name | phrase | phrase" : "name | request"}
          value={text}
          onChange={({ target }) => answer.update({ text: target.value })}
        />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <FileField
          key={imports}
          label="Or choose a file"
          read={readSheetText}
          onRead={(file) => file && answer.update({ text: file.text })}
        />
        <TextField
          label="Model that wrote it"
          optional
          maxLength={200}
          value={model}
          onChange={(model) => answer.update({ model })}
        />
      </div>
    </FormDialog>
  );
}

function Request({ source, task, left = 0 }: Omit<ExchangeProps, "onClose">): ReactNode {
  const params = { name: source };
  const part = useApiQuery(
    EXPORT,
    { params, body: { task: { limit: PART, ...task } } },
    { gcTime: 0 },
  );
  const download = useMutation({
    mutationFn: () => apiRequest(EXPORT, { params, body: { task } }),
    onSuccess: ({ files: [file] }) => file && downloadText(file.name, file.text),
    onError: (error) => toast.error(error.message),
  });
  return (
    <div className="flex flex-col gap-1.5">
      <p className="font-medium">1. Give this to an assistant</p>
      <QueryState query={part} loading={<Skeleton className="h-44" />}>
        {({ tools, files: [file] }) =>
          file ? (
            <>
              <CodeBlock label="the request" code={file.text} className="h-36" />
              <div className="flex flex-wrap items-center justify-between gap-2">
                <p className="text-muted text-xs">
                  {left > tools
                    ? `${tools} of ${formatCount(left, "tool")}, which suits a chat. The next follow when you import.`
                    : `${formatCount(tools, "tool")}.`}
                </p>
                <Button size="sm" pending={download.isPending} onClick={() => download.mutate()}>
                  <Download /> Download{left > tools && ` all ${formatNumber(left)}`}
                </Button>
              </div>
            </>
          ) : (
            <Callout tone="ok">Nothing is left to export. You can still import an answer.</Callout>
          )
        }
      </QueryState>
    </div>
  );
}

function Findings({ found, noun }: { found: Imported; noun: string }): ReactNode {
  const { imported, unchanged, skipped, trimmed } = found;
  const notes = [...skipped, ...trimmed];
  const summary = [
    formatCount(imported, `new ${noun}`),
    unchanged > 0 && `${formatNumber(unchanged)} already imported`,
    skipped.length > 0 && `${formatNumber(skipped.length)} skipped`,
    trimmed.length > 0 && `${formatNumber(trimmed.length)} with lines left out`,
  ];
  return (
    <Callout tone={notes.length > 0 ? "warn" : "ok"} title={summary.filter(Boolean).join(", ")}>
      {notes.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <ul tabIndex={0} aria-label="Left out" className="mt-1 max-h-20 overflow-y-auto text-xs">
          {notes.slice(0, SHOWN_NOTES).map(({ line, tool, reason }, at) => (
            <li key={at}>
              Line {line}, {tool}: {reason}
            </li>
          ))}
        </ul>
      )}
    </Callout>
  );
}
