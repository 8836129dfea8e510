"use client";

import type { ReactNode } from "react";
import { AdminOnly } from "@/components/ui/admin-only";
import { StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";

interface SaveBarProps {
  label: string;
  isDirty: boolean;
  pending: boolean;
  blocked?: boolean;
  onDiscard: () => void;
  /** What stands in the way of saving, or what saving will do. */
  notice?: ReactNode;
  /** More buttons, beside Save. */
  children?: ReactNode;
}

/**
 * The foot of a form, which stays in view. Save is not disabled while nothing has changed, since an
 * entry typed into a list counts only once the click takes the focus from it.
 */
export function SaveBar(props: SaveBarProps): ReactNode {
  const { label, isDirty, pending, blocked, onDiscard, notice, children } = props;
  return (
    <AdminOnly>
      <div className="sticky bottom-0 flex flex-col gap-3 border-t bg-surface px-4 py-3">
        {notice}
        <div className="flex flex-wrap items-center justify-end gap-2">
          {isDirty && (
            <>
              <StatusDot tone="warn" className="flex-1 text-muted text-xs">
                Unsaved changes
              </StatusDot>
              <Button variant="ghost" onClick={onDiscard}>
                Discard
              </Button>
            </>
          )}
          {children}
          <Button
            type="submit"
            variant={isDirty ? "primary" : "secondary"}
            pending={pending}
            disabled={blocked}
          >
            {label}
          </Button>
        </div>
      </div>
    </AdminOnly>
  );
}
