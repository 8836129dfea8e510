"use client";

import { Check, Copy } from "lucide-react";
import Link from "next/link";
import { Fragment, type ReactNode, useState } from "react";
import { opens } from "@/components/shell/opens";
import { useOperator } from "@/components/shell/operator";
import { stringifyJson } from "@/lib/client/json";
import { Button } from "./button";
import { cn } from "./class-names";
import { toast } from "./toast";

interface CopyButtonProps {
  text: string;
  label?: string;
  className?: string;
}

function CopyButton({ text, label = "Copy", className }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error("The browser refused to copy. Select the text and copy it yourself.");
    }
  }
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label={copied ? "Copied" : label}
      onClick={copy}
      className={className}
    >
      {copied ? <Check className="text-ok" /> : <Copy />}
    </Button>
  );
}

const AFTER_SEPARATOR = /(?<=[._/:@ -])(?![._/:@ -])/;
const BEFORE_CAPITAL = /(?<=[a-z])(?=[A-Z])/;
/** A longer word, such as a digest, would hold a column open wider than a phone. */
const LONGEST_WORD = 16;

/** An id that wraps between its words. A browser alone would find none, or break at any letter. */
export function Breakable({ children }: { children: string }): ReactNode {
  const words = children
    .split(AFTER_SEPARATOR)
    .flatMap((word) => (word.length > LONGEST_WORD ? word.split(BEFORE_CAPITAL) : word));
  return words.map((word, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {word.length > LONGEST_WORD ? <span className="wrap-anywhere">{word}</span> : word}
    </Fragment>
  ));
}

interface IdProps {
  children: string;
  href?: string;
  copy?: boolean;
  className?: string;
}

const ID_CLASSES = "wrap-break-word font-mono text-[0.94em]";

/** It is plain text to someone who could not open the page. */
function LinkedId({ children, href, className }: IdProps & { href: string }): ReactNode {
  if (!opens(useOperator(), href)) return <Id>{children}</Id>;
  return (
    <Link
      href={href}
      prefetch={false}
      className={cn(ID_CLASSES, className, "hover:text-accent hover:underline")}
    >
      <Breakable>{children}</Breakable>
    </Link>
  );
}

/** An id or a name that a program reads, in monospace. */
export function Id({ children, href, copy, className }: IdProps): ReactNode {
  const text = href ? (
    <LinkedId href={href} className={className}>
      {children}
    </LinkedId>
  ) : (
    <span className={cn(ID_CLASSES, className)}>
      <Breakable>{children}</Breakable>
    </span>
  );
  if (!copy) return text;
  return (
    <span className="inline-flex max-w-full items-center gap-1">
      {text}
      <CopyButton text={children} label={`Copy ${children}`} className="-my-1 size-6" />
    </span>
  );
}

interface CodeBlockProps {
  code: string;
  /** Names the block for a screen reader and its copy button. */
  label: string;
  wrap?: boolean;
  className?: string;
  /** The code with markup, when it is highlighted. */
  children?: ReactNode;
}

export function CodeBlock({ code, label, wrap, className, children }: CodeBlockProps): ReactNode {
  return (
    <figure aria-label={label} className="relative min-w-0 rounded-md border bg-canvas">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className={cn(
          "max-h-96 overflow-auto rounded-md py-2.5 pr-10 pl-3 font-mono text-xs leading-5",
          wrap && "wrap-anywhere whitespace-pre-wrap",
          className,
        )}
      >
        {children ?? code}
      </pre>
      <CopyButton
        text={code}
        label={`Copy ${label}`}
        className="absolute top-1.5 right-1.5 bg-canvas"
      />
    </figure>
  );
}

/** Past this, an element for every key makes the page slow. */
const MAX_HIGHLIGHTED_CHARS = 50_000;
const KEY_AT_LINE_START = /^( *"(?:[^"\\]|\\.)*":)/m;

export function JsonView({
  value,
  ...props
}: Omit<CodeBlockProps, "code" | "children"> & { value: unknown }): ReactNode {
  const code = stringifyJson(value ?? null, 2);
  const parts = code.length > MAX_HIGHLIGHTED_CHARS ? [code] : code.split(KEY_AT_LINE_START);
  return (
    <CodeBlock code={code} wrap {...props}>
      {parts.map((part, index) => (
        <span key={index} className={index % 2 ? "text-accent" : undefined}>
          {part}
        </span>
      ))}
    </CodeBlock>
  );
}
