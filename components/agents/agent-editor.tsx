"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { Overtaken } from "@/components/drafts/overtaken";
import { useEdit, useSaved } from "@/components/drafts/use-edit";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { QueryState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { agentOf, draftOf, filledIn, LISTS, mergeDrafts, previewedOf } from "./agent-draft";
import { AgentLimits, LIMIT_LABELS } from "./agent-limits";
import { AgentCost, AgentProfile } from "./agent-profile";
import { EntryList } from "./entry-list";

const LABELS = { tools: "Upfront tools", ...LIMIT_LABELS };

type SavedAgent = Reply<"GET /api/v1/agents/{name}">;

interface AgentEditorProps {
  name: string;
  /** The limits that a new agent starts with. */
  suggested: ContextLimits;
}

/** A name that no agent has opens as a new one. */
export function AgentEditor({ name, suggested }: AgentEditorProps): ReactNode {
  const agent = useSaved("GET /api/v1/agents/{name}", { params: { name } });
  return (
    <Page>
      <QueryState query={agent}>
        {(saved) => <Editor name={name} suggested={suggested} saved={saved} />}
      </QueryState>
    </Page>
  );
}

function Editor({
  name,
  suggested,
  saved,
}: AgentEditorProps & { saved: SavedAgent | null }): ReactNode {
  const edit = useEdit({
    route: "PUT /api/v1/agents/{name}",
    input: { params: { name } },
    saved,
    draftOf: (agent) => draftOf(agent ?? { discoverable_tools: ["*"], limits: suggested }),
    contentOf: agentOf,
    bodyOf: agentOf,
    merge: mergeDrafts,
    success: `Saved ${name}`,
  });
  const { draft, update, error } = edit;
  const unsaved = !saved || edit.isDirty;

  const previewed = useDebounced(draft);
  const preview = useApiQuery(
    "POST /api/v1/agent-previews",
    { body: previewedOf(agentOf(previewed)) },
    { keepPrevious: true },
  );
  const answered = preview.isPlaceholderData ? undefined : preview.data?.matches;

  const actions = (
    <Allowed to="PUT /api/v1/agents/{name}">
      {edit.isDirty && <Button onClick={edit.discard}>Discard</Button>}
      <Button
        type="submit"
        variant="primary"
        disabled={!unsaved || edit.overtaking !== undefined}
        pending={edit.isPending}
      >
        Save agent
      </Button>
      {saved && <DeleteAgent name={name} onDeleted={edit.discard} />}
    </Allowed>
  );
  return (
    <form className="flex flex-col gap-5" onSubmit={edit.save}>
      <PageHeader
        back={{ href: "/agents", label: "Agents" }}
        title={<span className="font-mono">{name}</span>}
        badges={unsaved && <Badge tone="warn">{saved ? "Unsaved changes" : "Not saved yet"}</Badge>}
        description="Changes apply to runs that start after you save."
        actions={actions}
      />
      <Overtaken by={edit.overtaking} what="this agent" labels={LABELS} />
      <FormError error={error} />
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
        <div className="flex min-w-0 flex-col gap-5">
          {LISTS.map((list) => (
            <EntryList
              key={list}
              list={list}
              entries={draft[list]}
              onChange={(entries) => update({ [list]: entries })}
              matches={
                new Map(
                  filledIn(previewed[list]).map(({ pattern }, at) => [
                    pattern,
                    answered?.[list][at],
                  ]),
                )
              }
              error={preview.error}
            />
          ))}
          <AgentProfile draft={draft} update={update} error={error} />
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <AgentCost preview={preview.data} limits={previewed.limits} />
          <AgentLimits draft={draft} update={update} suggested={suggested} error={preview.error} />
        </div>
      </div>
    </form>
  );
}

function DeleteAgent({ name, onDeleted }: { name: string; onDeleted: () => void }): ReactNode {
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const keys = useApiQuery("GET /api/v1/keys", {}, { enabled: asking }).data?.items ?? [];
  const holders = keys.filter((key) => key.agent === name && !key.revokedAt).length;
  const remove = useApiMutation("DELETE /api/v1/agents/{name}", {
    success: `Deleted ${name}`,
    onSuccess() {
      onDeleted();
      router.replace("/agents");
    },
  });
  return (
    <>
      <RowMenu label={`Actions for ${name}`}>
        <MenuItem danger onSelect={() => setAsking(true)}>
          Delete
        </MenuItem>
      </RowMenu>
      {asking && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          description={`Applications that name it can start no more runs${holders > 0 ? `, nor can ${formatCount(holders, "personal key")}` : ""}. Live runs keep their tools.`}
          submitLabel="Delete agent"
          mutation={remove}
          onSubmit={() => remove.mutate({ params: { name } })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
