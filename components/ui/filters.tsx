"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Input } from "./input";

/** A filter that a link set, and that has no box of its own. */
export function OnlyFilter(props: { children: ReactNode; onRemove: () => void }): ReactNode {
  return (
    <Button className="max-w-full" onClick={props.onRemove}>
      <span className="truncate">Only {props.children}</span> <X aria-label="Remove this filter" />
    </Button>
  );
}

/** A box for a whole id, such as a tenant's. */
export function IdFilter(props: {
  label: string;
  value: string | null;
  onChange: (value: string | null) => void;
}): ReactNode {
  return (
    <Input
      aria-label={props.label}
      placeholder={props.label}
      maxLength={256}
      value={props.value ?? ""}
      onChange={({ target }) => props.onChange(target.value || null)}
      className="w-auto flex-1 basis-24"
    />
  );
}

/** A pasted id often brings a space with it, and would match nothing. */
export function trimmed<Filters extends Record<string, string | null>>(filters: Filters): Filters {
  const entries = Object.entries(filters).map(([name, value]) => [name, value?.trim() || null]);
  return Object.fromEntries(entries);
}
