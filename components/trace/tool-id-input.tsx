"use client";

import { type ComponentProps, type ReactNode, useId } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { cn } from "@/components/ui/class-names";
import { Input } from "@/components/ui/input";
import { useDebounced } from "@/components/ui/use-debounced";
import { cutText } from "@/lib/platform/text";

/** A box for a tool's id, which suggests the catalog's tools for the words typed so far. */
export function ToolIdInput({
  className,
  ...props
}: ComponentProps<"input"> & { value: string }): ReactNode {
  const listId = useId();
  const q = useDebounced(cutText(props.value.trim(), 200));
  const found = useApiQuery(
    "GET /api/v1/tool-search",
    { query: { q, limit: 10 } },
    { enabled: q !== "", keepPrevious: true },
  );
  return (
    <>
      <Input
        list={listId}
        maxLength={1000}
        autoComplete="off"
        spellCheck={false}
        className={cn("not-placeholder-shown:font-mono", className)}
        {...props}
      />
      <datalist id={listId}>
        {found.data?.items.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </>
  );
}
