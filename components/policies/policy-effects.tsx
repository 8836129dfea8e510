"use client";

import type { ReactNode } from "react";
import { policyHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Id } from "@/components/ui/code";
import type { AppliedPolicy } from "@/lib/access/policy";
import { askingCondition, isGuard } from "@/lib/access/policy-terms";

/** An owner learns a policy's name, and cannot open it. */
export function PolicyLink({ name }: { name: string }): ReactNode {
  const mayOpen = useMay("GET /api/v1/policies/{name}");
  return mayOpen ? (
    <Id href={policyHref(name)} className="text-accent">
      {name}
    </Id>
  ) : (
    <Id>{name}</Id>
  );
}

/** What a policy does to a call. */
export function PolicyEffects({ policy }: { policy: AppliedPolicy }): ReactNode {
  if (!isGuard(policy)) return <p className="text-warn">Asks and refuses nothing</p>;
  const asks = askingCondition(policy);
  return (
    <>
      {asks && (
        <p className="wrap-anywhere">
          Asks {policy.approver === "user" ? "the user" : "an operator"}{" "}
          {asks === "true" ? (
            "for every call"
          ) : (
            <>
              when <code className="text-xs">{asks}</code>
            </>
          )}
        </p>
      )}
      {policy.allowIf && (
        <p className="wrap-anywhere">
          Allows only if <code className="text-xs">{policy.allowIf}</code>
        </p>
      )}
    </>
  );
}
