import { diffWords, structuredPatch } from "diff";
import { type ReactNode, useMemo } from "react";
import { cn } from "@/components/ui/class-names";

/** Comparing two long texts that share little would hold up the page. */
const PATIENCE = { timeout: 500 };
const MOST_LINES = 2000;

interface Sides {
  before: string;
  after: string;
}

export function Added({ children }: { children: ReactNode }): ReactNode {
  return <ins className="rounded-xs bg-ok-soft text-ok decoration-ok/40">{children}</ins>;
}

export function Removed({ children }: { children: ReactNode }): ReactNode {
  return <del className="mr-1 rounded-xs bg-danger-soft text-danger">{children}</del>;
}

export function WordDiff({ before, after }: Sides): ReactNode {
  const parts = useMemo(() => diffWords(before, after, PATIENCE), [before, after]);
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <p className="wrap-anywhere whitespace-pre-wrap">
      {(parts ?? whole).map(({ value, added, removed }, index) => {
        const Part = (added && Added) || (removed && Removed) || "span";
        return <Part key={index}>{value}</Part>;
      })}
    </p>
  );
}

const LINE_TONES: Record<string, string> = {
  "+": "bg-ok-soft text-ok",
  "-": "bg-danger-soft text-danger",
  "@": "bg-subtle text-muted",
};

export function LineDiff({ before, after, label }: Sides & { label: string }): ReactNode {
  const lines = useMemo(
    () =>
      structuredPatch(
        "",
        "",
        before && `${before}\n`,
        after && `${after}\n`,
        "",
        "",
        PATIENCE,
      )?.hunks.flatMap((hunk) => [`@ line ${hunk.newStart}`, ...hunk.lines]),
    [before, after],
  );
  if (!lines || lines.length > MOST_LINES) {
    return <p className="text-muted">Too much differs to show. Read each under Definition.</p>;
  }
  return (
    <figure aria-label={label}>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="max-h-96 overflow-auto rounded-md border bg-canvas font-mono text-xs leading-5"
      >
        {lines.map((line, index) => (
          <span
            key={index}
            className={cn(
              "wrap-anywhere block whitespace-pre-wrap px-3",
              LINE_TONES[line.charAt(0)],
            )}
          >
            {line}
          </span>
        ))}
      </pre>
    </figure>
  );
}
