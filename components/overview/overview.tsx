"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { FailingTools } from "@/components/calls/by-tool";
import { useOwnSources } from "@/components/shell/operator";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { QueryState } from "@/components/ui/states";
import { AgentActivity } from "./activity";
import { FirstSteps } from "./first-steps";
import { Health } from "./health";
import { OpenAlerts } from "./open-alerts";
import { OwnSources } from "./own-sources";
import { Waiting } from "./waiting";

export function Overview(): ReactNode {
  const overview = useApiQuery("GET /api/v1/overview", {}, { refetchInterval: 10_000 });
  const own = useOwnSources();
  return (
    <Page>
      <PageHeader title="Overview" />
      <QueryState query={overview}>
        {(data) => {
          const isNew = !own && !data.progress.call;
          return (
            <>
              {isNew && <FirstSteps progress={data.progress} />}
              {(!isNew || data.sources.length > 0) && (
                <>
                  <div className="grid gap-3 md:grid-cols-2">
                    {own ? (
                      <OwnSources names={own} sources={data.sources} />
                    ) : (
                      <Health overview={data} />
                    )}
                    <Waiting overview={data} />
                  </div>
                  {data.open.alerts > 0 && <OpenAlerts overview={data} />}
                  {own ? <FailingTools /> : <AgentActivity />}
                </>
              )}
            </>
          );
        }}
      </QueryState>
    </Page>
  );
}
