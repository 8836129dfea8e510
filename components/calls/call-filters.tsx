"use client";

import { X } from "lucide-react";
import {
  parseAsString,
  parseAsStringLiteral,
  type UseQueryStatesReturn,
  useQueryStates,
} from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { labelOf } from "@/components/trace/outcomes";
import { ToolIdInput } from "@/components/trace/tool-id-input";
import { Button } from "@/components/ui/button";
import { IdFilter, OnlyFilter } from "@/components/ui/filters";
import { Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { TimeRange } from "@/components/ui/time-range";
import { CALL_OUTCOMES, type LoggedOutcome } from "@/lib/traces/calls/outcomes";

const FILTERS = {
  tenant: parseAsString,
  user: parseAsString,
  tool: parseAsString,
  source: parseAsString,
  outcome: parseAsStringLiteral([...CALL_OUTCOMES, "failed"] as const),
  run: parseAsString,
  since: parseAsString,
  until: parseAsString,
};

export function useCallFilters(): UseQueryStatesReturn<typeof FILTERS> {
  return useQueryStates(FILTERS);
}

/** Codes of other routes, which no call ends with. */
const NOT_OFFERED: LoggedOutcome[] = [
  "unauthenticated",
  "forbidden",
  "not_found",
  "method_not_allowed",
  "conflict",
  "stale",
  "invalid_source",
  "discovery_unavailable",
];

const TYPED = [
  ["tenant", "Tenant"],
  ["user", "User"],
] as const;

export function SourceFilter(): ReactNode {
  const [{ source }, setFilters] = useCallFilters();
  const sources = useApiQuery("GET /api/v1/sources", {});
  // The log outlives a source, so a link may name one that is gone.
  const names = new Set([...(sources.data?.items.map(({ name }) => name) ?? []), source]);
  return (
    <Select
      aria-label="Source"
      className="w-40 max-sm:grow"
      value={source ?? ""}
      onChange={({ target }) => setFilters({ source: target.value || null })}
    >
      <option value="">Any source</option>
      {[...names].map((name) => name && <option key={name}>{name}</option>)}
    </Select>
  );
}

export function CallFilters({ actions }: { actions: ReactNode }): ReactNode {
  const [filters, setFilters] = useCallFilters();
  const offered = CALL_OUTCOMES.filter(
    (outcome) => outcome === filters.outcome || !NOT_OFFERED.includes(outcome),
  );
  return (
    <div className="flex flex-col gap-2">
      <Toolbar>
        {TYPED.map(([name, label]) => (
          <IdFilter
            key={name}
            label={label}
            value={filters[name]}
            onChange={(value) => setFilters({ [name]: value })}
          />
        ))}
        <ToolIdInput
          aria-label="Tool"
          placeholder="Tool"
          value={filters.tool ?? ""}
          onChange={({ target }) => setFilters({ tool: target.value || null })}
          className="w-auto flex-2 basis-64"
        />
        <SourceFilter />
        <Select
          aria-label="Outcome"
          className="w-40 max-sm:grow"
          value={filters.outcome ?? ""}
          onChange={({ target }) => setFilters({ outcome: FILTERS.outcome.parse(target.value) })}
        >
          <option value="">Any outcome</option>
          <option value="failed">Failed or refused</option>
          {offered.map((outcome) => (
            <option key={outcome} value={outcome}>
              {labelOf(outcome)}
            </option>
          ))}
        </Select>
      </Toolbar>
      <Toolbar>
        <TimeRange value={filters} onChange={setFilters} />
        {filters.run && (
          <OnlyFilter onRemove={() => setFilters({ run: null })}>{filters.run}</OnlyFilter>
        )}
        <Button
          variant="ghost"
          className="mr-auto"
          disabled={!Object.values(filters).some(Boolean)}
          onClick={() => setFilters(null)}
        >
          <X /> Clear
        </Button>
        {actions}
      </Toolbar>
    </div>
  );
}
