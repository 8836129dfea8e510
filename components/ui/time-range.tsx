"use client";

import type { ReactNode } from "react";
import { cn } from "./class-names";
import { Input } from "./input";

interface Bounds {
  since: string | null;
  until: string | null;
}

const LABELS = [
  ["since", "From"],
  ["until", "Until"],
] as const;

const DAY_MS = 86_400_000;

/** As the input wants it: in the browser's zone, and without saying so. */
function localOf(name: keyof Bounds, bound: string | null): string {
  const isDay = /^\d{4}-\d\d-\d\d$/.test(bound ?? "");
  // The API reads a date in `until` as the end of that day.
  const time = new Date(Date.parse(bound ?? "") + (isDay && name === "until" ? DAY_MS : 0));
  if (Number.isNaN(time.getTime())) return "";
  const shifted = new Date(0);
  shifted.setUTCFullYear(time.getFullYear(), time.getMonth(), time.getDate());
  shifted.setUTCHours(time.getHours(), time.getMinutes());
  return shifted.toISOString().slice(0, 16);
}

/** Times are typed in the browser's zone and kept in UTC, so a link means the same everywhere. */
export function TimeRange({
  value,
  onChange,
}: {
  value: Bounds;
  onChange: (bound: Partial<Bounds>) => void;
}): ReactNode {
  return LABELS.map(([name, label]) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Input` is its control
    <label key={name} className="relative flex flex-wrap items-center gap-x-2 max-sm:w-full">
      <span className="text-muted text-xs max-sm:w-8">{label}</span>
      <Input
        type="datetime-local"
        max="9998-12-31T23:59"
        className={cn("peer w-auto flex-1 invalid:border-danger", !value[name] && "text-muted")}
        value={localOf(name, value[name])}
        onChange={({ target }) =>
          onChange({ [name]: target.value ? new Date(target.value).toISOString() : null })
        }
      />
      {/* A date without a time has no value, yet looks like a filter that is in force. */}
      <span className="top-full right-0 hidden whitespace-nowrap text-danger text-xs peer-invalid:block max-sm:w-full sm:absolute">
        Not applied: give a date and a time.
      </span>
    </label>
  ));
}
