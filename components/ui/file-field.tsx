"use client";

import { type ReactNode, useState } from "react";
import { Field } from "./field";
import { Input } from "./input";
import { readFileText } from "./read-file";

interface FileFieldProps {
  label: string;
  hint?: string;
  accept?: string;
  /** Rejects with a sentence for whoever chose the file. */
  read?: (file: File) => Promise<string>;
  /** Called without a file as soon as the last one is no longer chosen. */
  onRead: (file?: { name: string; text: string }) => void;
}

export function FileField({
  accept,
  read = readFileText,
  onRead,
  ...field
}: FileFieldProps): ReactNode {
  const [unreadable, setUnreadable] = useState<string>();
  function choose(file: File | undefined): void {
    onRead();
    setUnreadable(undefined);
    if (!file) return;
    read(file).then(
      (text) => onRead({ name: file.name, text }),
      (error: Error) => setUnreadable(error.message),
    );
  }
  return (
    <Field {...field} error={unreadable}>
      <Input
        type="file"
        accept={accept}
        className="pl-0 file:mr-3 file:h-full file:border-line-strong file:border-r file:bg-subtle file:px-3 file:font-medium"
        // Emptied first, or choosing the same file again once it is mended would go unnoticed.
        onClick={({ currentTarget }) => {
          currentTarget.value = "";
          choose(undefined);
        }}
        onChange={(event) => choose(event.target.files?.[0])}
      />
    </Field>
  );
}
