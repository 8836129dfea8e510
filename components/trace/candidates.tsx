"use client";

import type { ReactNode } from "react";
import { cn } from "@/components/ui/class-names";
import { SIGNALS } from "@/lib/discovery/signals";
import type { Candidate } from "@/lib/traces/event";

const MEANINGS: Record<string, string> = SIGNALS;

interface CandidatesProps {
  label: string;
  candidates: readonly Candidate[];
  /** A candidate's name, and whatever stands beside it. */
  heading: (candidate: Candidate) => ReactNode;
  firstRank?: number;
  activeId?: string;
  /** The line that a brief one was given as, where that is known. */
  summaryOf?: (candidate: Candidate) => string | undefined;
  /** Added to what is said above the first brief one. */
  briefNote?: string;
}

/** The signals that any of them has, the weightiest first, so that columns line up down the list. */
function signalsOf(candidates: readonly Candidate[]): [name: string, peak: number][] {
  const peaks = new Map<string, number>();
  for (const [name, share] of candidates.flatMap(({ signals = {} }) => Object.entries(signals))) {
    peaks.set(name, Math.max(peaks.get(name) ?? 0, Math.abs(share)));
  }
  return [...peaks].sort(([, a], [, b]) => b - a);
}

/** Ranked tools, each with the signals that add up to its score. */
export function Candidates({
  label,
  candidates,
  heading,
  firstRank = 1,
  activeId,
  summaryOf,
  briefNote,
}: CandidatesProps): ReactNode {
  const signals = signalsOf(candidates);
  const peak = signals[0]?.[1] ?? 1;
  const firstBrief = candidates.find(({ brief }) => brief);
  return (
    <div className="flex flex-col gap-2">
      <ol aria-label={label} className="divide-y overflow-clip rounded-md border">
        {candidates.map((candidate, index) => (
          <li key={candidate.id}>
            {candidate === firstBrief && (
              <p className="border-b bg-canvas px-3 py-1.5 text-muted text-xs">
                From here on, one line each and no schema. {briefNote}
              </p>
            )}
            <div
              className={cn(
                "relative flex gap-2.5 px-3 py-2.5",
                candidate.id === activeId && "bg-accent-soft",
              )}
            >
              <span className="w-4 shrink-0 text-muted tabular-nums">{firstRank + index}</span>
              <div className="min-w-0 flex-1">
                <div className="flex items-start gap-3">
                  <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
                    {heading(candidate)}
                  </div>
                  <span title="Score" className="font-medium tabular-nums">
                    {candidate.score?.toFixed(2)}
                  </span>
                </div>
                <p className="wrap-anywhere text-muted text-xs empty:hidden">
                  {summaryOf?.(candidate)}
                </p>
                <dl className="mt-1.5 flex flex-wrap gap-x-3 gap-y-1.5 empty:hidden">
                  {signals.map(([name]) => (
                    <Share
                      key={name}
                      name={name}
                      share={candidate.signals?.[name] ?? 0}
                      peak={peak}
                    />
                  ))}
                </dl>
              </div>
            </div>
          </li>
        ))}
      </ol>
      {signals.length > 0 && (
        <details className="text-muted text-xs">
          <summary className="w-fit rounded-sm py-1">A score is the sum of its signals</summary>
          <ul className="mt-1 flex flex-col gap-1">
            {signals.map(([name]) => (
              <li key={name}>
                <span className="font-medium text-fg">{name}</span>{" "}
                {MEANINGS[name] ?? "No longer a signal"}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

function Share({ name, share, peak }: { name: string; share: number; peak: number }): ReactNode {
  const colour = share < 0 ? "var(--danger)" : "var(--accent)";
  const filled = `${(Math.abs(share) / peak) * 100}%`;
  return (
    <div
      title={MEANINGS[name]}
      className="flex max-w-28 flex-auto justify-between bg-bottom bg-no-repeat pb-1.25 text-[11px] leading-4"
      style={{
        backgroundImage: `linear-gradient(to right, ${colour} ${filled}, var(--line) ${filled})`,
        backgroundSize: "100% 3px",
      }}
    >
      <dt className="truncate text-muted">{name}</dt>
      <dd
        className={cn(
          "w-8 shrink-0 text-right tabular-nums",
          share < 0 && "text-danger",
          !share && "text-muted",
        )}
      >
        {share ? share.toFixed(2) : "0"}
      </dd>
    </div>
  );
}
