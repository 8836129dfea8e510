"use client";

import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { POLL_MS } from "@/components/approvals/approval";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { formatNumber } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { QueryState } from "@/components/ui/states";
import { LoadingRow, NoRows, Row, Rows } from "./rows";

type Call = Item<"GET /api/v1/me/approvals">;

function among(calls: Call[], { id }: Call): Call | undefined {
  return calls.find((one) => one.id === id);
}

/** Its rows stay where they are until the user asks for those that have come since. */
export function WaitingCalls({ onOpen }: { onOpen: (id: string) => void }): ReactNode {
  const query = useApiQuery(
    "GET /api/v1/me/approvals",
    {},
    { gcTime: 0, refetchInterval: POLL_MS },
  );
  const { items: current = [], total = 0 } = query.data ?? {};
  const [held, hold] = useState<Call[]>();
  if (query.data && (!held || (held.length === 0 && current.length === 1))) hold(current);
  const rows = held ?? [];
  const arrived = current.filter((call) => !among(rows, call)).length;
  const showArrived = (
    <Button size="sm" variant="primary" className="-my-1" onClick={() => hold(current)}>
      Show {arrived} new
    </Button>
  );
  return (
    <Section flush title="Waiting calls" actions={arrived > 0 && showArrived}>
      <QueryState query={query} loading={<LoadingRow />}>
        {() =>
          rows.length === 0 ? (
            <NoRows>
              {arrived > 0 ? "New calls are waiting." : "Nothing waits for your confirmation."}
            </NoRows>
          ) : (
            <Rows>
              {rows.map((call) => (
                <CallRow key={call.id} call={call} now={among(current, call)} onOpen={onOpen} />
              ))}
            </Rows>
          )
        }
      </QueryState>
      {total > current.length && (
        <p className="border-t px-4 py-2 text-muted text-xs">
          {formatNumber(total - current.length)} more will show as these are decided.
        </p>
      )}
    </Section>
  );
}

const WAITS_FOR = { user: "Waits for you", operator: "Waits for an operator" };

function CallRow(props: { call: Call; now?: Call; onOpen: (id: string) => void }): ReactNode {
  const { id, toolId, createdAt } = props.call;
  const approver = props.now?.approver;
  const verb = approver === "user" ? "Review" : "View";
  return (
    <Row
      title={<Id>{toolId}</Id>}
      detail={
        <span className="block truncate">
          {approver ? WAITS_FOR[approver] : "No longer waits"} · <RelativeTime at={createdAt} />
        </span>
      }
    >
      <Button
        variant={approver === "user" ? "primary" : "secondary"}
        className="w-18"
        aria-label={`${verb} ${toolId}`}
        onClick={() => props.onOpen(id)}
      >
        {verb}
      </Button>
    </Row>
  );
}
