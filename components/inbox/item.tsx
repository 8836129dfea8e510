import { ChevronDown, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { runHref, toolHref } from "@/components/shell/navigation";
import { useOwnSources } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import type { Column, Paging } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Loadable } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";

export type InboxItem = Item<"GET /api/v1/inbox">;
export type InboxQuery = Loadable<Reply<"GET /api/v1/inbox">> & { paging: Paging };

/** How a draft that quotes users' searches is kept: out of the browser's storage. */
export const QUERY_TEXT = { secret: true };

export function wordingOf(item: InboxItem): string {
  return item.examples[0]?.query ?? "";
}

export function ToolLink({ id }: { id: string | null }): ReactNode {
  return id && <Id href={toolHref(id)}>{id}</Id>;
}

/** How often an item was seen, and behind that the traces of its newest searches. */
function Evidence({ item }: { item: InboxItem }): ReactNode {
  // An owner’s traces hold calls to their tools, and no searches.
  const hasTraces = !useOwnSources();
  const trigger = (
    <Button variant="ghost" size="sm" className="-mx-2 font-normal tabular-nums">
      {formatCount(item.searches, "search", "searches")}
      {item.tenants > 1 && `, ${formatCount(item.tenants, "tenant")}`}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      {item.examples.map(({ runId, requestId, query, tenantId, at }) => {
        const seen = (
          <>
            <span className="flex-1 truncate">{query}</span>
            <span className="max-w-32 truncate text-muted text-xs">{tenantId}</span>
            <RelativeTime at={at} className="text-muted text-xs" />
          </>
        );
        return (
          <MenuItem key={requestId} asChild={hasTraces} className="max-w-[min(28rem,90vw)]">
            {hasTraces ? (
              <Link href={`${runHref(runId)}?request=${requestId}`} prefetch={false}>
                {seen}
              </Link>
            ) : (
              seen
            )}
          </MenuItem>
        );
      })}
      {item.searches > item.examples.length && (
        <p className="px-2 py-1.5 text-muted text-xs">
          {item.examples.length} of {formatCount(item.searches, "search", "searches")}: the newest
          for each wording and tenant
        </p>
      )}
    </Menu>
  );
}

/** The last column, for those who decide: a row's own buttons, then the one that sends it away. */
export function actionsColumn(
  buttons: (item: InboxItem) => ReactNode,
  dismissal: { label: string; dismiss: (items: InboxItem[]) => void },
): Column<InboxItem> {
  const { label, dismiss } = dismissal;
  return {
    header: "Actions",
    hideHeader: true,
    align: "right",
    className: "w-0",
    cell: (item) => (
      <div className="flex items-end justify-end gap-1.5 max-lg:flex-col">
        {buttons(item)}
        <Button
          variant="ghost"
          size="icon"
          aria-label={label}
          title={label}
          onClick={() => dismiss([item])}
        >
          <X />
        </Button>
      </div>
    ),
  };
}

export const SEEN_COLUMNS: Column<InboxItem>[] = [
  {
    header: "Seen in",
    hideBelow: "md",
    className: "w-0",
    cell: (item) => <Evidence item={item} />,
  },
  {
    header: "Last",
    hideBelow: "xl",
    className: "w-0 text-muted",
    cell: ({ examples: [newest] }) => newest && <RelativeTime at={newest.at} />,
  },
];

/** What the columns that a narrow screen leaves out would have said. */
export function NarrowDetails({
  item,
  children,
}: {
  item: InboxItem;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="mt-1 flex flex-wrap items-center gap-x-4 gap-y-1 md:hidden">
      {children}
      <Evidence item={item} />
    </div>
  );
}

/** Dismisses items at once, and offers to take that back. */
export function useDismiss(
  done: "Dismissed" | "Rejected",
  onDone?: (items: { id: string }[]) => void,
): (items: { id: string }[]) => void {
  const restore = useApiMutation("POST /api/v1/inbox/restore", { toastErrors: true });
  const dismiss = useApiMutation("POST /api/v1/inbox/dismiss", {
    toastErrors: true,
    onSuccess: (body) =>
      toast.success(`${done} ${formatCount(body.ids.length, "item")} for 30 days`, {
        action: { label: "Undo", onClick: () => restore.mutate({ body }) },
        classNames: { actionButton: "ml-auto shrink-0 font-medium text-accent" },
      }),
  });
  return (items) =>
    dismiss.mutate(
      { body: { ids: items.map(({ id }) => id) } },
      { onSuccess: () => onDone?.(items) },
    );
}
