"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiPages, useApiQuery } from "@/components/api/hooks";
import { useKept } from "@/components/drafts/use-kept";
import { toolHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { VersionDiff } from "@/components/tool/versions/version-diff";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { QueryTable } from "@/components/ui/data-table";
import { Dialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Page, PageHeader, Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { SelectionBar } from "../selection-bar";
import { COLUMNS, type Waiting } from "./review-columns";
import { ActivateDialog, RejectDialog, type Ticked, type VersionKey } from "./review-dialogs";
import { serviceOf } from "./review-link";

const DIALOGS = { activate: ActivateDialog, reject: RejectDialog };

/** A tick is for one version, so a later one that takes its place arrives without it. */
function keyOf({ id, version }: VersionKey): string {
  return `${id} version ${version}`;
}

/** The list does not refresh by itself: rows would move while they are being ticked. */
export function Review(): ReactNode {
  const [source, setSource] = useQueryState("source");
  const reviews = useApiPages("GET /api/v1/reviews", { query: { source, limit: 200 } });
  const [kept = [], keep] = useKept<Ticked[]>(`review:${source ?? ""}`);
  const [opened, open] = useState<Waiting>();
  const [deciding, decide] = useState<keyof typeof DIALOGS>();
  const Decision = deciding && DIALOGS[deciding];
  const mayDecide = useMay("POST /api/v1/reviews");
  const { items = [], total, outOfService = 0 } = reviews.data ?? {};
  // A row that is in view is newer than what was kept of it.
  const known = new Map<string, Ticked>([...kept, ...items].map((one) => [keyOf(one), one]));
  const ticked = kept.map((one) => known.get(keyOf(one)) ?? one);

  function tick(keys: string[]): void {
    const chosen = keys.flatMap((key) => known.get(key) ?? []);
    keep(
      chosen.map(({ id, version, needsCare, explanation }) => ({
        id,
        version,
        needsCare,
        explanation,
      })),
    );
  }
  function untick(versions: VersionKey[]): void {
    const gone = new Set(versions.map(keyOf));
    keep((now) => now?.filter((one) => !gone.has(keyOf(one))));
  }

  return (
    <Page>
      <PageHeader
        back={{ href: "/tools", label: "Tools" }}
        title="Review"
        description="New versions that no run gets until they are activated."
      />
      <Toolbar>
        <SourcePicker value={source} onChange={setSource} />
        <p role="status" className="text-muted">
          {!!total &&
            `${formatCount(total, "version waits", "versions wait")}. ${serviceOf(outOfService)}`}
        </p>
      </Toolbar>
      <QueryTable
        label="Versions to review"
        query={reviews}
        columns={COLUMNS}
        rowKey={keyOf}
        onOpen={open}
        selection={mayDecide ? { keys: ticked.map(keyOf), onChange: tick } : undefined}
        empty={total ? <PageDone /> : <NothingWaits />}
      />
      {mayDecide && ticked.length > 0 && (
        <SelectionBar what={formatCount(ticked.length, "version")} onClear={() => keep(undefined)}>
          <Button size="sm" variant="primary" onClick={() => decide("activate")}>
            Activate
          </Button>
          <Button size="sm" onClick={() => decide("reject")}>
            Reject
          </Button>
        </SelectionBar>
      )}
      {Decision && <Decision versions={ticked} onGone={untick} onClose={() => decide(undefined)} />}
      {opened && <Comparison row={opened} onClose={() => open(undefined)} />}
    </Page>
  );
}

function NothingWaits(): ReactNode {
  return (
    <EmptyState icon={CircleCheck} title="Nothing waits for review">
      A version waits here if its source is set to review, if its class was lowered, or if an owner
      had revoked or deprecated its tool.
    </EmptyState>
  );
}

function PageDone(): ReactNode {
  return (
    <EmptyState icon={CircleCheck} title="This page is done">
      More versions wait on the previous one.
    </EmptyState>
  );
}

function SourcePicker(props: {
  value: string | null;
  onChange: (source: string | null) => void;
}): ReactNode {
  const sources = useApiQuery("GET /api/v1/sources", {}).data?.items ?? [];
  const names = new Set([
    ...sources.map(({ name }) => name),
    ...(props.value ? [props.value] : []),
  ]);
  return (
    <Select
      aria-label="Source"
      className="w-48"
      value={props.value ?? ""}
      onChange={(event) => props.onChange(event.target.value || null)}
    >
      <option value="">All sources</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

function Comparison({ row, onClose }: { row: Waiting; onClose: () => void }): ReactNode {
  const { id, version, comparedWith, explanation } = row;
  const against = comparedWith ? `, against version ${comparedWith}` : " of a new tool";
  return (
    <Dialog
      size="side"
      title={<Id>{id}</Id>}
      description={`Version ${version}${against}. ${explanation ?? ""}`}
      onClose={onClose}
    >
      <VersionDiff id={id} from={comparedWith} to={version} />
      <Link className="link self-start" href={`${toolHref(id)}?tab=versions`}>
        All versions of this tool
      </Link>
    </Dialog>
  );
}
