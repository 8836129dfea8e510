import { type ReactNode, useState } from "react";
import { useMay } from "@/components/shell/operator";
import { SelectionBar } from "@/components/tools/selection-bar";
import { formatCount } from "@/components/ui/format";
import type { InboxItem, InboxQuery } from "./item";

interface Selection {
  /** For the table; a viewer has none. */
  selection?: { keys: string[]; onChange: (keys: string[]) => void };
  /** Only those on the page: nothing is acted on unseen. */
  chosen: InboxItem[];
}

/** It stays out of the URL, where its keys would put query text into history and proxy logs. */
export function useSelection(query: InboxQuery, keyOf: (item: InboxItem) => string): Selection {
  const [keys, onChange] = useState<string[]>([]);
  const chosen = query.data?.items.filter((item) => keys.includes(keyOf(item))) ?? [];
  return {
    selection: useMay("POST /api/v1/inbox/accept") ? { keys, onChange } : undefined,
    chosen,
  };
}

export function ListAbout({ children }: { children: string }): ReactNode {
  return <p className="mb-3 text-muted">{children}</p>;
}

/** What can be done with the chosen rows. It goes after their table. */
export function ChosenBar(props: Selection & { children: ReactNode }): ReactNode {
  const { selection, chosen, children } = props;
  if (chosen.length === 0) return null;
  return (
    <SelectionBar
      what={formatCount(chosen.length, "item")}
      className="mt-3 w-fit"
      onClear={() => selection?.onChange([])}
    >
      {children}
    </SelectionBar>
  );
}
