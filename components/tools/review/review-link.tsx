"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";

export function reviewHref(source?: string): string {
  return urlOf("/tools/review", { query: { source } });
}

function useWaiting(source?: string): { total: number; outOfService: number } {
  const query = { source, limit: 1 };
  const { data } = useApiQuery("GET /api/v1/reviews", { query }, { refetchInterval: 10_000 });
  return data ?? { total: 0, outOfService: 0 };
}

export function ReviewLink(): ReactNode {
  const { total } = useWaiting();
  if (total === 0) return null;
  return (
    <Button size="sm" variant="primary" className="mr-2" asChild>
      <Link href={reviewHref()}>Review {formatCount(total, "version")}</Link>
    </Button>
  );
}

export function serviceOf(outOfService: number): string {
  return outOfService > 0
    ? `${formatCount(outOfService, "tool is", "tools are")} out of service meanwhile.`
    : "No tool is out of service meanwhile.";
}

export function ReviewNotice({ source }: { source: string }): ReactNode {
  const { total, outOfService } = useWaiting(source);
  if (total === 0) return null;
  return (
    <Callout
      tone={outOfService > 0 ? "warn" : "accent"}
      title={`${formatCount(total, "version waits", "versions wait")} for review`}
      action={
        <Button size="sm" asChild>
          <Link href={reviewHref(source)}>Review</Link>
        </Button>
      }
    >
      {serviceOf(outOfService)}
    </Callout>
  );
}
