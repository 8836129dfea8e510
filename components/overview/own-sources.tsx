import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { sourceHref } from "@/components/shell/navigation";
import { StatusDot, type Tone } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { LinkRow } from "./link-row";

type Source = Reply<"GET /api/v1/overview">["sources"][number];

/** The worst thing first. */
function stateOf({ health, sync, outOfService, outages }: Source): [Tone, string] {
  if (health === "down") return ["danger", "Backend down"];
  if (sync !== "ok" && sync !== "running") return ["warn", `Sync ${sync}`];
  if (outOfService > 0) return ["warn", `${formatCount(outOfService, "tool")} out of service`];
  if (outages > 0) return ["warn", "Partly down"];
  return sync === "running" ? ["accent", "Syncing"] : ["ok", "In service"];
}

function SourceRow({ source }: { source: Source }): ReactNode {
  const { name, toolCount, syncedAt } = source;
  const [tone, state] = stateOf(source);
  const detail = (
    <>
      {formatCount(toolCount, "tool")}
      {syncedAt && (
        <>
          , synced <RelativeTime at={syncedAt} />
        </>
      )}
    </>
  );
  return (
    <LinkRow href={sourceHref(name)} label={name} detail={detail}>
      <StatusDot tone={tone}>{state}</StatusDot>
    </LinkRow>
  );
}

export function OwnSources({ names, sources }: { names: string[]; sources: Source[] }): ReactNode {
  const absent = names.filter((name) => !sources.some((source) => source.name === name));
  return (
    <Section title="Your sources" flush>
      <ul className="divide-y">
        {sources.map((source) => (
          <SourceRow key={source.name} source={source} />
        ))}
        {absent.map((name) => (
          <LinkRow key={name} href="/sources?add=true" label={name} detail="Yours to add">
            <StatusDot>Not added yet</StatusDot>
          </LinkRow>
        ))}
      </ul>
    </Section>
  );
}
