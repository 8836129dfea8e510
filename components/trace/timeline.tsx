"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { Ban, BookOpenText, Braces, Play, Search, Zap } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef } from "react";
import type { Tone } from "@/components/ui/badge";
import { cn } from "@/components/ui/class-names";
import { formatDuration } from "@/components/ui/format";
import type { AnyDetail } from "@/lib/traces/event";
import { lookedUpBy } from "@/lib/traces/look-up";
import { outcomeOf } from "./outcomes";
import { type TracedRequest, titleOf } from "./requests";

const ICONS = { start: Play, search: Search, call: Zap, read: BookOpenText, turned_away: Ban };
const BARS: Partial<Record<Tone, string>> = { danger: "bg-danger", warn: "bg-warn-solid" };
const WORDS: Partial<Record<Tone, string>> = {
  danger: "font-medium text-danger",
  warn: "font-medium text-warn",
};

/** In pixels. Knowing each row's height lets the list draw only those in view. */
const HEADING_HEIGHT = 42;
const STAGE_HEIGHT = 22;

interface TimelineProps {
  requests: readonly TracedRequest[];
  selected: TracedRequest | undefined;
  onSelect: (request: TracedRequest) => void;
  startedAt: string;
}

export function Timeline({ requests, selected, onSelect, startedAt }: TimelineProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: requests.length,
    getScrollElement: () => list.current,
    estimateSize: (index) => HEADING_HEIGHT + STAGE_HEIGHT * (requests[index]?.events.length ?? 0),
    // A new function makes the list measure again, as it must when a request gains an event.
    getItemKey: useCallback((index: number) => requests[index]?.key ?? index, [requests]),
    overscan: 6,
  });
  const at = requests.findIndex(({ key }) => key === selected?.key);
  useEffect(() => {
    if (at >= 0) rows.scrollToIndex(at);
  }, [at, rows]);

  function move(event: KeyboardEvent): void {
    const last = requests.length - 1;
    const to = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + 10,
      PageUp: at - 10,
      Home: 0,
      End: last,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const next = requests[Math.max(0, Math.min(to, last))];
    if (next) onSelect(next);
  }

  const drawn = rows.getVirtualItems();
  return (
    <div
      ref={list}
      role="listbox"
      aria-label="Timeline"
      aria-activedescendant={drawn.some(({ index }) => index === at) ? `request-${at}` : undefined}
      tabIndex={0}
      onKeyDown={move}
      className="group max-h-80 overflow-y-auto outline-none lg:max-h-[calc(100dvh-6rem)]"
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {drawn.map(({ index, start, size }) => {
          const request = requests[index];
          return (
            request && (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
              <div
                key={request.key}
                id={`request-${index}`}
                role="option"
                tabIndex={-1}
                aria-selected={index === at}
                aria-posinset={index + 1}
                aria-setsize={requests.length}
                onFocus={() => list.current?.focus({ preventScroll: true })}
                onClick={() => onSelect(request)}
                style={{ top: start, height: size }}
                className="absolute inset-x-0 cursor-pointer border-b px-4 pt-2 not-aria-selected:hover:bg-subtle/60 aria-selected:bg-accent-soft aria-selected:shadow-[inset_2px_0_var(--accent)] group-focus-visible:aria-selected:shadow-[inset_0_0_0_2px_var(--accent)]"
              >
                <RequestRow request={request} startedAt={startedAt} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

/** "+0:03.2" from the run's start. */
function formatOffset(ms: number): string {
  const tenths = Math.round(Math.max(ms, 0) / 100);
  return `+${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function fittingOf({ shortened, projectedBy, attempted }: AnyDetail): string {
  if (attempted === "read") return "";
  if (shortened) return ", shortened";
  return projectedBy ? ", projected" : "";
}

function RequestRow({
  request,
  startedAt,
}: {
  request: TracedRequest;
  startedAt: string;
}): ReactNode {
  const { kind, events, first, failed, durationMs } = request;
  const isLookUp = lookedUpBy(first) !== undefined;
  const Icon = isLookUp ? Braces : ICONS[kind];
  const shareOf = (ms: number): string => `${(ms / (durationMs || 1)) * 100}%`;
  return (
    <>
      <div className="flex h-6 items-center gap-2">
        <Icon className={cn("size-3.5 shrink-0", failed ? "text-danger" : "text-muted")} />
        <span
          className={cn(
            "flex-1 truncate font-medium",
            (kind === "call" || isLookUp) && "font-mono text-xs",
          )}
        >
          {titleOf(request)}
        </span>
        <span className="text-muted text-xs tabular-nums">
          {formatOffset(Date.parse(first.at) - Date.parse(startedAt))}
        </span>
      </div>
      {events.map((event, index) => {
        const { label, tone } = outcomeOf(event);
        const before = events.slice(0, index).reduce((sum, one) => sum + one.durationMs, 0);
        return (
          <div
            key={event.stage}
            style={{ height: STAGE_HEIGHT }}
            className="ml-1.5 flex items-center gap-2 border-line-strong border-l pl-4 text-muted text-xs"
          >
            <span className="w-14 shrink-0">{event.stage}</span>
            <span className={cn("min-w-32 shrink-0 whitespace-nowrap", WORDS[tone])}>
              {label}
              {fittingOf(event.detail)}
            </span>
            <span className="flex flex-1">
              <span style={{ width: shareOf(before) }} />
              <span
                style={{ width: shareOf(event.durationMs) }}
                className={cn("h-1.5 min-w-0.5 rounded-full", BARS[tone] ?? "bg-accent/60")}
              />
            </span>
            <span className="w-12 shrink-0 whitespace-nowrap text-right tabular-nums">
              {formatDuration(event.durationMs)}
            </span>
          </div>
        );
      })}
    </>
  );
}
