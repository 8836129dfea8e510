import type { ReactNode } from "react";
import { Id } from "./code";

/** Text in which backticks mark what is set in monospace. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split("`").map((part, index) =>
    index % 2 ? (
      <Id key={index} className="rounded bg-subtle px-1 text-fg">
        {part}
      </Id>
    ) : (
      part
    ),
  );
}

/** Prose in which an empty line starts a paragraph. */
export function Paragraphs({ children }: { children: string }): ReactNode {
  return children.split("\n\n").map((paragraph) => (
    <p key={paragraph} className="not-last:mb-2">
      <Prose>{paragraph}</Prose>
    </p>
  ));
}
