"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { policyHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { ToolLinks } from "@/components/sources/tool-links";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";
import { destructivePolicy } from "./policy-draft";

/** Offers a policy for a source's destructive tools, for as long as some have no guard. */
export function UnguardedNotice({ source }: { source: string }): ReactNode {
  const mayPut = useMay("PUT /api/v1/policies/{name}");
  const { data } = useApiQuery("GET /api/v1/sources/{name}/unguarded", {
    params: { name: source },
    query: { limit: 4 },
  });
  if (!data?.total) return null;
  return (
    <Callout tone="warn" title={`Nothing guards ${formatCount(data.total, "destructive tool")}`}>
      <p className="mb-1">
        One policy can have an operator approve their calls, and those of any that come later. A
        condition on all of the source's calls does not count as a guard.{" "}
        {!mayPut && "Ask an admin to add it."}
      </p>
      <ToolLinks ids={data.items.map(({ id }) => id)} total={data.total} />
      {mayPut && <Offer source={source} />}
    </Callout>
  );
}

function Offer({ source }: { source: string }): ReactNode {
  const policies = useApiQuery("GET /api/v1/policies", {});
  const taken = new Set(policies.data?.items.map((policy) => policy.name));
  let name = `${source}-destructive`;
  for (let count = 2; taken.has(name); count++) name = `${source}-destructive-${count}`;
  const put = useApiMutation("PUT /api/v1/policies/{name}", {
    success: (saved) => `The policy ${saved.name} guards ${formatCount(saved.covers, "tool")}`,
    toastErrors: true,
  });
  return (
    <div className="mt-2 flex flex-wrap gap-2">
      <Button
        size="sm"
        variant="primary"
        disabled={policies.isPending}
        pending={put.isPending}
        onClick={() =>
          put.mutate({ params: { name }, body: destructivePolicy(source), etag: null })
        }
      >
        Require approval
      </Button>
      <Button size="sm" asChild>
        <Link href={`${policyHref(name)}?source=${source}`}>Adjust it first</Link>
      </Button>
    </div>
  );
}
