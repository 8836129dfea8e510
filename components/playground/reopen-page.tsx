"use client";

import { Lock, SearchX } from "lucide-react";
import Link from "next/link";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError, urlOf } from "@/components/api/request";
import { nameOf } from "@/components/preview/use-side";
import { runHref, toolHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { CapturedValues } from "@/components/trace/captured-call";
import { PrincipalFacts } from "@/components/trace/principal-facts";
import { useCapture, useOnce } from "@/components/trace/use-capture";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState, Skeleton } from "@/components/ui/states";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import { withoutPinned } from "@/lib/client/without-pinned";
import type { RecalledRequest } from "@/lib/runs/recall-request";
import type { RunRequest } from "@/lib/runs/run-request";
import type { Capture } from "@/lib/traces/captures/capture";
import { CallPanel } from "./call-panel";
import { fetchSchema } from "./results";
import { type Run, startRun } from "./use-run";

const text = parseAsString.withDefault("");
const IN_URL = { run: text, source: text, capture: text };

/** The playground, on one captured call. The address names it, and holds none of its values. */
export function ReopenPage(): ReactNode {
  const [{ run, source, capture }] = useQueryStates(IN_URL);
  const mayView = useMay("GET /api/v1/sources/{name}/captures/{id}");
  return (
    <Page>
      <PageHeader
        back={run ? { href: runHref(run), label: "The trace" } : { href: "/runs", label: "Runs" }}
        title="Playground"
        description="A captured call, to mend and try again. Nothing is sent until you call the tool."
      />
      {!mayView ? (
        <EmptyState icon={Lock} title="Captured calls are for admins and owners">
          You can read the call’s trace, which holds no values.
        </EmptyState>
      ) : source && capture ? (
        <Captured source={source} id={capture} />
      ) : (
        <EmptyState icon={SearchX} title="This link names no call">
          Open a captured call in its trace, and choose Reopen in the playground.
        </EmptyState>
      )}
    </Page>
  );
}

function Captured({ source, id }: { source: string; id: string }): ReactNode {
  const capture = useCapture(source, id);
  if (isApiError(capture.error, "not_found")) {
    return (
      <EmptyState icon={SearchX} title="This capture has expired or was erased">
        {capture.error.message}
      </EmptyState>
    );
  }
  return <QueryState query={capture}>{(loaded) => <Reopened capture={loaded} />}</QueryState>;
}

function Reopened({ capture }: { capture: Capture }): ReactNode {
  const recalled = useApiQuery("GET /api/v1/runs/{id}/request", { params: { id: capture.runId } });
  return (
    <QueryState query={recalled}>
      {(loaded) => (
        <>
          <Caller recalled={loaded} runId={capture.runId} />
          <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
            <Section
              title="The captured call"
              description={
                <>
                  Made <RelativeTime at={capture.at} />, with version {capture.version}
                </>
              }
            >
              <CapturedValues capture={capture} />
            </Section>
            <NewCall capture={capture} request={loaded.request} />
          </div>
        </>
      )}
    </QueryState>
  );
}

function Caller({ recalled, runId }: { recalled: RecalledRequest; runId: string }): ReactNode {
  const { request, inputsErased } = recalled;
  const isWhole = useMay("POST /api/v1/snapshots/preview");
  return (
    <section aria-label="User" className="flex min-w-0 flex-col gap-2 rounded-lg border p-4">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h2 className="wrap-anywhere font-semibold text-base">As {nameOf(request)}</h2>
        <Button size="sm" asChild>
          <Link href={urlOf("/preview", { query: { run: runId, tab: "playground" } })}>
            Search as this user
          </Link>
        </Button>
      </div>
      <PrincipalFacts request={request} />
      {!isWhole ? (
        <p className="text-muted text-xs">
          An owner’s run has no agent, and none of the context or input of someone else’s.
        </p>
      ) : (
        inputsErased && (
          <p className="text-warn text-xs">Any context and input of that run have been erased.</p>
        )
      )}
    </section>
  );
}

async function offerOf(request: RunRequest, id: string): Promise<{ run: Run; tool: AgentTool }> {
  const run = await startRun(request);
  const direct = run.tools.find((one): one is AgentTool => "id" in one && one.id === id);
  return { run, tool: direct ?? (await fetchSchema(run, id)) };
}

/** Unless it was refused, by Toolcrib or with a status of 4xx. */
function mayHaveActed({ error, http }: Capture): boolean {
  if (error) return error.code === "outcome_unknown";
  return !http || http.status < 400 || http.status >= 500;
}

function NewCall({ capture, request }: { capture: Capture; request: RunRequest }): ReactNode {
  const { id, toolId, version, pinned } = capture;
  const offer = useOnce(id, () => offerOf(request, toolId));
  if (offer.error) {
    return (
      <Callout tone="warn" title="This call cannot be made again now">
        {offer.error.message}
        <div className="mt-2 flex flex-wrap gap-2">
          <Button size="sm" onClick={() => offer.refetch()}>
            Try again
          </Button>
          <Button size="sm" asChild>
            <Link href={toolHref(toolId)}>Open the tool</Link>
          </Button>
        </div>
      </Callout>
    );
  }
  if (!offer.data) return <Skeleton className="h-64" />;
  const { run, tool } = offer.data;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {tool.version !== version && (
        <Callout tone="warn" title="The tool has a newer version">
          These arguments were for version {version}, and this call goes to version {tool.version}.
          Check them against{" "}
          <Link href={`${toolHref(toolId)}?tab=versions`} className="link">
            what changed
          </Link>
          .
        </Callout>
      )}
      {tool.sideEffect !== "read" && mayHaveActed(capture) && (
        <Callout tone="warn" title="The backend may have acted on the captured call">
          This is a new call, so it may act on both. Check there before you send it.
        </Callout>
      )}
      {capture.argumentsCut && (
        <Callout tone="warn" title="The arguments were too large to keep whole">
          None are filled in, so that a part is not sent for the whole.
        </Callout>
      )}
      <CallPanel
        {...{ run, tool, request }}
        currentRun={() => startRun(request)}
        reopened={{ id, arguments: withoutPinned(capture.arguments ?? {}, pinned) }}
      />
    </div>
  );
}
