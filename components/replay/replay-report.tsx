import Link from "next/link";
import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { runHref } from "@/components/shell/navigation";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { formatCount, formatNumber } from "@/components/ui/format";
import { StatTile } from "@/components/ui/stat-tile";
import { AnswerChange, ToolChanges } from "./tool-changes";

type Replay = Reply<"POST /api/v1/replays">;

// Links open beside the page, which holds a draft that leaving would lose.
const LINK = { target: "_blank", prefetch: false, className: "hover:text-accent hover:underline" };

interface ReplayReportProps {
  replay: Replay;
  /** Nobody's access can change, so that is left out. */
  wordingOnly?: boolean;
}

export function ReplayReport({ replay, wordingOnly }: ReplayReportProps): ReactNode {
  const { runs, searches, cases } = replay;
  return (
    <>
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        {!wordingOnly && (
          <StatTile
            label="Access"
            value={formatCount(runs.changed, "user")}
            hint={`${runs.losing} lose, ${runs.gaining} gain, in ${formatCount(runs.replayed, "run")}`}
          />
        )}
        <StatTile
          label="Answers"
          value={formatCount(searches.changed, "search", "searches")}
          hint={`of ${formatNumber(searches.replayed)} replayed`}
        />
        <StatTile
          label="Eval cases"
          value={
            <span className={cases.broken > 0 ? "text-danger" : undefined}>
              {formatNumber(cases.broken)} broken
            </span>
          }
          hint={`${formatNumber(cases.fixed)} fixed, of ${formatNumber(cases.replayed)}`}
        />
      </div>
      <Notes replay={replay} />
      <Changes title="Cases that change" total={cases.broken + cases.fixed}>
        {cases.items.map((item, index) => (
          <CaseRow key={index} item={item} />
        ))}
      </Changes>
      <Changes title="Who gains or loses tools" total={runs.changed}>
        {runs.users.map((user) => (
          <UserRow key={user.runId} user={user} />
        ))}
      </Changes>
      <Changes title="Searches that answer differently" total={searches.changed}>
        {searches.items.map((search) => (
          <SearchRow key={search.requestId} search={search} />
        ))}
      </Changes>
    </>
  );
}

function Notes({ replay: { runs, searches, cases } }: { replay: Replay }): ReactNode {
  const partial = Object.entries({ runs, searches, cases }).filter(([, part]) => !part.complete);
  const unchanged = runs.changed + searches.changed + cases.broken + cases.fixed === 0;
  return (
    <>
      {runs.replayed + cases.replayed === 0 ? (
        <Callout>There is nothing to replay yet. Start a run, or store a dataset in Evals.</Callout>
      ) : (
        unchanged && <Callout tone="ok">Nothing that was replayed changes.</Callout>
      )}
      {runs.contextExpired > 0 && (
        <Callout tone="warn">
          The encrypted context of {formatCount(runs.contextExpired, "run")} has expired. A
          condition on <code>context</code> or <code>input</code> sees them empty, so it may decide
          otherwise than it would have.
        </Callout>
      )}
      {searches.expired > 0 && (
        <Callout>
          {formatCount(searches.expired, "search", "searches")} could not be replayed, because the
          text has expired.
        </Callout>
      )}
      {partial.length > 0 && (
        <Callout>
          This is a sample: there are more {partial.map(([name]) => name).join(" and ")} than one
          replay takes.
        </Callout>
      )}
    </>
  );
}

function Changes(props: { title: string; total: number; children: ReactNode[] }): ReactNode {
  const { title, total, children } = props;
  if (total === 0) return null;
  const cut = total > children.length && `The first ${children.length} of ${formatNumber(total)}`;
  return (
    <Section title={title} description={cut} flush>
      <ul className="divide-y *:flex *:flex-col *:gap-1.5 *:px-4 *:py-2.5">{children}</ul>
    </Section>
  );
}

function Heading({ children, aside }: { children: ReactNode; aside: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <span className="wrap-anywhere line-clamp-3 font-medium">{children}</span>
      <span className="wrap-anywhere text-muted text-xs">{aside}</span>
    </div>
  );
}

function UserRow({ user }: { user: Replay["runs"]["users"][number] }): ReactNode {
  const aside = `${formatCount(user.runs, "run")}${user.contextExpired ? " · context expired" : ""}`;
  return (
    <li>
      <Heading aside={aside}>
        <Link href={runHref(user.runId)} {...LINK}>
          {user.tenantId} / {user.userId}
        </Link>
      </Heading>
      <ToolChanges change="lost" tools={user.lost} called={user.lostAndCalled} />
      <ToolChanges change="gained" tools={user.gained} />
    </li>
  );
}

function SearchRow({ search }: { search: Replay["searches"]["items"][number] }): ReactNode {
  return (
    <li>
      <Heading aside={`${search.tenantId} / ${search.userId}`}>
        <Link href={`${runHref(search.runId)}?request=${search.requestId}`} {...LINK}>
          {search.query}
        </Link>
      </Heading>
      <AnswerChange before={search.before} after={search.after} />
    </li>
  );
}

function CaseRow({ item }: { item: Replay["cases"]["items"][number] }): ReactNode {
  const broken = item.change === "broken";
  return (
    <li>
      <Heading aside={item.dataset}>
        <Badge tone={broken ? "danger" : "ok"} className="mr-2">
          {broken ? "Would fail" : "Would pass"}
        </Badge>
        {item.query}
      </Heading>
      <p className="wrap-anywhere text-muted text-xs">
        {broken ? "With the draft" : "Today"}: {item.reason}
      </p>
      <AnswerChange before={item.before} after={item.after} />
    </li>
  );
}
