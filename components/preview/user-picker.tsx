"use client";

import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/class-names";
import { Input } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/relative-time";
import { type Loadable, QueryState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { Side } from "./use-side";

const SHOWN_AT_FIRST = 8;
const RUNS_READ = 100;

interface Choice {
  tenant: string;
  user: string;
  note: ReactNode;
  who: Parameters<Side["choose"]>[0];
}

interface UserPickerProps {
  /** A user from the directory takes its agent and workflow from this. */
  base: Side["request"];
  onChoose: Side["choose"];
}

export function UserPicker({ base, onChoose }: UserPickerProps): ReactNode {
  const [text, setText] = useState("");
  const q = useDebounced(text.trim());
  const hasDirectory = useMay("GET /api/v1/directory");
  const directory = useApiQuery(
    "GET /api/v1/directory",
    { query: { q, limit: 50 } },
    { keepPrevious: true, enabled: hasDirectory },
  );
  const runs = useApiQuery("GET /api/v1/runs", { query: { kind: "agent", limit: RUNS_READ } });

  const users = directory.data?.items.flatMap(({ tenant, user, facts }): Choice[] => {
    const note = facts.suspended ? "Suspended" : facts.roles?.join(", ");
    return user
      ? [{ tenant, user, note, who: { ...base, principal: { tenantId: tenant, userId: user } } }]
      : [];
  });
  const recent = runs.data?.items
    .filter(({ tenantId, userId }) =>
      `${tenantId} ${userId}`.toLowerCase().includes(q.toLowerCase()),
    )
    .filter(
      (run, at, all) =>
        at ===
        all.findIndex(
          (one) =>
            one.tenantId === run.tenantId && one.userId === run.userId && one.agent === run.agent,
        ),
    )
    .map((run) => ({
      tenant: run.tenantId,
      user: run.userId,
      who: run.id,
      note: (
        <>
          {run.agent} <RelativeTime at={run.createdAt} />
        </>
      ),
    }));
  return (
    <div className="@container flex flex-col gap-3">
      <Input
        type="search"
        aria-label="Find a user or tenant"
        placeholder="Find a user or tenant"
        maxLength={256}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className={cn("grid grid-cols-1 gap-x-6 gap-y-3", hasDirectory && "@lg:grid-cols-2")}>
        {hasDirectory && (
          <Choices
            title="In the directory"
            query={{ ...directory, data: users }}
            cutShort={
              directory.data?.nextCursor && "The directory has more. Type a name to find them."
            }
            onChoose={onChoose}
          />
        )}
        <Choices
          title="From recent runs"
          query={{ ...runs, data: recent }}
          cutShort={
            runs.data?.nextCursor &&
            `From the latest ${RUNS_READ} runs. For an older one, open it under Runs.`
          }
          onChoose={onChoose}
        />
      </div>
    </div>
  );
}

function Choices(props: {
  title: string;
  query: Loadable<Choice[]>;
  /** What to say if there are more than `query` holds. */
  cutShort: string | undefined;
  onChoose: Side["choose"];
}): ReactNode {
  const { title, query, cutShort, onChoose } = props;
  const [showsAll, setShowsAll] = useState(false);
  const folded = showsAll ? 0 : Math.max((query.data?.length ?? 0) - SHOWN_AT_FIRST, 0);
  return (
    <div>
      <p className="mb-1 text-muted text-xs">{title}</p>
      <QueryState
        query={query}
        isEmpty={(choices) => choices.length === 0}
        empty={<p className="py-1.5 text-muted">Nobody. You can describe a user instead.</p>}
      >
        {(choices) => (
          <ul aria-label={title} className="-mx-2">
            {choices.slice(0, choices.length - folded).map(({ tenant, user, note, who }) => (
              <li key={JSON.stringify(who)}>
                <button
                  type="button"
                  onClick={() => onChoose(who)}
                  className="flex h-8 w-full items-center justify-between gap-3 rounded-md px-2 text-left hover:bg-subtle"
                >
                  <span className="max-w-2/3 shrink-0 truncate">
                    <span className="font-medium">{user}</span>{" "}
                    <span className="text-muted">at {tenant}</span>
                  </span>{" "}
                  <span className="truncate text-muted text-xs">{note}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
      {folded > 0 ? (
        <Button size="sm" className="mt-1.5" onClick={() => setShowsAll(true)}>
          Show {folded} more
        </Button>
      ) : (
        cutShort && <p className="mt-1.5 text-muted text-xs">{cutShort}</p>
      )}
    </div>
  );
}
