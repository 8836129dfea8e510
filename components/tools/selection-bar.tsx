import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/class-names";

interface SelectionBarProps {
  /** "12 tools". */
  what: string;
  more?: ReactNode;
  className?: string;
  onClear: () => void;
  children: ReactNode;
}

/** Floats over the end of a table, so that ticking a row moves none. */
export function SelectionBar(props: SelectionBarProps): ReactNode {
  const { what, more, className, onClear, children } = props;
  return (
    <section
      aria-label="Selection"
      className={cn(
        "sticky bottom-4 z-10 mx-auto flex max-w-full flex-wrap items-center gap-2 rounded-lg border border-line-strong bg-raised py-2 pr-2 pl-4 shadow-overlay",
        className,
      )}
    >
      <p className="mr-2 tabular-nums">
        <span className="font-medium">{what} selected</span>
        {more}
      </p>
      {children}
      <Button variant="ghost" size="icon" aria-label="Clear selection" onClick={() => onClear()}>
        <X />
      </Button>
    </section>
  );
}
