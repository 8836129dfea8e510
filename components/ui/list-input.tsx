"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { cn } from "./class-names";
import { useFieldControl } from "./field";
import { CONTROL_CLASSES } from "./input";

export const COMMA_HINT = "Enter or a comma adds one. Type \\, for a comma within it.";

interface ListInputProps {
  value: readonly string[];
  onChange: (value: string[]) => void;
  placeholder?: string;
  /** Entries are sentences: a comma belongs to one, and they are not set in monospace. */
  prose?: boolean;
  "aria-label"?: string;
}

/**
 * Returns a blur handler. When a press on a button takes the focus, `leave` waits for the release,
 * since a new entry can move that button from under the pointer. It still comes before the click.
 * Back and a reload blur nothing, and count as leaving too.
 */
function useLeave(isTyping: boolean, leave: () => void): () => void {
  const isPressing = useRef(false);
  const onRelease = useEffectEvent(() => {
    if (isPressing.current) flushSync(leave);
    isPressing.current = false;
  });
  const onNavigate = useEffectEvent(() => flushSync(leave));
  useEffect(() => {
    if (!isTyping) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    function onPress({ target }: MouseEvent): void {
      isPressing.current =
        target instanceof Element && target.closest("button, a, label, summary") !== null;
    }
    addEventListener("mousedown", onPress, options);
    addEventListener("mouseup", () => onRelease(), options);
    addEventListener("popstate", () => onNavigate(), options);
    addEventListener("beforeunload", () => onNavigate(), options);
    return () => listening.abort();
  }, [isTyping]);
  return () => isPressing.current || leave();
}

/**
 * A list of distinct strings. Enter, a comma or leaving the box adds what was typed. An id can hold
 * a comma, which is typed as `\,`.
 */
export function ListInput({ value, onChange, prose, ...props }: ListInputProps): ReactNode {
  const [draft, setDraft] = useState("");
  const separator = prose ? /[\r\n]/ : /[\r\n]|(?<!\\),/;

  function add(text: string): void {
    const entries = text
      .split(separator)
      .map((entry) => (prose ? entry : entry.replaceAll("\\,", ",")).trim());
    if (entries.some(Boolean)) onChange([...new Set([...value, ...entries.filter(Boolean)])]);
    setDraft("");
  }
  const onBlur = useLeave(draft !== "", () => add(draft));

  return (
    <div
      className={cn(
        CONTROL_CLASSES,
        "flex min-h-8 flex-wrap items-center gap-1 p-0.75 outline-accent -outline-offset-1 has-[input:disabled]:bg-subtle has-[input:focus]:outline-2",
      )}
    >
      {value.map((entry) => (
        <span
          key={entry}
          className={cn(
            "wrap-anywhere flex max-w-full items-center rounded bg-subtle pl-1.5 text-xs",
            !prose && "font-mono",
          )}
        >
          {entry}
          <button
            type="button"
            aria-label={`Remove ${entry}`}
            onClick={() => onChange(value.filter((other) => other !== entry))}
            className="grid size-6 shrink-0 place-items-center rounded text-muted enabled:hover:text-fg"
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      <input
        {...useFieldControl()}
        {...props}
        placeholder={value.length === 0 ? props.placeholder : undefined}
        title={prose ? undefined : COMMA_HINT}
        value={draft}
        onChange={({ target }) => (separator.test(target.value) ? add : setDraft)(target.value)}
        onBlur={onBlur}
        onPaste={(event) => {
          // A text box would join pasted lines into one.
          const pasted = event.clipboardData.getData("text");
          if (!separator.test(pasted)) return;
          event.preventDefault();
          add(draft + pasted);
        }}
        onKeyDown={(event) => {
          if (event.key === "Enter" && draft && !event.nativeEvent.isComposing) {
            event.preventDefault();
            add(draft);
          } else if (event.key === "Backspace" && !draft && !event.repeat && value.length > 0) {
            onChange(value.slice(0, -1));
          }
        }}
        className="h-6 w-16 flex-1 px-1.5 outline-none placeholder:text-muted"
      />
    </div>
  );
}
