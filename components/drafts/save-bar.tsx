"use client";

import type { ComponentProps, ReactNode } from "react";
import { Allowed } from "@/components/ui/allowed";
import { StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Overtaken } from "./overtaken";
import type { Edit } from "./use-edit";

interface SaveBarProps<Draft> extends Omit<ComponentProps<typeof Overtaken>, "by"> {
  label: string;
  edit: Edit<Draft>;
  /** The error is shown beside its field. */
  errorShown?: boolean;
  /** What saving will do. */
  notice?: ReactNode;
  /** More buttons, beside Save. */
  children?: ReactNode;
}

/**
 * The foot of a form, which stays in view. Save is not disabled while nothing has changed, since an
 * entry typed into a list counts only once the click takes the focus from it.
 */
export function SaveBar<Draft>(props: SaveBarProps<Draft>): ReactNode {
  const { label, edit, errorShown, notice, children, ...overtaken } = props;
  return (
    <Allowed to={edit.route}>
      <div className="sticky bottom-0 flex flex-col gap-3 border-t bg-surface px-4 py-3">
        <Overtaken by={edit.overtaking} {...overtaken} />
        {!edit.overtaking && notice}
        {!errorShown && <FormError error={edit.error} />}
        <div className="flex flex-wrap items-center justify-end gap-2">
          {edit.isDirty && (
            <>
              <StatusDot tone="warn" className="flex-1 text-muted text-xs">
                Unsaved changes
              </StatusDot>
              <Button variant="ghost" onClick={edit.discard}>
                Discard
              </Button>
            </>
          )}
          {children}
          <Button
            type="submit"
            variant={edit.isDirty ? "primary" : "secondary"}
            pending={edit.isPending}
            disabled={edit.overtaking !== undefined}
          >
            {label}
          </Button>
        </div>
      </div>
    </Allowed>
  );
}
