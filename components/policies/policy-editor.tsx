"use client";

import { useQueryState } from "nuqs";
import { type ReactNode, useMemo } from "react";
import { useApiPages } from "@/components/api/hooks";
import { problemAt } from "@/components/api/problems";
import type { Reply } from "@/components/api/routes";
import { Overtaken } from "@/components/drafts/overtaken";
import { type Edit, useEdit, useSaved } from "@/components/drafts/use-edit";
import { CLASSES as CLASS_NAMES } from "@/components/tools/marks";
import { Allowed, AllowedFields } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { ChoiceField } from "@/components/ui/choice-field";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { COMMA_HINT, ListInput } from "@/components/ui/list-input";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { QueryState } from "@/components/ui/states";
import { Checkbox } from "@/components/ui/toggles";
import { useDebounced } from "@/components/ui/use-debounced";
import { CLASSES, isGuard } from "@/lib/access/policy-terms";
import { CoveredTools } from "./covered-tools";
import { DeletePolicy } from "./delete-policy";
import { ApprovalChoice, ConditionFields, GUARD_LABELS } from "./guard-fields";
import { destructivePolicy, draftOf, type PolicyDraft, policyOf } from "./policy-draft";

const LABELS = {
  ...GUARD_LABELS,
  tools: "Ids or globs",
  sideEffects: "Classes",
  approver: "Who approves",
  description: "Description",
};
const APPROVERS = { operator: "An operator", user: "The user" };
const PAGE = 12;

type SavedPolicy = Reply<"GET /api/v1/policies/{name}">;

/** A name that no policy has opens as a new one. */
export function PolicyEditor({ name }: { name: string }): ReactNode {
  const policy = useSaved("GET /api/v1/policies/{name}", { params: { name } });
  return (
    <Page>
      <QueryState query={policy}>{(saved) => <Editor name={name} saved={saved} />}</QueryState>
    </Page>
  );
}

function Editor({ name, saved }: { name: string; saved: SavedPolicy | null }): ReactNode {
  const [source] = useQueryState("source");
  const edit = useEdit({
    route: "PUT /api/v1/policies/{name}",
    input: { params: { name } },
    saved,
    draftOf: (policy) => draftOf(policy ?? destructivePolicy(source)),
    contentOf: policyOf,
    bodyOf: policyOf,
    success: `Saved ${name}`,
  });
  const { tools, sideEffects } = edit.draft;
  const unsaved = !saved || edit.isDirty;

  // Without the conditions, so that one which is half typed leaves the list in place.
  const scope = useDebounced(useMemo(() => ({ tools, sideEffects }), [tools, sideEffects]));
  const hasScope = scope.tools.length > 0 && scope.sideEffects.length > 0;
  const coverage = useApiPages(
    "POST /api/v1/policy-previews",
    { query: { name, limit: PAGE }, body: scope },
    { enabled: hasScope },
  );
  const isShownInPlace = ["approval", "allowIf"].some((field) => problemAt(edit.error, field));

  const actions = (
    <Allowed to="PUT /api/v1/policies/{name}">
      {edit.isDirty && <Button onClick={edit.discard}>Discard</Button>}
      {/* Never disabled for want of a change: a typed entry counts only once the click leaves its box. */}
      <Button
        type="submit"
        variant={unsaved ? "primary" : "secondary"}
        disabled={edit.overtaking !== undefined}
        pending={edit.isPending}
      >
        Save policy
      </Button>
      {saved && <DeletePolicy saved={saved} onDeleted={edit.discard} />}
    </Allowed>
  );
  return (
    <form className="flex flex-col gap-5" onSubmit={edit.save}>
      <PageHeader
        back={{ href: "/policies", label: "Policies" }}
        title={<span className="font-mono">{name}</span>}
        badges={unsaved && <Badge tone="warn">{saved ? "Unsaved changes" : "Not saved yet"}</Badge>}
        description="Once saved it holds for the next call, in live runs too."
        actions={actions}
      />
      <Overtaken by={edit.overtaking} what="this policy" labels={LABELS} />
      {!isShownInPlace && <FormError error={edit.error} />}
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <AllowedFields to="PUT /api/v1/policies/{name}" className="flex flex-col gap-5">
          <ScopeFields edit={edit} error={hasScope ? coverage.error : null} />
          <CallFields edit={edit} saved={saved} />
        </AllowedFields>
        <CoveredTools
          coverage={hasScope && !problemAt(coverage.error, "tools") ? coverage : undefined}
        />
      </div>
    </form>
  );
}

function ScopeFields({ edit, error }: { edit: Edit<PolicyDraft>; error: Error | null }): ReactNode {
  const { draft, update } = edit;
  const { sideEffects } = draft;
  return (
    <Section title="Which tools" description="Those that match today, and those that come later.">
      <div className="flex flex-col gap-4">
        <Field
          label={LABELS.tools}
          hint={`An id is source.name, and * stands for any text. ${COMMA_HINT}`}
          error={problemAt(error, "tools")?.message}
        >
          <ListInput
            placeholder="e.g. billing.*"
            value={draft.tools}
            onChange={(tools) => update({ tools })}
          />
        </Field>
        <fieldset className="flex flex-col gap-1.5">
          <legend className="mb-1.5 font-medium">{LABELS.sideEffects}</legend>
          <div className="flex flex-wrap gap-x-6 gap-y-2">
            {CLASSES.map((one) => (
              <Checkbox
                key={one}
                label={CLASS_NAMES[one]}
                checked={sideEffects.includes(one)}
                onCheckedChange={(isOn) =>
                  update({
                    sideEffects: CLASSES.filter((other) =>
                      other === one ? isOn : sideEffects.includes(other),
                    ),
                  })
                }
              />
            ))}
          </div>
          <p className="text-muted text-xs">
            A tool of unknown class counts as a write. Write does not include destructive.
          </p>
        </fieldset>
        <Field label={LABELS.description} optional>
          <Input
            maxLength={1000}
            placeholder="Why it is there. Owners see this on their tools."
            value={draft.description}
            onChange={({ target }) => update({ description: target.value })}
          />
        </Field>
      </div>
    </Section>
  );
}

function CallFields({
  edit,
  saved,
}: {
  edit: Edit<PolicyDraft>;
  saved: SavedPolicy | null;
}): ReactNode {
  const { draft, update, error } = edit;
  return (
    <Section
      title="Their calls"
      description="The model never learns this policy's name or conditions."
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <ApprovalChoice
          hint="Nothing is sent until it is approved."
          value={draft.approval}
          saved={saved?.approval}
          onChange={(approval) => update({ approval })}
        />
        {draft.approval !== false && (
          <ChoiceField
            label={LABELS.approver}
            hint="If another guard asks for an operator, an operator decides."
            value={draft.approver}
            choices={APPROVERS}
            onChange={(approver) => update({ approver })}
          />
        )}
        <ConditionFields
          approval={draft.approval}
          allowIf={draft.allowIf}
          onApproval={(approval) => update({ approval })}
          onAllowIf={(allowIf) => update({ allowIf })}
          error={error}
        />
        {!isGuard(policyOf(draft)) && (
          <Callout tone="warn" className="col-span-full">
            This policy asks and refuses nothing.
          </Callout>
        )}
      </div>
    </Section>
  );
}
