"use client";

import { Ellipsis } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./class-names";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  /** To move the focus elsewhere than back to the trigger. */
  onCloseAutoFocus?: (event: Event) => void;
  children: ReactNode;
}

export function Menu({ trigger, align = "end", onCloseAutoFocus, children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          onCloseAutoFocus={onCloseAutoFocus}
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto rounded-lg border bg-raised p-1 shadow-overlay outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The menu behind the three dots at the end of a row. */
export function RowMenu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const trigger = (
    <Button variant="ghost" size="icon" aria-label={label}>
      <Ellipsis />
    </Button>
  );
  return <Menu trigger={trigger}>{children}</Menu>;
}

export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Radix.Item> & { danger?: boolean }): ReactNode {
  return (
    <Radix.Item
      className={cn(
        "flex h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none [&_svg]:size-3.5",
        "data-disabled:cursor-not-allowed data-highlighted:bg-subtle data-disabled:opacity-50",
        danger ? "text-danger" : "[&_svg]:text-muted",
        className,
      )}
      {...props}
    />
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
