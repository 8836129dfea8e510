import type { ReactNode } from "react";
import { type Loadable, QueryState, Skeleton } from "@/components/ui/states";

/** A list that is loading or empty is as high as one row, so that its first row moves nothing. */
const ROW = "flex min-h-16 items-center gap-x-3 gap-y-2 px-4 py-2.5";

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y">{children}</ul>;
}

export function Row(props: {
  title: ReactNode;
  detail: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className={`${ROW} flex-wrap`}>
      <div className="wrap-anywhere min-w-0 flex-1 basis-40">
        <p className="font-medium">{props.title}</p>
        <p className="text-muted text-xs leading-5">{props.detail}</p>
      </div>
      <div className="flex gap-2 empty:hidden">{props.children}</div>
    </li>
  );
}

export function NoRows({ children }: { children: ReactNode }): ReactNode {
  return <p className={`${ROW} text-muted`}>{children}</p>;
}

export function LoadingRow(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className={ROW}>
      <Skeleton className="w-2/5" />
    </div>
  );
}

export function QueryRows<Item>(props: {
  query: Loadable<{ items: Item[] }>;
  empty: string;
  /** Gives each its key. */
  rowOf: (item: Item) => ReactNode;
}): ReactNode {
  return (
    <QueryState
      query={props.query}
      loading={<LoadingRow />}
      isEmpty={({ items }) => items.length === 0}
      empty={<NoRows>{props.empty}</NoRows>}
    >
      {({ items }) => <Rows>{items.map((item) => props.rowOf(item))}</Rows>}
    </QueryState>
  );
}
