"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { PolicyEffects, PolicyLink } from "@/components/policies/policy-effects";
import { toolHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { QueryState, Skeleton } from "@/components/ui/states";
import { LOOK_AGAIN_MS, type Tool } from "../tool";

function useToolPolicies({
  id,
}: Tool): ReturnType<typeof useApiQuery<"GET /api/v1/tools/{id}/policies">> {
  return useApiQuery(
    "GET /api/v1/tools/{id}/policies",
    { params: { id } },
    { refetchInterval: LOOK_AGAIN_MS },
  );
}

/** For the line under a tool's name. */
export function PolicyCount({ tool }: { tool: Tool }): ReactNode {
  const count = useToolPolicies(tool).data?.items.length;
  if (!count) return null;
  return (
    <>
      {" · Under "}
      <Link className="link" href={`${toolHref(tool.id)}?tab=access`}>
        {formatCount(count, "policy", "policies")}
      </Link>
    </>
  );
}

export function ToolPolicies({ tool }: { tool: Tool }): ReactNode {
  const policies = useToolPolicies(tool);
  const mayList = useMay("GET /api/v1/policies");
  return (
    <Section
      flush
      title="Policies"
      description="All of these apply to its calls, whatever its own settings say. Admins change them."
      actions={
        mayList && (
          <Link className="link" href="/policies">
            All policies
          </Link>
        )
      }
    >
      <QueryState
        query={policies}
        loading={<Skeleton className="m-3.5 w-2/5" />}
        isEmpty={({ items }) => items.length === 0}
        empty={<p className="px-4 py-3 text-muted">No policy covers this tool.</p>}
      >
        {({ items }) => (
          <ul className="divide-y">
            {items.map((policy) => (
              <li
                key={policy.name}
                className="grid gap-x-6 gap-y-1 px-4 py-2.5 sm:grid-cols-[1fr_2fr]"
              >
                <div className="min-w-0">
                  <PolicyLink name={policy.name} />
                  <p className="wrap-anywhere text-muted text-xs">{policy.description}</p>
                </div>
                <div className="min-w-0">
                  <PolicyEffects policy={policy} />
                </div>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Section>
  );
}
