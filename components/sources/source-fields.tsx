"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import { SettingFields } from "@/components/connections/setting-fields";
import { ChoiceField } from "@/components/ui/choice-field";
import { Field } from "@/components/ui/field";
import { ListInput } from "@/components/ui/list-input";
import { TextField } from "@/components/ui/text-field";
import { CredentialFields, HeaderFields } from "./credential-fields";
import { ELICITATION_CHOICES } from "./draft";
import { CaptureField } from "./source-captures";
import { type DraftProps, SpecFields } from "./spec-fields";
import { REVIEWS } from "./wording";

export function BackendFields(props: DraftProps): ReactNode {
  const { draft, update, error } = props;
  return (
    <>
      {draft.type === "openapi" ? (
        <SpecFields {...props} />
      ) : (
        <TextField
          label="Server URL"
          type="url"
          placeholder="https://example.com/mcp"
          hint="Streamable HTTP or SSE. A server that is started as a process goes in the config file."
          error={problemAt(error, "url")?.message}
          value={draft.url}
          onChange={(url) => update({ url })}
        />
      )}
      <CredentialFields {...props} />
      <SettingFields {...props} />
    </>
  );
}

export function OptionFields(props: DraftProps): ReactNode {
  const { draft, stored, update } = props;
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceField
          label="Hold for review"
          value={draft.review}
          choices={REVIEWS}
          onChange={(review) => update({ review })}
        />
        <TextField
          label="Timeout of a call, in seconds"
          type="number"
          min={0.001}
          max={600}
          step="any"
          value={draft.timeoutSeconds}
          onChange={(timeoutSeconds) => update({ timeoutSeconds })}
        />
        <TextField
          label="Calls at once"
          optional
          hint="From each node. One tenant can have half of them."
          type="number"
          min={1}
          max={100_000}
          placeholder="512"
          value={draft.maxConcurrentCalls}
          onChange={(maxConcurrentCalls) => update({ maxConcurrentCalls })}
        />
        {draft.type === "mcp" && (
          <ChoiceField
            label="Questions for users"
            value={draft.elicitation}
            choices={ELICITATION_CHOICES}
            onChange={(elicitation) => update({ elicitation })}
          />
        )}
      </div>
      <CaptureField {...props} />
      {(draft.type === "mcp" || stored.tools) && (
        <Field label="Only these tools" optional hint="Names or globs. Without any, all come in.">
          <ListInput
            placeholder="e.g. tickets_*"
            value={draft.tools}
            onChange={(tools) => update({ tools })}
          />
        </Field>
      )}
      {draft.type === "openapi" && <OperationFilters {...props} />}
      <HeaderFields {...props} />
    </>
  );
}

const FILTERS = [
  ["include", "Include", { tags: "issues", paths: "/repos/*", names: "list*" }],
  ["exclude", "Exclude", { tags: "internal", paths: "/admin/*", names: "delete*" }],
] as const;

function OperationFilters({ draft, update }: DraftProps): ReactNode {
  return (
    <div className="grid gap-x-4 gap-y-3 sm:grid-cols-3">
      {FILTERS.flatMap(([side, label, examples]) =>
        (["tags", "paths", "names"] as const).map((by) => (
          <Field key={side + by} label={`${label} ${by}`}>
            <ListInput
              placeholder={`e.g. ${examples[by]}`}
              value={draft[side][by] ?? []}
              onChange={(patterns) => update({ [side]: { ...draft[side], [by]: patterns } })}
            />
          </Field>
        )),
      )}
      <p className="col-span-full text-muted text-xs">
        An operation comes in if it matches any include, or there is none, and no exclude.
      </p>
    </div>
  );
}
