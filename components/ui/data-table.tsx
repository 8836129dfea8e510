"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import Link from "next/link";
import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import { Button } from "./button";
import { Card } from "./card";
import { cn } from "./class-names";
import { formatNumber } from "./format";
import { type Loadable, QueryState } from "./states";
import { Checkbox } from "./toggles";

const HIDDEN_BELOW = {
  sm: "max-sm:hidden",
  md: "max-md:hidden",
  lg: "max-lg:hidden",
  xl: "max-xl:hidden",
};

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** For a column of buttons, whose header only a screen reader needs. */
  hideHeader?: boolean;
  /** Leaves the column out on narrower screens. */
  hideBelow?: keyof typeof HIDDEN_BELOW;
  align?: "right";
  className?: string;
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  /** Makes the first cell a link, which a click anywhere on the row follows. */
  rowHref?: (row: Row) => string;
  /** Makes the first cell a button, which a click anywhere on the row presses. */
  onOpen?: (row: Row) => void;
  /** The row that a pane beside the table shows. */
  activeKey?: string | null;
  selection?: { keys: readonly string[]; onChange: (keys: string[]) => void };
}

/** The arrow keys, or j and k, move between rows that open. */
export function DataTable<Row>(props: DataTableProps<Row>): ReactNode {
  const { label, columns, rows, rowKey, activeKey, selection } = props;
  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full text-left" onKeyDown={moveBetweenRows}>
        <thead>
          <tr className="border-b text-muted text-xs">
            {selection && (
              <th className="w-0 pl-4">
                <SelectBox label="Select all rows" keys={rows.map(rowKey)} selection={selection} />
              </th>
            )}
            {columns.map((column) => (
              <th
                key={column.header}
                className={cellClasses(column, "h-9 whitespace-nowrap font-medium")}
              >
                <span className={column.hideHeader ? "sr-only" : undefined}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              onClick={openRow}
              className={cn(
                "has-data-row-opener:cursor-pointer has-data-row-opener:hover:bg-subtle/60",
                rowKey(row) === activeKey && "bg-accent-soft",
              )}
            >
              {selection && (
                <td className="pl-4">
                  <SelectBox
                    label={`Select ${rowKey(row)}`}
                    keys={[rowKey(row)]}
                    selection={selection}
                  />
                </td>
              )}
              {columns.map((column, index) => (
                <td
                  key={column.header}
                  className={cn(cellClasses(column, "h-10 py-1.5"), column.className)}
                >
                  {index === 0 ? opener(props, row, column.cell(row)) : column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export interface Paging {
  /** From 1. */
  page: number;
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
}

export function Pager({ paging, total }: { paging: Paging; total?: number }): ReactNode {
  if (!paging.previous && !paging.next) return null;
  return (
    <div className="flex items-center gap-2 border-t px-4 py-2">
      <p className="flex-1 text-muted text-xs tabular-nums">
        Page {paging.page}
        {total !== undefined && ` · ${formatNumber(total)} in all`}
      </p>
      <Button size="sm" disabled={!paging.previous} onClick={paging.previous}>
        <ChevronLeft /> Previous
      </Button>
      <Button size="sm" disabled={!paging.next} onClick={paging.next}>
        Next <ChevronRight />
      </Button>
    </div>
  );
}

interface QueryTableProps<Row> extends Omit<DataTableProps<Row>, "rows"> {
  query: Loadable<{ items: readonly Row[]; total?: number }> & { paging?: Paging };
  empty: ReactNode;
  className?: string;
}

/** In place of a listing that is not asked for, since nothing could match. */
export const NO_ROWS: Loadable<{ items: never[] }> = {
  data: { items: [] },
  error: null,
  refetch: () => undefined,
};

/** A listing in a card, with its loading, error and empty states and its pager. */
export function QueryTable<Row>({
  query,
  empty,
  className,
  ...table
}: QueryTableProps<Row>): ReactNode {
  return (
    <Card className={cn("overflow-clip", className)}>
      <QueryState query={query} empty={empty} isEmpty={({ items }) => items.length === 0}>
        {({ items }) => <DataTable rows={items} {...table} />}
      </QueryState>
      {query.paging && <Pager paging={query.paging} total={query.data?.total} />}
    </Card>
  );
}

function cellClasses<Row>(column: Column<Row>, base: string): string {
  return cn(
    base,
    "px-3 first:pl-4 last:pr-4",
    column.hideBelow && HIDDEN_BELOW[column.hideBelow],
    column.align === "right" && "text-right tabular-nums",
  );
}

function opener<Row>(
  { rowHref, onOpen }: DataTableProps<Row>,
  row: Row,
  cell: ReactNode,
): ReactNode {
  const shared = { "data-row-opener": true, className: "block w-full rounded-sm text-left" };
  if (rowHref) {
    return (
      <Link href={rowHref(row)} prefetch={false} {...shared}>
        {cell}
      </Link>
    );
  }
  if (!onOpen) return cell;
  return (
    <button type="button" onClick={() => onOpen(row)} {...shared}>
      {cell}
    </button>
  );
}

function SelectBox(props: {
  label: string;
  keys: string[];
  selection: NonNullable<DataTableProps<unknown>["selection"]>;
}): ReactNode {
  const { label, keys, selection } = props;
  const others = selection.keys.filter((key) => !keys.includes(key));
  const chosen = selection.keys.length - others.length;
  return (
    <Checkbox
      aria-label={label}
      checked={chosen > 0 && (chosen === keys.length || "indeterminate")}
      onCheckedChange={(checked) => selection.onChange(checked ? [...others, ...keys] : others)}
    />
  );
}

function openRow({ target, currentTarget: row }: MouseEvent<HTMLElement>): void {
  // A click in a menu or dialog that the row opened arrives here too, through React's portal.
  if (!(target instanceof Element) || !row.contains(target)) return;
  if (target.closest("a, button, input, select, label") || getSelection()?.toString()) return;
  row.querySelector<HTMLElement>("[data-row-opener]")?.click();
}

function moveBetweenRows(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (!step || event.metaKey || event.ctrlKey) return;
  const openers = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row-opener]")];
  const at = openers.indexOf(event.target as HTMLElement);
  if (at < 0) return;
  event.preventDefault();
  openers[at + step]?.focus();
}
