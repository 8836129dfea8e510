"use client";

import { Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useDraft } from "@/components/drafts/use-draft";
import { nameOf } from "@/components/preview/use-side";
import { ClassName } from "@/components/tools/marks";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Id, JsonView } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { Segmented } from "@/components/ui/toggles";
import type { JsonObject } from "@/lib/platform/json";
import { ArgumentForm } from "./argument-form";
import { type Doubt, doubtAbout } from "./attempt";
import { CallStatus } from "./call-status";
import { type Fitting, FittingFields } from "./fitting-fields";
import { ResultReader } from "./result-reader";
import { useArguments } from "./use-arguments";
import { type Attempt, type CallTarget, scopeOf, useCall } from "./use-call";

const MODES = [
  { value: "form", label: "Form" },
  { value: "json", label: "JSON" },
] as const;

const UNFITTED: Fitting = {};

export function CallPanel(target: CallTarget): ReactNode {
  const { request, tool } = target;
  const editor = useArguments(
    `playground arguments ${scopeOf(target)}`,
    tool.inputSchema,
    target.reopened?.arguments,
  );
  const [unconfirmed, setUnconfirmed] = useState<JsonObject>();
  const call = useCall(target);
  const fitting = useDraft(`playground fitting ${scopeOf(target)}`, UNFITTED);
  const send = (args: JsonObject): void => call.send(args, fitting.draft);
  const { last } = call;
  const doubt = last && doubtAbout(call.doubts, last.arguments);

  function submit(): void {
    const args = editor.read();
    if (args) (tool.sideEffect === "read" ? send : setUnconfirmed)(args);
  }

  function repeat(args: JsonObject): void {
    // The page may have been left open for longer than a key lasts.
    (doubt && doubt.safeUntil <= Date.now() ? setUnconfirmed : send)(args);
  }

  return (
    <section aria-label="Call" className="min-w-0 rounded-lg border">
      <div className="border-b px-4 py-3">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="font-semibold">
            <Id>{tool.id}</Id>
          </h2>
          <ClassName sideEffect={tool.sideEffect} />
        </div>
        <p className="wrap-anywhere mt-1 line-clamp-4 text-muted">{tool.description}</p>
      </div>
      <form
        className="flex flex-col gap-4 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        {editor.json === undefined ? (
          <ArgumentForm
            fields={editor.fields}
            draft={editor.draft}
            problems={editor.problems}
            onChange={editor.setDraft}
          />
        ) : (
          <>
            <Field label="Arguments" error={editor.problems.json}>
              <Textarea
                rows={8}
                spellCheck={false}
                className="font-mono text-xs"
                value={editor.json}
                onChange={({ target }) => editor.setJson(target.value)}
              />
            </Field>
            <JsonView label="Input schema" value={tool.inputSchema} className="max-h-48" />
          </>
        )}
        <fieldset aria-label="What to get of the result" className="min-w-0 border-t pt-4">
          <FittingFields
            value={fitting.draft}
            onChange={fitting.update}
            runTokens={target.run.limits?.result_tokens}
          />
        </fieldset>
        <div className="flex justify-between gap-2">
          <Segmented
            label="Edit arguments as"
            options={MODES}
            value={editor.json === undefined ? "form" : "json"}
            onChange={editor.switchTo}
          />
          <Button type="submit" variant="primary" pending={call.isSending}>
            <Zap /> Call tool
          </Button>
        </div>
      </form>
      <div aria-live="polite" className="flex flex-col gap-3 border-t p-4 empty:hidden">
        <FormError error={call.error} />
        {call.isSending ? (
          // As tall as what it replaces, or the page would scroll under a double click.
          <div className="min-h-36">
            <Callout title="Waiting for the answer…" />
          </div>
        ) : (
          last && (
            <CallStatus
              toolId={tool.id}
              attempt={last}
              doubt={doubt}
              onRepeat={() => repeat(last.arguments)}
            />
          )
        )}
      </div>
      {last && <KeptResult attempt={last} />}
      {unconfirmed && (
        <FormDialog
          danger={tool.sideEffect === "destructive"}
          title={
            <>
              Call <Id>{tool.id}</Id>?
            </>
          }
          description={`This is a real call. The backend will act on it as ${nameOf(request)}, and it may ${tool.sideEffect === "destructive" ? "destroy" : "change"} that tenant's data.`}
          submitLabel="Send the call"
          mutation={{ isPending: false, error: null }}
          onClose={() => setUnconfirmed(undefined)}
          onSubmit={() => {
            send(unconfirmed);
            setUnconfirmed(undefined);
          }}
        >
          <EarlierTry doubts={call.doubts} args={unconfirmed} />
          <JsonView wrap label="Arguments to send" value={unconfirmed} />
        </FormDialog>
      )}
    </section>
  );
}

function KeptResult({ attempt: { run, outcome, fitting = {} } }: { attempt: Attempt }): ReactNode {
  if (!outcome || outcome.status === "approval_required") return null;
  const { shortened, projected } = outcome;
  const resultId = (shortened ?? projected)?.resultId;
  // If all that was selected has come, what is left to read lies outside the selection.
  const initial = shortened ? fitting : { maxTokens: fitting.maxTokens };
  return (
    resultId && <ResultReader key={resultId} run={run} resultId={resultId} initial={initial} />
  );
}

function EarlierTry({ doubts, args }: { doubts: Doubt[]; args: JsonObject }): ReactNode {
  if (doubts.length === 0) return null;
  const same = doubtAbout(doubts, args);
  if (same && same.safeUntil > Date.now()) {
    return (
      <Callout>
        This repeats a call whose answer never came back. If the backend has had it, you get that
        answer and nothing is sent twice.
      </Callout>
    );
  }
  return (
    <Callout tone="warn">
      An earlier call with {same ? "these" : "other"} arguments may have gone through. This is a new
      call, so the backend may act on both.
    </Callout>
  );
}
