"use client";

import { type ReactNode, useState } from "react";
import { formatNumber } from "@/components/ui/format";
import { Checkbox } from "@/components/ui/toggles";
import type { Facet, ToolSearch } from "@/lib/discovery/operator-search/tool-search";
import { CLASSES, STATUSES } from "./marks";
import type { Chosen } from "./use-tool-filter";

const STATUS_NAMES = Object.entries(STATUSES).map(([status, { label }]) => [status, label]);

/** A facet with `names` has those values only, and keeps their order. */
const GROUPS: { facet: Facet; heading: string; names?: Map<string, string> }[] = [
  { facet: "status", heading: "Status", names: new Map(STATUS_NAMES as [string, string][]) },
  { facet: "class", heading: "Class", names: new Map(Object.entries(CLASSES)) },
  {
    facet: "card",
    heading: "Card",
    names: new Map(
      Object.entries({ missing: "Missing", drafted: "Model-written", written: "Written" }),
    ),
  },
  { facet: "source", heading: "Source" },
  { facet: "domain", heading: "Domain" },
];
const SHOWN_AT_FIRST = 8;

interface FacetListProps {
  facets: ToolSearch["facets"] | undefined;
  chosen: Chosen;
  onChange: (change: Partial<Chosen>) => void;
}

export function FacetList({ facets, chosen, onChange }: FacetListProps): ReactNode {
  return GROUPS.map(({ facet, ...group }) => (
    <FacetGroup
      key={facet}
      {...group}
      counts={new Map(facets?.[facet].map(({ value, count }) => [value, count]))}
      chosen={chosen[facet]}
      onChange={(values) => onChange({ [facet]: values })}
    />
  ));
}

interface FacetGroupProps {
  heading: string;
  names?: Map<string, string>;
  counts: Map<string, number>;
  chosen: string[];
  onChange: (values: string[]) => void;
}

function FacetGroup({ heading, names, counts, chosen, onChange }: FacetGroupProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const present = [...(names ?? counts).keys()].filter(
    (value) => counts.has(value) || chosen.includes(value),
  );
  const values = [...new Set([...present, ...chosen])];
  const shown = values.filter(
    (value, index) => expanded || index < SHOWN_AT_FIRST || chosen.includes(value),
  );
  if (values.length === 0) return null;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium text-muted text-xs">{heading}</legend>
      {shown.map((value) => (
        <Checkbox
          key={value}
          className="h-7"
          checked={chosen.includes(value)}
          onCheckedChange={(checked) =>
            onChange(checked ? [...chosen, value] : chosen.filter((other) => other !== value))
          }
          label={
            <span className="flex cursor-pointer items-baseline justify-between gap-2">
              <span className="truncate" title={value}>
                {names?.get(value) ?? value}
              </span>{" "}
              <span className="text-muted text-xs tabular-nums">
                {formatNumber(counts.get(value) ?? 0)}
              </span>
            </span>
          }
        />
      ))}
      {shown.length < values.length && (
        <button type="button" className="link h-7 text-xs" onClick={() => setExpanded(true)}>
          Show {values.length - shown.length} more
        </button>
      )}
    </fieldset>
  );
}
