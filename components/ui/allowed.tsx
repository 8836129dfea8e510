"use client";

import type { ComponentProps, ReactNode } from "react";
import type { Route } from "@/components/api/routes";
import { useMay } from "@/components/shell/operator";
import { Button, type ButtonProps } from "./button";
import { cn } from "./class-names";
import { Tooltip } from "./tooltip";

interface Needing {
  /** The route that the control calls. */
  to: Route;
}

/** Controls that are not there at all for someone who may not use them. */
export function Allowed({ to, children }: Needing & { children: ReactNode }): ReactNode {
  return useMay(to) && children;
}

/** Someone who may not use it sees it disabled, with the reason. */
export function AllowedButton({ to, ...props }: Needing & Omit<ButtonProps, "asChild">): ReactNode {
  if (useMay(to)) return <Button {...props} />;
  return (
    <Tooltip content="Your role does not allow this. Ask an admin.">
      <span className="inline-flex cursor-not-allowed">
        <Button {...props} disabled />
      </span>
    </Tooltip>
  );
}

/** Disables every control inside it for someone who may not save them. */
export function AllowedFields({
  to,
  className,
  ...props
}: Needing & ComponentProps<"fieldset">): ReactNode {
  return <fieldset disabled={!useMay(to)} className={cn("min-w-0", className)} {...props} />;
}
