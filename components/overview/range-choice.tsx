"use client";

import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Segmented } from "@/components/ui/toggles";
import type { Range } from "@/lib/traces/activity";

const RANGES: Range[] = ["1h", "24h", "7d", "30d"];
const parser = parseAsStringLiteral(RANGES).withDefault("24h");

export function useRange(): Range {
  return useQueryState("range", parser)[0];
}

export function RangeChoice(): ReactNode {
  const [range, setRange] = useQueryState("range", parser);
  const options = RANGES.map((value) => ({ value, label: value }));
  return <Segmented label="Range" value={range} options={options} onChange={setRange} />;
}
