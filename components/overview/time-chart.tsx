"use client";

import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";

export interface Series {
  label: string;
  /** A text colour class. */
  colour: string;
  /** One for each start; null where nothing was measured. */
  values: (number | null)[];
  /** The figure for the whole range. */
  overall: number | null;
}

interface TimeChartProps {
  title: string;
  /** Bars are stacked. */
  kind: "bars" | "lines";
  starts: string[];
  formatStart: (start: string) => string;
  series: Series[];
  format: (value: number) => string;
  /** Shown over a chart with nothing in it. */
  empty: string;
}

/** The lowest round number at or above `highest` whose half is whole too. */
function axisTop(highest: number): number {
  if (highest <= 2) return 2;
  const unit = 10 ** Math.floor(Math.log10(highest));
  const tops = [1, 2, 3, 4, 6, 8].map((times) => times * unit);
  return tops.find((top) => top >= highest && top % 2 === 0) ?? 10 * unit;
}

/** The legend gives the range's figures, or those of the step under the pointer or the arrow keys. */
export function TimeChart(props: TimeChartProps): ReactNode {
  const { title, kind, starts, formatStart, series, format, empty } = props;
  const [step, setStep] = useState<number>();
  const last = starts.length - 1;
  const heights = starts.flatMap((_, at) => {
    const values = series.map(({ values }) => values[at] ?? 0);
    return kind === "bars" ? values.reduce((a, b) => a + b, 0) : values;
  });
  const highest = Math.max(0, ...heights);
  const top = axisTop(highest);
  const label = (at: number): string => formatStart(starts[at] ?? "");
  const figure = ({ values, overall }: Series, at: number | undefined): string => {
    const value = at === undefined ? overall : values[at];
    return typeof value === "number" ? format(value) : "–";
  };

  function move(event: KeyboardEvent): void {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) setStep(Math.max(0, Math.min(last, (step ?? last) + by)));
  }

  return (
    <Card className="flex flex-col gap-1 p-4">
      <div className="flex items-baseline justify-between gap-3">
        <h3 className="font-semibold">{title}</h3>
        {step !== undefined && <span className="text-muted text-xs">From {label(step)}</span>}
      </div>
      <ul className="flex min-h-4 flex-1 flex-wrap content-start gap-x-4 gap-y-1 text-xs">
        {series.map((one) => (
          <li key={one.label} className="flex items-center gap-1.5">
            <span className={cn("size-2 rounded-xs bg-current", one.colour)} />
            <span className="text-muted">{one.label}</span>
            <span className="font-medium tabular-nums">{figure(one, step)}</span>
          </li>
        ))}
      </ul>
      <div className="mt-4 grid grid-cols-[2.75rem_1fr] gap-x-2 gap-y-1.5 text-[11px] text-muted tabular-nums">
        <div
          aria-hidden
          className="-my-2 flex flex-col justify-between whitespace-nowrap text-right leading-4"
        >
          {highest > 0 && [top, top / 2, 0].map((tick) => <span key={tick}>{format(tick)}</span>)}
        </div>
        <div
          role="slider"
          tabIndex={0}
          aria-label={`${title} over time`}
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={step ?? last}
          aria-valuetext={[
            label(step ?? last),
            ...series.map((one) => `${one.label} ${figure(one, step ?? last)}`),
          ].join(", ")}
          onKeyDown={move}
          onBlur={() => setStep(undefined)}
          onPointerLeave={() => setStep(undefined)}
          className="relative flex h-28 border-line-strong border-b outline-offset-4"
        >
          <span className="absolute inset-x-0 top-0 h-1/2 border-y border-dashed" />
          {starts.map((start, at) => (
            <span
              key={start}
              onPointerEnter={() => setStep(at)}
              className={cn(
                "relative flex flex-1 flex-col-reverse px-[0.4%]",
                at === step && "bg-fg/5",
              )}
            >
              {kind === "bars" && <Bar series={series} at={at} top={top} />}
            </span>
          ))}
          {kind === "lines" && series.map((one) => <Line key={one.label} series={one} top={top} />)}
          {highest === 0 && (
            <span className="pointer-events-none absolute inset-0 grid place-items-center text-xs">
              <span className="bg-surface px-2">{empty}</span>
            </span>
          )}
        </div>
        <div aria-hidden className="col-start-2 flex justify-between">
          <span>{label(0)}</span>
          <span className="max-sm:hidden">{label(Math.floor(starts.length / 2))}</span>
          <span>Now</span>
        </div>
      </div>
    </Card>
  );
}

function Bar({ series, at, top }: { series: Series[]; at: number; top: number }): ReactNode {
  return series
    .filter(({ values }) => values[at])
    .map(({ label, colour, values }) => (
      <span
        key={label}
        style={{ height: `${((values[at] ?? 0) / top) * 100}%` }}
        className={cn("min-h-px bg-current last:rounded-t-xs", colour)}
      />
    ));
}

function Line({ series: { values, colour }, top }: { series: Series; top: number }): ReactNode {
  const point = (value: number, at: number): string => `${at + 0.5} ${1 - value / top}`;
  // The line breaks where nothing was measured, and a dot marks each step so that a lone one shows.
  const line = values.map((value, at) =>
    value === null ? "" : `${typeof values[at - 1] === "number" ? "L" : "M"}${point(value, at)}`,
  );
  const dots = values.map((value, at) => (value === null ? "" : `M${point(value, at)}h0`));
  return (
    <svg
      aria-hidden="true"
      viewBox={`0 0 ${values.length} 1`}
      preserveAspectRatio="none"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={cn(
        "pointer-events-none absolute inset-0 size-full overflow-visible fill-none stroke-current",
        colour,
      )}
    >
      <path d={line.join("")} strokeWidth={1.5} vectorEffect="non-scaling-stroke" />
      <path d={dots.join("")} strokeWidth={4} vectorEffect="non-scaling-stroke" />
    </svg>
  );
}
