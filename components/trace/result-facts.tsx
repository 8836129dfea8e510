import Link from "next/link";
import type { ReactNode } from "react";
import { urlOf } from "@/components/api/request";
import { overlayHref, runHref } from "@/components/shell/navigation";
import { Badge } from "@/components/ui/badge";
import { Fact } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { AnyDetail } from "@/lib/traces/event";
import { type DetailProps, groupRequests, type TracedRequest } from "./requests";

/** What a call's result or a read of it cost, and the ways between the two. */
export function ResultFacts({ trace, request }: DetailProps): ReactNode {
  const { kind, first, detail } = request;
  const { resultTokens, sentTokens = resultTokens, shortened, projectedBy, resultId } = detail;
  const related = resultId
    ? groupRequests(trace.events).filter((one) => one.detail.resultId === resultId)
    : [];
  const hrefOf = ({ key }: TracedRequest): string =>
    urlOf(runHref(trace.run.id), { query: { request: key } });
  const call = related.find((one) => one.kind === "call");
  const reads = related.filter((one) => one.kind === "read" && !one.failed);
  const readTokens = reads.reduce((sum, one) => sum + (one.detail.sentTokens ?? 0), 0);
  return (
    <>
      {sentTokens !== undefined && (
        <Fact label="Result">
          {sizeOf(sentTokens, detail)} {shortened && <Badge className="ml-1">Shortened</Badge>}
        </Fact>
      )}
      {projectedBy && (
        <Fact label="Projected by">
          {projectedBy === "overlay" && first.toolId ? (
            <Link href={overlayHref(first.toolId)} className="link">
              The tool’s overlay
            </Link>
          ) : (
            <>
              Its own <Id>select</Id>
            </>
          )}
        </Fact>
      )}
      {resultId && (
        <Fact label={kind === "read" ? "Read from" : "Kept as"}>
          <Id copy>{resultId}</Id>
          {kind === "read" && call && (
            <p>
              <Link href={hrefOf(call)} scroll={false} className="link">
                See the call that gave it
              </Link>
            </p>
          )}
        </Fact>
      )}
      {resultId && kind === "call" && (
        <Fact label="Read later">
          {reads[0] ? (
            <Link href={hrefOf(reads[0])} scroll={false} className="link">
              {reads.length === 1 ? "Once" : formatCount(reads.length, "time")}, for about{" "}
              {formatCount(readTokens, "token")}
            </Link>
          ) : (
            <span className="text-muted">Never</span>
          )}
        </Fact>
      )}
    </>
  );
}

function sizeOf(sent: number, { resultTokens: whole = sent }: AnyDetail): string {
  const all = `About ${formatCount(sent, "token")} sent`;
  return sent < whole ? `${all}, of ${formatNumber(whole)}` : all;
}
