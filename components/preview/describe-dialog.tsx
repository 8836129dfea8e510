"use client";

import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { useDraft } from "@/components/drafts/use-draft";
import { useMay } from "@/components/shell/operator";
import { FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import { ListInput } from "@/components/ui/list-input";
import { stringifyJson } from "@/lib/client/json";
import type { RunRequest } from "@/lib/runs/run-request";
import { readJsonObject } from "./json-object";
import type { Side } from "./use-side";

const FROM_DIRECTORY = "As in the directory";
const PRINCIPAL_TEXTS = [
  ["tenantId", "Tenant"],
  ["userId", "User"],
  ["plan", "Plan"],
  ["region", "Region"],
] as const;
const LISTS = [
  ["roles", "Roles"],
  ["scopes", "Scopes"],
  ["flags", "Flags"],
] as const;
const LABELS = [
  ["environment", "Environment"],
  ["workflow", "Workflow"],
  ["stage", "Stage"],
] as const;
const OBJECTS = [
  ["context", "Context"],
  ["input", "Input"],
] as const;

function textOf(value: object = {}): string {
  return Object.keys(value).length > 0 ? stringifyJson(value, 2) : "";
}

function trimmed<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).map(([name, value]) => [
    name,
    typeof value === "string" ? value.trim() : value,
  ]);
  return Object.fromEntries(entries);
}

interface DescribeDialogProps {
  which: Side["which"];
  initial: RunRequest;
  onChoose: Side["choose"];
  onClose: () => void;
}

export function DescribeDialog({
  which,
  initial,
  onChoose,
  onClose,
}: DescribeDialogProps): ReactNode {
  const form = useDraft(`preview ${which} user ${stringifyJson(initial)}`, {
    request: initial,
    principal: initial.principal,
    texts: { context: textOf(initial.context), input: textOf(initial.input) },
  });
  const { draft, update } = form;
  const { request, principal, texts } = draft;
  const [tried, setTried] = useState(false);
  const objects = { context: readJsonObject(texts.context), input: readJsonObject(texts.input) };
  const hasAgents = useMay("GET /api/v1/agents");
  const mayPreview = useMay("POST /api/v1/snapshots/preview");
  const agents =
    useApiQuery("GET /api/v1/agents", {}, { enabled: hasAgents }).data?.items.map(
      ({ name }) => name,
    ) ?? [];

  function submit(): void {
    setTried(true);
    const { context, input } = objects;
    if (context.problem || input.problem) return;
    form.discard();
    onChoose({
      ...trimmed(request),
      principal: trimmed(principal),
      context: context.value,
      input: input.value,
    });
  }

  return (
    <FormDialog
      size="lg"
      title="Describe a user"
      description="As your product would when it starts a run. A directory record fills in what you leave out and caps what you give."
      submitLabel={mayPreview ? "Preview" : "Continue"}
      onSubmit={submit}
      onClose={onClose}
      draft={form}
      mutation={{ isPending: false, error: null }}
    >
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        {PRINCIPAL_TEXTS.map(([name, label]) => (
          <Field key={name} label={label}>
            <Input
              {...(name.endsWith("Id")
                ? { required: true, pattern: ".*\\S.*" }
                : { placeholder: FROM_DIRECTORY })}
              maxLength={256}
              value={principal[name] ?? ""}
              onChange={({ target }) =>
                update({ principal: { ...principal, [name]: target.value } })
              }
            />
          </Field>
        ))}
      </div>
      <div className="grid gap-4 sm:grid-cols-3">
        {LISTS.map(([name, label]) => (
          <Field key={name} label={label}>
            <ListInput
              placeholder={principal[name] ? "None" : FROM_DIRECTORY}
              value={principal[name] ?? []}
              onChange={(values) =>
                update({
                  principal: { ...principal, [name]: values.length > 0 ? values : undefined },
                })
              }
            />
          </Field>
        ))}
      </div>
      <div className="grid grid-cols-2 gap-4 border-t pt-4 sm:grid-cols-4">
        {hasAgents && (
          <Field label="Agent">
            <Select
              value={request.agent ?? ""}
              onChange={({ target }) => update({ request: { ...request, agent: target.value } })}
            >
              <option value="">None</option>
              {[...new Set([...agents, initial.agent])].filter(Boolean).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        {LABELS.map(([name, label]) => (
          <Field key={name} label={label}>
            <Input
              maxLength={256}
              value={request[name] ?? ""}
              onChange={({ target }) => update({ request: { ...request, [name]: target.value } })}
            />
          </Field>
        ))}
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        {OBJECTS.map(([name, label]) => (
          <Field
            key={name}
            label={label}
            error={tried && objects[name].problem}
            hint="A JSON object. It stays in this tab, out of the link."
          >
            <Textarea
              spellCheck={false}
              placeholder="{}"
              className="font-mono text-xs"
              value={texts[name]}
              onChange={({ target }) => update({ texts: { ...texts, [name]: target.value } })}
            />
          </Field>
        ))}
      </div>
    </FormDialog>
  );
}
