"use client";

import { Plug, RefreshCw } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import { Connections } from "@/components/connections/connections";
import { PER } from "@/components/connections/wording";
import { CardsSummary, DraftsTab } from "@/components/drafting/drafts-tab";
import { useMay } from "@/components/shell/operator";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/format";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { type SavedSource, settingsOf } from "./draft";
import { EditSourceDialog } from "./edit-source-dialog";
import { SourceAccess } from "./source-access";
import { SourceCaptures } from "./source-captures";
import { DeleteSourceDialog, ForceSyncDialog } from "./source-dialogs";
import { SourceNotices } from "./source-notices";
import { SourceSettings } from "./source-settings";
import { SyncHistory } from "./sync-history";
import { type SyncStep, stepOf, useRequestedSyncs, useStartSync } from "./use-sync";
import { TYPES } from "./wording";

const BACK = { href: "/sources", label: "Sources" };
const DIALOGS = { edit: EditSourceDialog, delete: DeleteSourceDialog, force: ForceSyncDialog };

function pollMsAt(step: SyncStep | undefined): number {
  return step ? 700 : 5000;
}

export function SourceDetail({ name }: { name: string }): ReactNode {
  const requested = useRequestedSyncs();
  const source = useApiQuery(
    "GET /api/v1/sources/{name}",
    { params: { name } },
    { refetchInterval: ({ state }) => pollMsAt(state.data && stepOf(state.data, requested)) },
  );
  if (isApiError(source.error, "not_found") || isApiError(source.error, "invalid_request")) {
    return (
      <Page>
        <PageHeader title={name} back={BACK} />
        <EmptyState icon={Plug} title="There is no such source">
          It may have been deleted. The audit log says when, and by whom.
        </EmptyState>
      </Page>
    );
  }
  return (
    <Page>
      <QueryState query={source}>
        {(data) => <Loaded source={data} step={stepOf(data, requested)} />}
      </QueryState>
    </Page>
  );
}

function Loaded({ source, step }: { source: SavedSource; step: SyncStep | undefined }): ReactNode {
  const { name } = source;
  const editable = useMay("PATCH /api/v1/sources/{name}") && !source.fromFile;
  const startSync = useStartSync();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const OpenDialog = open && DIALOGS[open];
  const { url, connections } = settingsOf(source);
  const isOverHttp = source.type === "openapi" || url !== undefined;
  const overview = (
    <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="flex min-w-0 flex-col gap-5">
        <SourceAccess source={source} editable={editable} />
        <SyncHistory name={name} pollMs={pollMsAt(step)} />
      </div>
      <div className="flex min-w-0 flex-col gap-5">
        <SourceSettings source={source} />
        <SourceCaptures source={source} />
        <CardsSummary source={name} />
      </div>
    </div>
  );
  return (
    <>
      <PageHeader
        back={BACK}
        title={<span className="font-mono">{name}</span>}
        badges={
          <>
            <Badge>{TYPES[source.type]}</Badge>
            {connections && <Badge>{PER[connections.per]}</Badge>}
            {source.fromFile && <Badge>Config file</Badge>}
          </>
        }
        actions={
          <>
            <Button asChild>
              <Link href={`/tools?source=${name}`}>
                See {formatCount(source.toolCount, "tool")}
              </Link>
            </Button>
            {editable && <Button onClick={() => setOpen("edit")}>Edit</Button>}
            <Allowed to="POST /api/v1/sources/{name}/sync">
              <Button
                variant="primary"
                pending={Boolean(step)}
                onClick={() => startSync({ source })}
              >
                {!step && <RefreshCw />} Sync now
              </Button>
            </Allowed>
            {editable && (
              <RowMenu label={`Actions for ${name}`}>
                <MenuItem danger onSelect={() => setOpen("delete")}>
                  Delete
                </MenuItem>
              </RowMenu>
            )}
          </>
        }
      />
      <SourceNotices source={source} step={step} onForce={() => setOpen("force")} />
      <Tabs
        label="Views"
        tabs={[
          { value: "overview", label: "Overview", content: overview },
          ...(isOverHttp
            ? [
                {
                  value: "connections",
                  label: "Connections",
                  content: <Connections source={source} />,
                },
              ]
            : []),
          { value: "drafts", label: "Drafts", content: <DraftsTab source={name} /> },
        ]}
      />
      {OpenDialog && <OpenDialog source={source} onClose={() => setOpen(undefined)} />}
    </>
  );
}
