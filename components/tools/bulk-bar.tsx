"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { IndexState } from "@/lib/discovery/operator-search/tool-search";
import {
  type BulkProps,
  DisableDialog,
  DomainDialog,
  EnableDialog,
  RuleDialog,
} from "./bulk-dialogs";
import { SelectionBar } from "./selection-bar";
import type { Selection } from "./use-selection";

const ACTIONS = [
  { label: "Enable", Dialog: EnableDialog },
  { label: "Disable", Dialog: DisableDialog },
  { label: "Set rule", Dialog: RuleDialog },
  { label: "Set domain", Dialog: DomainDialog },
];

interface BulkBarProps {
  selection: Selection;
  total: number;
  index: IndexState;
}

export function BulkBar({ selection, total, index }: BulkBarProps): ReactNode {
  // The question stays about the tools that were selected when it was put.
  const [asked, ask] = useState<(typeof ACTIONS)[number] & Pick<BulkProps, "target" | "tools">>();
  const tools = formatCount(selection.count, "tool");
  const more = total > 0 && total !== selection.count && (
    <button type="button" className="link ml-3" onClick={selection.selectAll}>
      Select all {formatNumber(total)}
    </button>
  );
  return (
    <SelectionBar what={tools} more={more} onClear={selection.clear}>
      {ACTIONS.map((action) => (
        <Button
          key={action.label}
          size="sm"
          onClick={() => ask({ ...action, tools, target: selection.target(index) })}
        >
          {action.label}
        </Button>
      ))}
      {asked && (
        <asked.Dialog
          target={asked.target}
          tools={asked.tools}
          onDone={selection.clear}
          onClose={() => ask(undefined)}
        />
      )}
    </SelectionBar>
  );
}
