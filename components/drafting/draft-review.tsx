"use client";

import { History, PenLine, RefreshCw } from "lucide-react";
import { parseAsNativeArrayOf, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useApiPages } from "@/components/api/hooks";
import { useMay } from "@/components/shell/operator";
import { SelectionBar } from "@/components/tools/selection-bar";
import { Button } from "@/components/ui/button";
import { QueryTable } from "@/components/ui/data-table";
import { formatCount, formatNumber } from "@/components/ui/format";
import { SearchInput, Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { DraftStatus } from "@/lib/drafting/drafting";
import { AcceptDialog, RejectDialog, type Selection, WithdrawDialog } from "./decisions";
import { COLUMNS } from "./draft-columns";
import { OpenedDraft } from "./opened-draft";
import type { CardDraft, DraftingProps } from "./use-drafting";

const STATUSES: Record<DraftStatus, { label: string; verbs: Verb[]; none: string }> = {
  proposed: {
    label: "To review",
    verbs: ["Reject", "Accept"],
    none: "Drafts wait here once an admin has had them written or imported them, under Draft cards above.",
  },
  accepted: {
    label: "Accepted",
    verbs: ["Withdraw"],
    none: "Search uses a draft once it is accepted under To review.",
  },
  rejected: {
    label: "Rejected",
    verbs: ["Accept"],
    none: "A draft that is rejected stays here, and can still be accepted.",
  },
  withdrawn: {
    label: "Withdrawn",
    verbs: ["Accept"],
    none: "A draft that is taken out of search stays here, and can be accepted again.",
  },
};
const DIALOGS = { Accept: AcceptDialog, Reject: RejectDialog, Withdraw: WithdrawDialog };
type Verb = keyof typeof DIALOGS;

const PARAMS = {
  status: parseAsStringLiteral(Object.keys(STATUSES) as DraftStatus[]).withDefault("proposed"),
  q: parseAsString.withDefault(""),
  tick: parseAsNativeArrayOf(parseAsString),
  draft: parseAsString,
};

/** A tick is for the lines that were read, so a tool that is drafted again loses it. */
function keyOf({ toolId, revision }: CardDraft): string {
  return `${toolId} ${revision}`;
}

export function DraftReview({ source, overview }: DraftingProps): ReactNode {
  const accept = useMay("POST /api/v1/sources/{name}/drafts/replay")
    ? "Replay and accept"
    : "Accept";
  const mayDecide = useMay("POST /api/v1/sources/{name}/drafts/accept");
  const [{ status, q, tick, draft }, setUrl] = useQueryStates(PARAMS);
  const text = useDebounced(q.trim());
  const list = useApiPages("GET /api/v1/sources/{name}/drafts", {
    params: { name: source },
    query: { status, q: text, limit: 50 },
  });
  const { items = [], total = 0, upTo = 0 } = list.data ?? {};
  const [deciding, decide] = useState<{ verb: Verb; selection: Selection; count: number }>();
  const Decision = deciding && DIALOGS[deciding.verb];
  const { verbs, none } = STATUSES[status];
  const isSettled = !list.isPlaceholderData && text === q.trim();
  // Only those in view: nothing is decided unseen, and a page of ticks fits in a URL.
  const ticked = items.filter((one) => tick.includes(keyOf(one)));

  // Rows do not move while they are read. They follow only into an empty list, or when a job ends.
  const counted = overview.drafts[status];
  const isDrafting = overview.jobs.cards?.status === "running";
  const catchUp = useEffectEvent(() => ticked.length === 0 && list.data && void list.refetch());
  const isEmpty = total === 0;
  useEffect(() => void (isEmpty && counted > 0 && catchUp()), [isEmpty, counted]);
  useEffect(() => void (!isDrafting && catchUp()), [isDrafting]);
  const isBehind = !text && !isEmpty && !list.isFetching && counted !== total;

  const isPastEnd = isSettled && list.data?.items.length === 0 && list.paging.page > 1;
  const turnBack = useEffectEvent(() => list.paging.previous?.());
  useEffect(() => void (isPastEnd && turnBack()), [isPastEnd]);

  // The pager is a long way below the first row.
  const top = useRef<HTMLElement>(null);
  const firstRow = items[0]?.toolId;
  useEffect(() => {
    const isPassed = (top.current?.getBoundingClientRect().top ?? 0) < 0;
    if (firstRow && isPassed) top.current?.scrollIntoView();
  }, [firstRow]);

  function decideAll(verb: Verb): void {
    if (status !== "accepted") decide({ verb, selection: { upTo, status }, count: total });
  }
  function decideTicked(verb: Verb): void {
    const chosen = ticked.map(({ toolId, revision }) => ({ toolId, revision }));
    decide({ verb, selection: { items: chosen }, count: chosen.length });
  }
  const canDecideAll = !text && !isEmpty && status !== "accepted";

  return (
    <section ref={top} aria-label="Drafts" className="flex scroll-mt-16 flex-col gap-3">
      <Toolbar>
        <Select
          aria-label="Status"
          className="w-44"
          value={status}
          onChange={({ target }) => setUrl({ status: target.value as DraftStatus, tick: null })}
        >
          {Object.entries(STATUSES).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label} ({formatNumber(overview.drafts[value as DraftStatus])})
            </option>
          ))}
        </Select>
        <SearchInput
          label="Filter by tool or phrase"
          className="min-w-40 flex-1 sm:max-w-xs"
          maxLength={200}
          value={q}
          onChange={({ target }) => setUrl({ q: target.value, tick: null })}
        />
        {isBehind && (
          <Button onClick={() => list.refetch()}>
            <RefreshCw /> Show all {formatNumber(counted)}
          </Button>
        )}
        <div className="ml-auto flex flex-wrap gap-2">
          {canDecideAll &&
            (mayDecide ? (
              verbs.map((verb) => (
                <Button
                  key={verb}
                  variant={verb === "Accept" ? "primary" : "secondary"}
                  disabled={!isSettled}
                  onClick={() => decideAll(verb)}
                >
                  {verb === "Accept" ? `${accept} all ${formatNumber(total)}` : "Reject all"}
                </Button>
              ))
            ) : (
              <Button disabled={!isSettled} onClick={() => decideAll("Accept")}>
                <History /> Replay all {formatNumber(total)}
              </Button>
            ))}
        </div>
      </Toolbar>
      <QueryTable
        label="Drafts"
        query={list}
        columns={COLUMNS}
        rowKey={keyOf}
        onOpen={({ toolId }) => setUrl({ draft: toolId }, { history: "push" })}
        selection={
          mayDecide
            ? { keys: ticked.map(keyOf), onChange: (keys) => setUrl({ tick: keys }) }
            : undefined
        }
        empty={
          <EmptyState icon={PenLine} title={text ? "No draft matches" : "No drafts here"}>
            {text ? "Try another word, or another status." : none}
            {!text && status !== "accepted" && overview.drafts.accepted > 0 && (
              <p className="mt-2">
                Search uses{" "}
                <button
                  type="button"
                  className="link"
                  onClick={() => setUrl({ status: "accepted" })}
                >
                  {formatCount(overview.drafts.accepted, "accepted draft")}
                </button>
                .
              </p>
            )}
          </EmptyState>
        }
      />
      {mayDecide && ticked.length > 0 && (
        <SelectionBar
          what={formatCount(ticked.length, "draft")}
          onClear={() => setUrl({ tick: null })}
        >
          {verbs.map((verb) => (
            <Button
              key={verb}
              size="sm"
              variant={verb === "Accept" ? "primary" : "secondary"}
              onClick={() => decideTicked(verb)}
            >
              {verb === "Accept" ? accept : verb}
            </Button>
          ))}
        </SelectionBar>
      )}
      {Decision && (
        <Decision
          source={source}
          selection={deciding.selection}
          count={deciding.count}
          onDone={() => setUrl({ tick: null })}
          onClose={() => decide(undefined)}
        />
      )}
      {draft && (
        <OpenedDraft
          key={draft}
          source={source}
          toolId={draft}
          onClose={() => setUrl({ draft: null })}
        />
      )}
    </section>
  );
}
