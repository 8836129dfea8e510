import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "@/components/api/routes";
import { Added, Removed, WordDiff } from "@/components/tool/diff";
import { Badge } from "@/components/ui/badge";
import { Id } from "@/components/ui/code";
import type { Column } from "@/components/ui/data-table";

export type Waiting = Item<"GET /api/v1/reviews">;
type Change = Waiting["changes"][number];

const PARTS: Record<Change["part"], string> = {
  class: "Class",
  address: "Address",
  description: "Description",
  operation: "Operation",
  inputSchema: "Input schema",
  outputSchema: "Output schema",
  overlay: "Overlay",
};

/** A longer description would bury the other rows. */
const LONGEST_QUOTE = 400;

export const COLUMNS: Column<Waiting>[] = [
  { header: "Tool", className: "py-2 md:w-2/5 md:align-top", cell: (row) => <Naming row={row} /> },
  {
    header: "What changes",
    hideBelow: "md",
    className: "py-2 align-top",
    cell: (row) => <Changes row={row} />,
  },
];

function Naming({ row }: { row: Waiting }): ReactNode {
  const { id, version, activeVersion, comparedWith, needsCare, explanation } = row;
  const meanwhile = comparedWith ? "out of service" : "new tool";
  return (
    <span className="flex flex-col gap-0.5">
      <Id className="font-medium">{id}</Id>
      <span className="text-muted text-xs">
        Version {version} · {activeVersion ? `version ${activeVersion} stays active` : meanwhile}
      </span>
      {needsCare && (
        <span className="wrap-anywhere flex gap-1.5 text-warn text-xs">
          <TriangleAlert className="mt-0.5 size-3 shrink-0" /> {explanation}
        </span>
      )}
      <span className="mt-1 md:hidden">
        <Changes row={row} />
      </span>
    </span>
  );
}

function Changes({ row: { changes, comparedWith } }: { row: Waiting }): ReactNode {
  if (changes.length === 0) {
    return <span className="text-muted text-xs">Nothing, from version {comparedWith}</span>;
  }
  return (
    <div className="grid gap-x-3 gap-y-1 text-xs md:grid-cols-[6rem_minmax(0,1fr)]">
      {changes.map((change) => (
        <div key={change.part} className="contents">
          <span className="text-muted">{PARTS[change.part]}</span>
          <Quote {...change} />
        </div>
      ))}
    </div>
  );
}

function Quote({ part, before = "", after }: Change): ReactNode {
  if (after === undefined || Math.max(before.length, after.length) > LONGEST_QUOTE) {
    return <Badge className="justify-self-start">Open to compare</Badge>;
  }
  if (part === "description") return <WordDiff before={before} after={after} />;
  return (
    <span className="wrap-anywhere">
      {before && <Removed>{before}</Removed>} <Added>{after}</Added>
    </span>
  );
}
