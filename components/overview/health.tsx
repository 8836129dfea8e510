import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { sourceHref } from "@/components/shell/navigation";
import { INDEX_STATES } from "@/components/tools/index-status";
import { reviewHref } from "@/components/tools/review/review-link";
import type { Tone } from "@/components/ui/badge";
import { StatusDot } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { LinkRow } from "./link-row";

type Overview = Reply<"GET /api/v1/overview">;
type Sources = Overview["sources"];

export function Health({ overview }: { overview: Overview }): ReactNode {
  const { discovery, sources } = overview;
  const index = INDEX_STATES[overview.toolIndex];
  return (
    <Section title="Health" flush>
      <ul className="divide-y">
        <LinkRow href="/preview" label="Discovery" detail={rankingOf(discovery)}>
          <StatusDot tone={discovery.status === "ok" ? "ok" : "warn"}>
            {discovery.status === "ok" ? "Healthy" : "Degraded"}
          </StatusDot>
        </LinkRow>
        <Synchronizer sources={sources} />
        <Service sources={sources} />
        <Backends sources={sources} />
        <LinkRow href="/tools" label="Console search" detail={index.detail}>
          <StatusDot tone={index.tone}>{index.label}</StatusDot>
        </LinkRow>
      </ul>
    </Section>
  );
}

function rankingOf({ ranker, model, pending = 0, reason }: Overview["discovery"]): string {
  if (ranker === "lexical") return `Ranks by words alone. ${reason ?? ""}`;
  const behind = pending > 0 ? `; ${formatCount(pending, "tool")} still to embed` : "";
  return `Ranks by words and by meaning, with ${model}${behind}`;
}

/** The one source that needs a look, or else the list. */
function hrefOf([first, second]: Sources): string {
  return first && !second ? sourceHref(first.name) : "/sources";
}

function Synchronizer({ sources }: { sources: Sources }): ReactNode {
  const behind = sources.filter(({ sync }) => sync !== "ok" && sync !== "running");
  const running = sources.some(({ sync }) => sync === "running");
  const tools = sources.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const detail =
    behind.map(({ name, sync }) => `${name}: ${sync}`).join(", ") ||
    `${formatCount(tools, "tool")} from ${formatCount(sources.length, "source")}`;
  return (
    <LinkRow href={hrefOf(behind)} label="Synchronizer" detail={detail}>
      {behind.length > 0 ? (
        <StatusDot tone="warn">{behind.length} behind</StatusDot>
      ) : (
        <StatusDot tone={running ? "accent" : "ok"}>{running ? "Syncing" : "In step"}</StatusDot>
      )}
    </LinkRow>
  );
}

function Service({ sources }: { sources: Sources }): ReactNode {
  const stopped = sources.filter(({ outOfService }) => outOfService > 0);
  const count = stopped.reduce((sum, { outOfService }) => sum + outOfService, 0);
  const detail =
    count > 0
      ? `No run gets them until they are reviewed: ${stopped.map(({ name }) => name).join(", ")}`
      : "No tool is kept from runs by a review";
  return (
    <LinkRow href={count > 0 ? reviewHref() : "/tools"} label="Catalog" detail={detail}>
      <StatusDot tone={count > 0 ? "warn" : "ok"}>
        {count > 0 ? `${formatCount(count, "tool")} out of service` : "In service"}
      </StatusDot>
    </LinkRow>
  );
}

function Backends({ sources }: { sources: Sources }): ReactNode {
  const down = sources.filter(({ health }) => health === "down");
  const up = sources.filter(({ health }) => health === "up").length;
  const unasked = sources.length - up;
  const partly = sources.filter(({ outages }) => outages > 0);
  const names = (some: Sources): string => some.map(({ name }) => name).join(", ");
  let tone: Tone = "ok";
  let state = "None down";
  let detail = `${up} answering${unasked > 0 ? `, ${unasked} not called yet` : ""}`;
  if (down.length > 0) {
    [tone, state] = ["danger", `${down.length} down`];
    detail = `Search leaves out the tools of ${names(down)}`;
  } else if (partly.length > 0) {
    [tone, state] = ["warn", `${partly.length} partly down`];
    detail = `Some tenants cannot reach ${names(partly)}`;
  }
  return (
    <LinkRow href={hrefOf(down.length > 0 ? down : partly)} label="Backends" detail={detail}>
      <StatusDot tone={tone}>{state}</StatusDot>
    </LinkRow>
  );
}
