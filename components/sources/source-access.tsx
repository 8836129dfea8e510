"use client";

import { type ReactNode, useState } from "react";
import { mergeRules } from "@/components/access/merge-rules";
import { RuleEditor } from "@/components/access/rule-editor";
import { RuleSummary } from "@/components/access/rule-summary";
import { Overtaken } from "@/components/drafts/overtaken";
import { useEdit } from "@/components/drafts/use-edit";
import { ReplayDraftButton } from "@/components/replay/replay-draft";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import type { AccessRule } from "@/lib/access/rule";
import type { SavedSource } from "./draft";

export function SourceAccess(props: { source: SavedSource; editable: boolean }): ReactNode {
  const { source, editable } = props;
  const { name } = source;
  const [opened, setOpened] = useState(false);
  const edit = useEdit({
    route: "PATCH /api/v1/sources/{name}",
    input: { params: { name } },
    part: "rule",
    saved: source,
    draftOf: (saved): AccessRule | null => saved?.access ?? null,
    bodyOf: (access) => ({ access }),
    contentOf: (access) => access ?? { nobody: true },
    merge: mergeRules,
    success: `Saved the rule of ${name}`,
    onSaved: () => setOpened(false),
  });
  // A draft from an earlier visit opens the form, which then stays open until it is saved or cancelled.
  if (edit.isDirty && !opened) setOpened(true);
  const editing = editable && opened;
  const open = (
    <Button size="sm" onClick={() => setOpened(true)}>
      Edit rule
    </Button>
  );
  function cancel(): void {
    edit.discard();
    setOpened(false);
  }
  return (
    <Section title="Who may use it" actions={editable && !editing && open}>
      {editing ? (
        <form className="flex flex-col gap-1" onSubmit={edit.save}>
          <RuleEditor value={edit.draft} onChange={edit.set} error={edit.error} />
          <div className="sticky bottom-0 -mb-3 flex flex-col gap-3 bg-surface py-3">
            <Overtaken by={edit.overtaking} what="this rule" />
            <FormError error={edit.error} />
            <div className="flex flex-wrap items-center justify-end gap-2">
              <p className="flex-1 basis-48 text-muted text-xs">
                Live runs lose access at once; only new runs gain it.
              </p>
              <Button onClick={cancel}>Cancel</Button>
              <ReplayDraftButton draft={{ sources: { [name]: { access: edit.draft } } }} />
              <Button
                type="submit"
                variant="primary"
                pending={edit.isPending}
                disabled={edit.overtaking !== undefined}
              >
                Save rule
              </Button>
            </div>
          </div>
        </form>
      ) : (
        <RuleSummary rule={source.access} />
      )}
    </Section>
  );
}
