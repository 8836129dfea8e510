"use client";

import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { toolHref } from "@/components/shell/navigation";
import { Allowed } from "@/components/ui/allowed";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { formatCount } from "@/components/ui/format";
import { ProgressBar } from "@/components/ui/progress-bar";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Job } from "@/lib/drafting/drafting";
import { progressOf, usageOf } from "@/lib/drafting/job-words";

const STATUSES: Record<Job["status"], [label: string, tone: Tone]> = {
  running: ["Drafting", "accent"],
  done: ["Done", "ok"],
  stopped: ["Stopped", "danger"],
  cancelled: ["Stopped", "neutral"],
};

export function JobStatus({ source, job }: { source: string; job: Job }): ReactNode {
  const { kind, status, reason, retryAt, total, left, failed, failures } = job;
  const cancel = useApiMutation("POST /api/v1/sources/{name}/drafting/cancel", {
    toastErrors: true,
  });
  const resume = useApiMutation("POST /api/v1/sources/{name}/drafting/resume", {
    toastErrors: true,
  });
  const input = { params: { name: source }, body: { kind } };
  const [label, tone] = STATUSES[status];
  const isRunning = status === "running";
  return (
    <div className="flex flex-col gap-2 border-t pt-3">
      <div className="flex min-h-7 items-center gap-2">
        <Badge tone={status === "done" && failed > 0 ? "warn" : tone}>{label}</Badge>
        <p className="flex-1 tabular-nums">
          {progressOf(job)}
          {isRunning && (
            <span className="text-muted max-md:hidden">. It goes on if you leave this page.</span>
          )}
        </p>
        <Allowed to="POST /api/v1/sources/{name}/drafting/cancel">
          {isRunning && (
            <Button size="sm" pending={cancel.isPending} onClick={() => cancel.mutate(input)}>
              Stop
            </Button>
          )}
          {!isRunning && left + failed > 0 && (
            <Button size="sm" pending={resume.isPending} onClick={() => resume.mutate(input)}>
              {left > 0 ? "Resume" : "Try those again"}
            </Button>
          )}
        </Allowed>
      </div>
      {status !== "done" && <ProgressBar label="Tools done" done={total - left} total={total} />}
      <p className="wrap-anywhere text-muted text-xs tabular-nums">
        Started <RelativeTime at={job.startedAt} /> with {job.model}: {usageOf(job.usage)}.
      </p>
      {reason && status !== "cancelled" && (
        <Callout tone={isRunning ? "warn" : "danger"}>
          {reason}
          {retryAt && (
            <>
              {" "}
              The next try is <RelativeTime at={retryAt} />.
            </>
          )}
        </Callout>
      )}
      {failed > 0 && (
        <Disclosure summary={`Why ${formatCount(failed, "tool")} failed`}>
          <ul className="max-h-56 divide-y overflow-y-auto rounded-md border text-xs">
            {failures.map(({ toolId, reason }) => (
              <li key={toolId} className="wrap-anywhere px-3 py-1.5">
                <Id href={toolHref(toolId)} className="mr-2">
                  {toolId}
                </Id>{" "}
                <span className="text-muted">{reason}</span>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}
