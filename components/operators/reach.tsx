import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Id } from "@/components/ui/code";
import { ROLES, type Role } from "./roles";

const MOST_SHOWN = 5;

/** Sources, tenants or groups in a table's cell. */
export function Names({ names }: { names: readonly string[] }): ReactNode {
  const rest = names.slice(MOST_SHOWN);
  return (
    <>
      {names.slice(0, MOST_SHOWN).map((name) => (
        <Id key={name} className="rounded bg-subtle px-1.5 py-0.5">
          {name}
        </Id>
      ))}
      {rest.length > 0 && (
        <details className="text-muted text-xs">
          <summary className="cursor-pointer">{rest.length} more</summary>
          {rest.join(", ")}
        </details>
      )}
    </>
  );
}

export function RoleAndSources(props: { role: Role | null; sources?: string[] }): ReactNode {
  const { role, sources = [] } = props;
  if (!role) return <Badge>No access</Badge>;
  return (
    <div className="flex flex-wrap items-center gap-1">
      <Badge tone={role === "admin" ? "accent" : "neutral"}>{ROLES[role].label}</Badge>
      {sources.length > 0 && <span className="text-muted text-xs">of</span>}
      <Names names={sources} />
    </div>
  );
}
