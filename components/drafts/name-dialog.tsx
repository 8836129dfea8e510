"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState, useTransition } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/text-field";

interface NameDialogProps {
  title: string;
  placeholder: string;
  hint: string;
  /** What to say if `read` finds a record. */
  taken: string;
  read: (name: string) => Promise<object>;
  hrefOf: (name: string) => string;
  onClose: () => void;
}

/** Asks what a new record is to be called, and opens its editor. */
export function NameDialog(props: NameDialogProps): ReactNode {
  const { title, placeholder, hint, read, hrefOf, onClose } = props;
  const router = useRouter();
  const [name, setName] = useState("");
  const [taken, setTaken] = useState<string>();
  const [isPending, start] = useTransition();
  async function open(): Promise<void> {
    // The list behind this dialog can be old. If this read fails, the editor says so.
    if (await read(name).catch(() => null)) setTaken(name);
    else start(() => router.push(hrefOf(name)));
  }
  return (
    <FormDialog
      title={title}
      submitLabel="Continue"
      mutation={{ isPending, error: null }}
      onSubmit={() => start(open)}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder={placeholder}
        hint={`${hint} Letters, digits, dots, _ and -.`}
        pattern="[A-Za-z0-9][\w.\-]{0,127}"
        error={name === taken && props.taken}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
