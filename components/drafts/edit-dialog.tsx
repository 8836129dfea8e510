"use client";

import type { ComponentProps, ReactNode } from "react";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { ErrorState, type Loadable } from "@/components/ui/states";
import { Overtaken } from "./overtaken";
import type { Edit } from "./use-edit";

type EditDialogProps<Draft> = { edit: Edit<Draft> } & Omit<ComponentProps<typeof Overtaken>, "by"> &
  Omit<ComponentProps<typeof FormDialog>, "mutation" | "onSubmit" | "draft">;

export function EditDialog<Draft>(props: EditDialogProps<Draft>): ReactNode {
  const { edit, what, labels, notice, submitDisabled, ...dialog } = props;
  return (
    <FormDialog
      {...dialog}
      mutation={edit}
      draft={edit}
      onSubmit={edit.save}
      submitDisabled={submitDisabled || edit.overtaking !== undefined}
      notice={
        edit.overtaking ? <Overtaken by={edit.overtaking} what={what} labels={labels} /> : notice
      }
    />
  );
}

interface OnceReadProps<Saved> {
  saved: Loadable<Saved>;
  /** Of the dialog that says why it could not be read. */
  title: string;
  onClose: () => void;
  children: (saved: Saved) => ReactNode;
}

/** For a dialog that opens from a listing, whose row can be old: it waits for the record itself. */
export function OnceRead<Saved>({ saved, children, ...frame }: OnceReadProps<Saved>): ReactNode {
  if (saved.data !== undefined) return children(saved.data);
  return (
    saved.error && (
      <Dialog {...frame}>
        <ErrorState error={saved.error} onRetry={saved.refetch} />
      </Dialog>
    )
  );
}
