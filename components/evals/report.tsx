"use client";

import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { ProgressBar } from "@/components/ui/progress-bar";
import { RelativeTime } from "@/components/ui/relative-time";
import { QueryState } from "@/components/ui/states";
import type { Report } from "@/lib/gate/report";
import { GATE_STAGES } from "@/lib/gate/stages";
import { Chain } from "./chain";
import { datasetHref, reportHref } from "./links";
import { RunButton } from "./run-button";
import { StageDetail } from "./stage-detail";
import { isRunning, ReportBadge } from "./status";

export function ReportView({ id }: { id: string }): ReactNode {
  const query = useApiQuery(
    "GET /api/v1/evals/{id}",
    { params: { id } },
    { refetchInterval: ({ state }) => (isRunning(state.data) ? 500 : false) },
  );
  const report = query.data;
  return (
    <Page>
      <PageHeader
        title={report?.name ?? "Report"}
        back={{ href: "/evals", label: "Evals" }}
        badges={report && <ReportBadge report={report} />}
        description={report && <Byline report={report} />}
        actions={report && !isRunning(report) && <DatasetActions name={report.name} />}
      />
      <QueryState query={query}>{(loaded) => <Body report={loaded} />}</QueryState>
    </Page>
  );
}

function Byline({ report }: { report: Report }): ReactNode {
  const { caseCount, startedBy, createdAt, previousId } = report;
  return (
    <>
      {formatCount(caseCount, "case")}, run <RelativeTime at={createdAt} /> by {startedBy}.{" "}
      {previousId && (
        <Link href={reportHref(previousId)} prefetch={false} className="text-accent underline">
          Previous report
        </Link>
      )}
    </>
  );
}

/** A report of a file in a repository has no dataset here. */
function DatasetActions({ name }: { name: string }): ReactNode {
  const dataset = useApiQuery("GET /api/v1/datasets", {}).data?.items.find(
    (one) => one.name === name,
  );
  if (!dataset) return null;
  return (
    <>
      <Button asChild>
        <Link href={datasetHref(name)}>Open dataset</Link>
      </Button>
      <RunButton variant="primary" dataset={name} writes={dataset.writes} />
    </>
  );
}

function Progress({ casesDone, caseCount }: Report): ReactNode {
  const words =
    casesDone > 0
      ? `${formatNumber(casesDone)} of ${formatCount(caseCount, "case")} done`
      : "Comparing the catalog with its sources";
  return (
    <Card className="flex flex-col gap-3 p-4">
      <p>
        {words}. <span className="text-muted">It goes on if you leave this page.</span>
      </p>
      <ProgressBar label="Cases done" done={casesDone} total={caseCount} />
    </Card>
  );
}

function Body({ report }: { report: Report }): ReactNode {
  const [chosen, choose] = useQueryState("stage", parseAsStringLiteral(GATE_STAGES));
  if (isRunning(report)) return <Progress {...report} />;
  const { stages } = report;
  const telling =
    stages.find(({ status }) => status === "failed") ?? stages.find((one) => one.cautions);
  const open = stages.find(({ stage }) => stage === (chosen ?? telling?.stage ?? "discovery"));
  if (!open) return <Callout tone="warn">{report.error}</Callout>;
  return (
    <>
      <Chain stages={stages} open={open.stage} onOpen={choose} />
      <StageDetail key={open.stage} stage={open} />
    </>
  );
}
