import type { ReactNode } from "react";

export function ProgressBar(props: { label: string; done: number; total: number }): ReactNode {
  const { label, done, total } = props;
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={done}
      aria-valuemax={total}
      className="h-1.5 overflow-clip rounded-full bg-subtle"
    >
      <div
        className="h-full min-w-1.5 bg-accent-solid motion-safe:transition-[width]"
        style={{ width: `${(100 * done) / total}%` }}
      />
    </div>
  );
}
