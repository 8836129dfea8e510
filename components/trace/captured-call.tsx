"use client";

import { Eye, EyeOff, Zap } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { ResultBlocks } from "@/components/playground/call-result";
import { reopenHref, sourceHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CodeBlock, JsonView } from "@/components/ui/code";
import { formatBytes } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { QueryState, Skeleton } from "@/components/ui/states";
import type { Answer } from "@/lib/execution/call-request";
import type { Capture } from "@/lib/traces/captures/capture";
import { Values } from "./conditions";
import type { DetailProps } from "./requests";
import { useCapture } from "./use-capture";

const TITLE = "Captured values";
const GONE = {
  expired: "This call’s arguments and result have expired.",
  removed: "This call’s arguments and result were erased, or pushed out by newer ones.",
};
/** What `capture: errors` would have kept. */
const DEBUGGABLE = ["tool_error", "outcome_unknown", "invalid_arguments"];

/** That a call's values were kept, and on a click the values themselves. */
export function CapturedCall({ trace, request }: DetailProps): ReactNode {
  const { first, last, detail, events } = request;
  const source = first.toolId?.split(".")[0];
  const capture = events.find((event) => event.capture)?.capture;
  const mayView = useMay("GET /api/v1/sources/{name}/captures/{id}");
  const [isShown, setShown] = useState(false);
  const { captureId, captureLost } = detail;
  if (!source) return null;
  if (captureLost)
    return <Note>This call was not captured, as too many others were waiting to be stored.</Note>;
  if (!captureId) {
    return (
      mayView &&
      DEBUGGABLE.includes(last.outcome) && (
        <Note>
          This call’s values were not kept. To see those of the next one that fails, set Capture for
          debugging on{" "}
          <Link href={sourceHref(source)} className="link">
            {source}
          </Link>
          .
        </Note>
      )
    );
  }
  if (!capture) return <Note>This call was captured, for admins and the owners of {source}.</Note>;
  if (capture.status === "expired" || capture.status === "removed")
    return <Note>{GONE[capture.status]}</Note>;
  return (
    <Section
      title={TITLE}
      description={
        capture.expiresAt && (
          <>
            They expire <RelativeTime at={capture.expiresAt} />.
          </>
        )
      }
      actions={
        <>
          <Button
            size="sm"
            className="w-28"
            onClick={({ detail: clicks }) => clicks < 2 && setShown(!isShown)}
          >
            {isShown ? <EyeOff /> : <Eye />} {isShown ? "Hide values" : "Show values"}
          </Button>
          <Button size="sm" asChild>
            <Link prefetch={false} href={reopenHref(trace.run.id, source, captureId)}>
              <Zap /> Reopen in the playground
            </Link>
          </Button>
        </>
      }
    >
      {isShown ? (
        <Revealed source={source} id={captureId} />
      ) : (
        <p className="text-muted">
          They may hold this user’s data, so the audit log records each time that you show or reopen
          them.
        </p>
      )}
    </Section>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="border-l-2 pl-3 text-muted">{children}</p>;
}

function Revealed({ source, id }: { source: string; id: string }): ReactNode {
  return (
    <QueryState query={useCapture(source, id)} loading={<Skeleton className="h-24" />}>
      {(capture) => <CapturedValues capture={capture} />}
    </QueryState>
  );
}

function Part(props: { title: string; cut?: { bytes: number }; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <h3 className="font-medium">
        {props.title}{" "}
        {props.cut && (
          <span className="font-normal text-warn">
            Only the start was kept, of {formatBytes(props.cut.bytes)}
          </span>
        )}
      </h3>
      {props.children}
    </div>
  );
}

export function CapturedValues({ capture }: { capture: Capture }): ReactNode {
  const { argumentsCut, pinned, result, resultCut, http, error } = capture;
  const headers = Object.entries(http?.headers ?? {}).map((pair) => pair.join(": "));
  return (
    <div className="flex flex-col gap-4">
      {result && (
        <Part title="The backend’s answer" cut={resultCut}>
          <ResultBlocks result={result as Answer["result"]} />
          {headers.length > 0 && (
            <CodeBlock wrap label="Headers of the answer" code={headers.join("\n")} />
          )}
        </Part>
      )}
      {error && (
        <Part title="What the agent was told">
          <CodeBlock wrap label="Error" code={error.message} />
        </Part>
      )}
      <Part title="Arguments" cut={argumentsCut}>
        {argumentsCut ? (
          <CodeBlock wrap label="Captured arguments" code={argumentsCut.start} />
        ) : (
          <JsonView label="Captured arguments" value={capture.arguments} />
        )}
        {pinned.length > 0 && (
          <p className="text-muted text-xs">
            Filled in by the tool’s overlay: <Values values={pinned} />
          </p>
        )}
      </Part>
    </div>
  );
}
