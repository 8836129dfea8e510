import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { SideEffect } from "@/lib/catalog/definition";
import type { ToolStatus } from "@/lib/catalog/tool-status";

export const STATUSES: Record<ToolStatus, { label: string; tone: Tone }> = {
  active: { label: "Active", tone: "ok" },
  pending: { label: "Pending", tone: "accent" },
  deprecated: { label: "Deprecated", tone: "warn" },
  revoked: { label: "Revoked", tone: "danger" },
  disabled: { label: "Disabled", tone: "neutral" },
  removed: { label: "Removed", tone: "neutral" },
};

export const CLASSES: Record<SideEffect, string> = {
  read: "Read",
  write: "Write",
  destructive: "Destructive",
  unknown: "Unknown",
};

export const CATCH_ALL =
  "Its caller chooses what it does (a URL, a command or a query), which no access rule can see.";

export function StatusBadge({ status }: { status: ToolStatus }): ReactNode {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

export function ClassName({ sideEffect }: { sideEffect: SideEffect }): ReactNode {
  const colours = { read: "text-muted", write: "", destructive: "text-danger", unknown: "" };
  return <span className={colours[sideEffect]}>{CLASSES[sideEffect]}</span>;
}

export function CatchAllMark(): ReactNode {
  return (
    <Badge tone="warn" title={CATCH_ALL}>
      <TriangleAlert /> Catch-all
    </Badge>
  );
}
