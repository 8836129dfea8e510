import { Lock, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Id } from "@/components/ui/code";
import type { Column } from "@/components/ui/data-table";
import type { FoundTool } from "@/lib/discovery/operator-search/tool-search";
import { CatchAllMark, ClassName, StatusBadge } from "./marks";

export const COLUMNS: Column<FoundTool>[] = [
  { header: "Tool", className: "w-full max-w-0", cell: (tool) => <Naming tool={tool} /> },
  {
    header: "Domain",
    hideBelow: "xl",
    cell: ({ domain }) => <span className="block max-w-32 truncate text-muted">{domain}</span>,
  },
  { header: "Class", hideBelow: "sm", cell: (tool) => <ClassName sideEffect={tool.class} /> },
  {
    header: "Card",
    hideBelow: "md",
    cell: ({ hasCard, drafted }) =>
      hasCard ? (
        "Written"
      ) : drafted ? (
        <span className="whitespace-nowrap">Model-written</span>
      ) : (
        <span className="text-muted">Missing</span>
      ),
  },
  { header: "Status", cell: (tool) => <Status tool={tool} /> },
];

function Naming({ tool }: { tool: FoundTool }): ReactNode {
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-2">
        <Id className="font-medium">{tool.id}</Id>
        {tool.catchAll && <CatchAllMark />}
        {tool.hasRule && (
          <Badge className="max-sm:hidden">
            <Lock /> Own rule
          </Badge>
        )}
        {tool.needsApproval && (
          <Badge className="max-sm:hidden">
            <ShieldCheck /> Approval
          </Badge>
        )}
      </span>
      <span className="block truncate text-muted text-xs">{tool.summary}</span>
    </>
  );
}

/** Nearly every tool is active, so only the other states take colour. */
function Status({ tool }: { tool: FoundTool }): ReactNode {
  return (
    <span className="flex flex-col items-start gap-1">
      {tool.status.map((status) =>
        status === "active" ? (
          <span key={status} className="text-muted">
            Active
          </span>
        ) : (
          <StatusBadge key={status} status={status} />
        ),
      )}
    </span>
  );
}
