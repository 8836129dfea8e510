"use client";

import { X } from "lucide-react";
import {
  parseAsString,
  parseAsStringLiteral,
  type UseQueryStatesReturn,
  useQueryStates,
} from "nuqs";
import type { ReactNode } from "react";
import { ToolIdInput } from "@/components/trace/tool-id-input";
import { Button } from "@/components/ui/button";
import { IdFilter } from "@/components/ui/filters";
import { Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { STAGES } from "@/lib/platform/errors";

const FILTERS = {
  tenant: parseAsString,
  user: parseAsString,
  agent: parseAsString,
  tool: parseAsString,
  stage: parseAsStringLiteral([...STAGES, "any"] as const),
  kind: parseAsStringLiteral(["agent", "playground", "eval"] as const),
};

export function useRunFilters(): UseQueryStatesReturn<typeof FILTERS> {
  return useQueryStates(FILTERS);
}

const TYPED = [
  ["tenant", "Tenant"],
  ["user", "User"],
  ["agent", "Agent"],
] as const;

export function RunFilters(): ReactNode {
  const [filters, setFilters] = useRunFilters();
  return (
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
        aria-label="Called tool"
        placeholder="Called tool"
        value={filters.tool ?? ""}
        onChange={({ target }) => setFilters({ tool: target.value || null })}
        className="w-auto flex-2 basis-48"
      />
      <Select
        aria-label="Failing stage"
        value={filters.stage ?? ""}
        onChange={({ target }) => setFilters({ stage: FILTERS.stage.parse(target.value) })}
      >
        <option value="">Any outcome</option>
        <option value="any">Failed at any stage</option>
        {STAGES.map((stage) => (
          <option key={stage} value={stage}>
            Failed at {stage}
          </option>
        ))}
      </Select>
      <Select
        aria-label="Kind"
        value={filters.kind ?? ""}
        onChange={({ target }) => setFilters({ kind: FILTERS.kind.parse(target.value) })}
      >
        <option value="">Agents and playground</option>
        <option value="agent">Agents only</option>
        <option value="playground">Playground only</option>
        <option value="eval">Evals only</option>
      </Select>
      <Button
        variant="ghost"
        disabled={!Object.values(filters).some(Boolean)}
        onClick={() => setFilters(null)}
      >
        <X /> Clear
      </Button>
    </Toolbar>
  );
}
