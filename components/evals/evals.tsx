"use client";

import { FlaskConical, Upload } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { AllowedButton } from "@/components/ui/allowed";
import { Id } from "@/components/ui/code";
import { buttonsColumn, timeColumn } from "@/components/ui/columns";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { datasetHref, reportHref } from "./links";
import { ReportList } from "./report-list";
import { RunButton } from "./run-button";
import { isRunning, ReportBadge } from "./status";
import { UploadDialog } from "./upload-dialog";

const COLUMNS: Column<Item<"GET /api/v1/datasets">>[] = [
  { header: "Dataset", cell: ({ name }) => <Id className="font-medium">{name}</Id> },
  {
    header: "Last report",
    cell: ({ lastReport }) =>
      lastReport ? (
        <Link href={reportHref(lastReport.id)} prefetch={false} className="inline-flex rounded">
          <ReportBadge report={lastReport} />
        </Link>
      ) : (
        <span className="text-muted">Not run</span>
      ),
  },
  { header: "Cases", align: "right", hideBelow: "sm", cell: (one) => formatNumber(one.caseCount) },
  timeColumn("Changed", ({ updatedAt }) => updatedAt),
  buttonsColumn(({ name, caseCount, writes }) => (
    <RunButton size="sm" dataset={name} writes={writes} disabled={caseCount === 0} />
  )),
];

export function Evals(): ReactNode {
  const datasets = useApiQuery(
    "GET /api/v1/datasets",
    {},
    {
      refetchInterval: ({ state }) =>
        state.data?.items.some(({ lastReport }) => isRunning(lastReport)) ? 1000 : false,
    },
  );
  const [uploading, setUploading] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Evals"
        description="The release gate runs your cases in six stages, so a failure says whether the catalog, the model or a backend broke."
        actions={
          <AllowedButton
            to="PUT /api/v1/datasets/{name}"
            variant="primary"
            onClick={() => setUploading(true)}
          >
            <Upload /> Upload dataset
          </AllowedButton>
        }
      />
      <QueryTable
        label="Datasets"
        query={datasets}
        columns={COLUMNS}
        rowKey={({ name }) => name}
        rowHref={({ name }) => datasetHref(name)}
        empty={
          <EmptyState icon={FlaskConical} title="No datasets yet">
            Upload a sheet of requests and the tools they should find, or open a run and add one of
            its searches as a case.
          </EmptyState>
        }
      />
      <h2 className="-mb-2 font-semibold">Reports</h2>
      <ReportList />
      {uploading && (
        <UploadDialog taken={datasets.data?.items ?? []} onClose={() => setUploading(false)} />
      )}
    </Page>
  );
}
