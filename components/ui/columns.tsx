import type { ReactNode } from "react";
import type { Column } from "./data-table";
import { RelativeTime } from "./relative-time";

export function timeColumn<Row>(header: string, timeOf: (row: Row) => string | null): Column<Row> {
  return {
    header,
    hideBelow: "md",
    className: "text-muted",
    cell(row) {
      const at = timeOf(row);
      return at ? <RelativeTime at={at} /> : "Never";
    },
  };
}

export function buttonsColumn<Row>(cell: (row: Row) => ReactNode): Column<Row> {
  return { header: "Actions", hideHeader: true, align: "right", cell };
}
