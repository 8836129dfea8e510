"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { Field } from "./field";
import { Input } from "./input";

type TextFieldProps = Omit<ComponentProps<typeof Field>, "children"> &
  Omit<ComponentProps<"input">, "onChange"> & { onChange: (value: string) => void };

/**
 * One line that a program will read, such as an id or a URL. It is required unless `optional`.
 * `onChange` gets it without the spaces around it, which nobody would see, unless it is a password.
 */
export function TextField(props: TextFieldProps): ReactNode {
  const { label, hint, error, optional, className, value, onChange, ...input } = props;
  const isPassword = input.type === "password";
  // A space at the end stays in the box, since the next word may follow.
  const [typed, setTyped] = useState("");
  return (
    <Field label={label} hint={hint} error={error} optional={optional} className={className}>
      <Input
        required={!optional}
        autoComplete={isPassword ? "new-password" : "off"}
        autoCapitalize="none"
        spellCheck={false}
        value={value && typed.trim() === value ? typed : value}
        onChange={({ target }) => {
          setTyped(isPassword ? "" : target.value);
          onChange(isPassword ? target.value : target.value.trim());
        }}
        {...input}
      />
    </Field>
  );
}
