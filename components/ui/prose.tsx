import type { ReactNode } from "react";
import { cn } from "./class-names";

/** Code up to this length fits a phone's line, so it is kept whole. */
const LONGEST_UNBROKEN = 24;

/** Text in which backticks mark what is set in monospace. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split("`").map((part, index) =>
    index % 2 ? (
      <code
        key={index}
        className={cn(
          "rounded bg-subtle px-0.75 font-mono text-[0.94em] text-fg",
          part.length > LONGEST_UNBROKEN ? "wrap-anywhere" : "whitespace-nowrap",
        )}
      >
        {part}
      </code>
    ) : (
      part
    ),
  );
}

/** Prose in which an empty line starts a paragraph, and one whose lines start with "- " is a list. */
export function Paragraphs({ children }: { children: string }): ReactNode {
  return (
    <div className="flex max-w-prose flex-col gap-2">
      {children.split("\n\n").map((block) =>
        block.startsWith("- ") ? (
          <ul key={block} className="list-disc space-y-1 pl-5">
            {block.split("\n").map((line) => (
              <li key={line}>
                <Prose>{line.slice(2)}</Prose>
              </li>
            ))}
          </ul>
        ) : (
          <p key={block}>
            <Prose>{block}</Prose>
          </p>
        ),
      )}
    </div>
  );
}
