"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { NamesField, SourcesField } from "@/components/operators/grant-fields";
import { ChoiceField } from "@/components/ui/choice-field";

/** What each kind of key can be limited to. */
export const LIMITED_TO = { admin: "sources", service: "tenants" } as const;

interface LimitProps {
  value: string[];
  onChange: (value: string[]) => void;
}

function TenantsField(props: LimitProps): ReactNode {
  const records = useApiQuery("GET /api/v1/directory", { query: { limit: 200 } }).data?.items;
  return (
    <NamesField
      label="Tenants"
      hint="At least one. It starts and reads runs for no other."
      known={[...new Set(records?.map(({ tenant }) => tenant))]}
      {...props}
    />
  );
}

/** No limit is a choice of its own, so that an emptied list is refused and never read as one. */
export function LimitFields(props: {
  of: "sources" | "tenants";
  value: string[] | undefined;
  onChange: (value: string[] | undefined) => void;
}): ReactNode {
  const { of, value, onChange } = props;
  const Names = of === "sources" ? SourcesField : TenantsField;
  return (
    <>
      <ChoiceField
        label="Reaches"
        hint={value && of === "sources" && "It then does only what an owner of them can."}
        value={value ? "some" : "all"}
        choices={{ all: `All ${of}`, some: `Only some ${of}` }}
        onChange={(choice) => onChange(choice === "some" ? [] : undefined)}
      />
      {value && <Names value={value} onChange={onChange} />}
    </>
  );
}
