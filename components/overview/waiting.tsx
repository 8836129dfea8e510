import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { reviewHref } from "@/components/tools/review/review-link";
import { Badge, type Tone } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { LinkRow } from "./link-row";

export function Waiting({ overview }: { overview: Reply<"GET /api/v1/overview"> }): ReactNode {
  const { open } = overview;
  const counts = useApiQuery("GET /api/v1/inbox", { query: { kind: "missed", limit: 1 } }).data
    ?.counts;
  return (
    <Section title="Waiting for you" flush>
      <ul className="divide-y">
        <LinkRow
          href={open.alerts > 0 ? "#alerts" : "/sources"}
          label="Alerts"
          detail="Failed or held syncs, and backends that are down"
        >
          <Count count={open.alerts} tone="danger" />
        </LinkRow>
        <LinkRow
          href={reviewHref()}
          label="Reviews"
          detail="New versions that no run sees until you activate them"
        >
          <Count count={open.reviews} tone="warn" />
        </LinkRow>
        <LinkRow
          href="/approvals?approver=operator"
          label="Approvals"
          detail="Calls that wait for an operator"
        >
          <Count count={open.approvals} tone="warn" />
        </LinkRow>
        <LinkRow
          href="/inbox"
          label="Inbox"
          detail="Missed searches and wording that would mend them"
        >
          {counts && (
            <Count count={counts.missed + counts.phrase + counts.confusion} tone="accent" />
          )}
        </LinkRow>
      </ul>
    </Section>
  );
}

function Count({ count, tone }: { count: number; tone: Tone }): ReactNode {
  if (count === 0) return <span className="text-muted">None</span>;
  return <Badge tone={tone}>{formatNumber(count)} open</Badge>;
}
