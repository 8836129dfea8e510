"use client";

import type { ComponentProps, ReactNode } from "react";
import { FormDialog } from "@/components/ui/dialog";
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
