"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { RuleEditor } from "@/components/access/rule-editor";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { problemAt } from "@/components/api/problems";
import { ConnectionsLost } from "@/components/connections/setting-impact";
import { useDraft } from "@/components/drafts/use-draft";
import { sourceHref } from "@/components/shell/navigation";
import { useOwnSources } from "@/components/shell/operator";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { formatCount } from "@/components/ui/format";
import { QueryState, Skeleton } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import { Segmented } from "@/components/ui/toggles";
import type { AccessRule } from "@/lib/access/rule";
import { type Draft, declarationOf, draftOf, lacksSpec, type SavedSource } from "./draft";
import { BackendFields, OptionFields } from "./source-fields";
import { useStartSync } from "./use-sync";

export interface SourceDialogProps {
  source: SavedSource;
  onClose: () => void;
}

interface NewSource extends Draft {
  name: string;
  access: AccessRule | null;
}

const BLANK: NewSource = { ...draftOf({}, "mcp"), name: "", access: null };

export function AddSourceDialog(props: { taken: string[]; onClose: () => void }): ReactNode {
  const router = useRouter();
  const startSync = useStartSync();
  const own = useOwnSources();
  const [blank] = useState({
    ...BLANK,
    name: own?.find((one) => !props.taken.includes(one)) ?? "",
  });
  const kept = useDraft("new source", blank, { secret: true });
  const { update } = kept;
  const [added, setAdded] = useState<NewSource>();
  const draft = added ?? kept.draft;
  const { name, access } = draft;
  const add = useApiMutation("PUT /api/v1/sources/{name}", {
    onSuccess(source) {
      // The dialog stays as it is until the source's page has loaded.
      setAdded(draft);
      kept.discard();
      startSync({ source });
      router.push(sourceHref(source.name));
    },
  });
  const form = { draft, stored: {}, update, error: add.error };
  // Only an MCP server can be discovered, so that choice ends with the kind of source.
  const { signIn } = draft.connections;
  const connections: Draft["connections"] = {
    ...draft.connections,
    signIn: signIn === "discover" ? "none" : signIn,
  };
  const busy = add.isPending || add.isSuccess;
  const taken = !busy && props.taken.includes(name);
  return (
    <FormDialog
      size="lg"
      title="Add a source"
      submitLabel="Add and sync"
      submitDisabled={taken || lacksSpec(draft)}
      mutation={{ isPending: busy, error: add.error }}
      onSubmit={() =>
        add.mutate({ params: { name }, body: declarationOf(draft, access), etag: null })
      }
      draft={kept}
      onClose={props.onClose}
    >
      <Segmented
        label="Kind of source"
        value={draft.type}
        options={[
          { value: "mcp", label: "MCP server" },
          { value: "openapi", label: "OpenAPI spec" },
        ]}
        onChange={(type) => update({ type, tools: [], connections })}
      />
      <TextField
        label="Name"
        autoFocus
        placeholder="e.g. crm"
        hint={`It begins every tool’s id, as in ${name || "crm"}.search, and cannot change later.${own ? ` Yours are ${own.join(", ")}.` : ""}`}
        error={taken ? "A source has this name already." : problemAt(add.error, "name")?.message}
        value={name}
        onChange={(typed) => update({ name: typed.toLowerCase().replace(/[\s./\\]/g, "-") })}
      />
      <BackendFields {...form} />
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-medium">Who may use it</legend>
        <RuleEditor
          value={access}
          onChange={(rule) => update({ access: rule })}
          error={add.error}
        />
      </fieldset>
      <Disclosure summary="Review, capture, filters, timeout and headers">
        <OptionFields {...form} />
      </Disclosure>
    </FormDialog>
  );
}

export function DeleteSourceDialog({ source, onClose }: SourceDialogProps): ReactNode {
  const router = useRouter();
  const params = { name: source.name };
  const dependents = useApiQuery("GET /api/v1/sources/{name}/dependents", { params });
  const remove = useApiMutation("DELETE /api/v1/sources/{name}", {
    success: `Deleted ${source.name}`,
    onSuccess: () => router.replace("/sources"),
  });
  return (
    <ConfirmDialog
      title={`Delete ${source.name}?`}
      description={`This revokes its ${formatCount(source.toolCount, "tool")} at once and erases its credentials and captures. Cards and history are kept, in case you add it again.`}
      submitLabel="Delete source"
      mutation={remove}
      onSubmit={() => remove.mutate({ params })}
      onClose={onClose}
    >
      <QueryState query={dependents} loading={<Skeleton className="h-10" />}>
        {({ liveRuns, agents }) => (
          <ul className="wrap-anywhere list-disc space-y-1 pl-5">
            <li>
              {liveRuns > 0
                ? `${formatCount(liveRuns, "live run")} will be refused its tools.`
                : "No live run holds its tools."}
            </li>
            <li>
              {agents.length > 0
                ? `These agents lose tools: ${agents.join(", ")}.`
                : "No agent lists its tools."}
            </li>
            <ConnectionsLost name={source.name} />
          </ul>
        )}
      </QueryState>
    </ConfirmDialog>
  );
}

export function ForceSyncDialog({ source, onClose }: SourceDialogProps): ReactNode {
  const startSync = useStartSync();
  return (
    <ConfirmDialog
      title={`Force the sync of ${source.name}?`}
      description={`${source.lastSync?.report?.heldReason ?? ""} Every tool that the source no longer lists is revoked at once, for live runs too.`}
      submitLabel="Force sync"
      mutation={{ isPending: false, error: null }}
      onSubmit={() => {
        startSync({ source, force: true });
        onClose();
      }}
      onClose={onClose}
    />
  );
}
