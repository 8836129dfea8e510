"use client";

import { CircleAlert, Inbox, Lock, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { isApiError } from "@/components/api/request";
import { Button } from "./button";
import { cn } from "./class-names";

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <div className={cn("h-4 rounded bg-subtle motion-safe:animate-pulse", className)} />;
}

const LINE_WIDTHS = ["w-2/5", "w-4/5", "w-3/5", "w-2/3", "w-1/2"];

export function LoadingState(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-5 p-4">
      {LINE_WIDTHS.map((width) => (
        <Skeleton key={width} className={width} />
      ))}
    </div>
  );
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({
  icon: Icon = Inbox,
  title,
  children,
  action,
}: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      <span className="grid size-9 place-items-center rounded-lg border bg-canvas text-muted">
        <Icon className="size-4" />
      </span>
      <p className="mt-3 font-semibold">{title}</p>
      <div className="wrap-anywhere mt-1 max-w-md text-balance text-muted">{children}</div>
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function ForbiddenState({ children }: { children: ReactNode }): ReactNode {
  const home = (
    <Button asChild>
      <Link href="/">Go to the overview</Link>
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={Lock} title="This is beyond your reach" action={home}>
        {children} If you need it, ask an admin.
      </EmptyState>
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  if (isApiError(error, "forbidden")) return <ForbiddenState>{error.message}</ForbiddenState>;
  return (
    <div role="alert">
      <EmptyState
        icon={CircleAlert}
        title="This could not be loaded"
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error.message}
      </EmptyState>
    </div>
  );
}

export interface Loadable<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface QueryStateProps<Data> {
  query: Loadable<Data>;
  loading?: ReactNode;
  /** Shown instead of the children when `isEmpty` says so. */
  empty?: ReactNode;
  isEmpty?: (data: Data) => boolean;
  children: (data: Data) => ReactNode;
}

/** Data that has loaded stays in view when a refresh fails, so that no open form loses its draft. */
export function QueryState<Data>({
  query,
  loading = <LoadingState />,
  empty,
  isEmpty,
  children,
}: QueryStateProps<Data>): ReactNode {
  // What was taken out of someone's reach does not stay on their screen.
  if (isApiError(query.error, "forbidden")) return <ErrorState error={query.error} />;
  if (query.data !== undefined) return isEmpty?.(query.data) ? empty : children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : loading;
}
