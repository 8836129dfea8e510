"use client";

import type { ReactNode } from "react";
import type { Item, Reply } from "@/components/api/routes";
import { toolHref } from "@/components/shell/navigation";
import { ClassName } from "@/components/tools/marks";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { type Column, DataTable, Pager, type Paging } from "@/components/ui/data-table";
import { formatCount, formatNumber } from "@/components/ui/format";
import { type Loadable, QueryState } from "@/components/ui/states";

type Coverage = Reply<"POST /api/v1/policy-previews">;

const COLUMNS: Column<Item<"POST /api/v1/policy-previews">>[] = [
  { header: "Tool", cell: ({ id }) => <Id>{id}</Id> },
  { header: "Class", cell: ({ sideEffect }) => <ClassName sideEffect={sideEffect} /> },
  {
    header: "Also guarded by",
    hideBelow: "sm",
    className: "max-w-44 truncate text-muted",
    cell: ({ hasOwnGuard, otherPolicies }) =>
      [...(hasOwnGuard ? ["Its own settings"] : []), ...otherPolicies].join(", ") || "Nothing",
  },
];

function summaryOf({ covers, alone }: Coverage): string {
  const tools = formatCount(covers, "tool");
  if (covers === 0) return "No tool today.";
  if (alone === 0) return `${tools}, with other guards too.`;
  if (alone === covers) return `${tools} that nothing else guards.`;
  return `${tools}. Nothing else guards ${formatNumber(alone)} of them.`;
}

/** Without `coverage`, the draft does not yet say which tools it is for. */
export function CoveredTools(props: {
  coverage: (Loadable<Coverage> & { paging: Paging }) | undefined;
}): ReactNode {
  const { coverage } = props;
  const summary = coverage?.data ? summaryOf(coverage.data) : "Follows what you type.";
  return (
    <Section flush title="Covered tools" description={summary}>
      {coverage ? (
        <QueryState query={coverage}>
          {({ items, warnings, total }) => {
            // The form says itself when it guards nothing.
            const ofScope = warnings.filter(({ field }) => field !== "approval");
            return (
              <>
                {ofScope.length > 0 && (
                  <Callout tone="warn" className="m-4">
                    {ofScope.map(({ field, message }) => (
                      <p key={field}>{message}</p>
                    ))}
                  </Callout>
                )}
                {items.length > 0 && (
                  <DataTable
                    label="Covered tools"
                    columns={COLUMNS}
                    rows={items}
                    rowKey={({ id }) => id}
                    rowHref={({ id }) => `${toolHref(id)}?tab=access`}
                  />
                )}
                <Pager paging={coverage.paging} total={total} />
              </>
            );
          }}
        </QueryState>
      ) : (
        <p className="p-4 text-muted">Give a valid id or glob, and at least one class.</p>
      )}
    </Section>
  );
}
