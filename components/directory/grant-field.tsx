"use client";

import type { ReactNode } from "react";
import { ChoiceField } from "@/components/ui/choice-field";
import type { DirectoryFacts } from "@/lib/identity/principal";
import { LISTS, withRecords } from "@/lib/identity/with-records";

const CHOICES = { cap: "Only cap what is claimed", grant: "Grant, and cap what is claimed" };

interface GrantFieldProps {
  isTenant: boolean;
  facts: DirectoryFacts;
  onChange: (facts: DirectoryFacts) => void;
}

/** What the record gives to a request that claims nothing, by the function that a run uses. */
export function grantsOf(facts: DirectoryFacts): string[] {
  const given = withRecords({ tenantId: "", userId: "" }, [facts]);
  return LISTS.flatMap((list) => (given[list]?.length ? `${list} ${given[list].join(", ")}` : []));
}

function whoGains({ isTenant, facts }: GrantFieldProps): string {
  if (facts.capOnly) {
    const source = isTenant ? "the user’s own record" : "the tenant’s record";
    return `Nobody gains. A user has only what their request claims, or ${source} grants, within these lists.`;
  }
  const grants = grantsOf(facts).join("; ") || "all that is listed above";
  return isTenant
    ? `Every user of this tenant gains ${grants}, unless their request or their own record names fewer. That includes users whom the directory does not know.`
    : `This user gains ${grants}, unless their request or the tenant’s record names fewer.`;
}

export function GrantField(props: GrantFieldProps): ReactNode {
  const { isTenant, facts, onChange } = props;
  const givesToAll = isTenant && grantsOf(facts).length > 0;
  return (
    <ChoiceField
      label="These lists"
      value={facts.capOnly ? "cap" : "grant"}
      choices={CHOICES}
      hint={<span className={givesToAll ? "text-warn" : undefined}>{whoGains(props)}</span>}
      onChange={(choice) => onChange({ ...facts, capOnly: choice === "cap" || undefined })}
    />
  );
}
