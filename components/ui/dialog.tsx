"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { StatusDot } from "./badge";
import { Button } from "./button";
import { FormError } from "./callout";
import { cn } from "./class-names";

export const OVERLAY_CLASSES = "fixed inset-0 z-40 bg-black/35 dark:bg-black/60";

const CENTRED =
  "top-[8dvh] left-1/2 max-h-[84dvh] w-[calc(100%-1.5rem)] -translate-x-1/2 rounded-xl";
const SHAPES = {
  md: `${CENTRED} max-w-md`,
  lg: `${CENTRED} max-w-2xl`,
  side: "inset-y-0 right-0 w-full max-w-xl",
};

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof SHAPES;
  /** A click beside it does not close it, because that would lose what it holds. */
  sticky?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered, so that each opening starts with fresh state. */
export function Dialog({ children, ...frame }: DialogProps): ReactNode {
  return (
    <DialogFrame {...frame}>
      <DialogBody>{children}</DialogBody>
    </DialogFrame>
  );
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  onSubmit: () => void;
  /** The change that submitting starts; its progress and its error are shown. */
  mutation: { isPending: boolean; error: Error | null };
  danger?: boolean;
  submitDisabled?: boolean;
  /** What is typed is kept when the dialog closes, and only Cancel discards it. */
  draft?: { isDirty: boolean; discard: () => void };
  /** What stands in the way of submitting, or what submitting will do. */
  notice?: ReactNode;
}

export function FormDialog({
  submitLabel,
  onSubmit,
  mutation,
  danger,
  submitDisabled,
  draft,
  notice,
  children,
  ...frame
}: FormDialogProps): ReactNode {
  // Without a draft, closing loses what was typed, so the first try only says so.
  const [loss, setLoss] = useState<"typed" | "warned">();
  const close = (): void => (loss === "typed" && !draft ? setLoss("warned") : frame.onClose());
  return (
    <DialogFrame sticky {...frame} onClose={close}>
      <form
        onInput={() => setLoss("typed")}
        className="flex min-h-0 flex-1 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          // React carries the event through the portal to any form that opened this dialog.
          event.stopPropagation();
          onSubmit();
        }}
      >
        <DialogBody>{children}</DialogBody>
        <div className="flex flex-col gap-3 border-t px-5 py-3">
          {notice}
          {loss === "warned" && (
            <p role="status" className="text-warn text-xs">
              Closing discards what you typed. Close again to do so.
            </p>
          )}
          <FormError error={mutation.error} />
          <div className="flex items-center justify-end gap-2">
            {draft?.isDirty && (
              <StatusDot tone="warn" className="flex-1 text-muted text-xs">
                Unsaved draft
              </StatusDot>
            )}
            <Button
              onClick={() => {
                draft?.discard();
                frame.onClose();
              }}
            >
              Cancel
            </Button>
            <Button
              type="submit"
              variant={danger ? "danger" : "primary"}
              pending={mutation.isPending}
              disabled={submitDisabled}
            >
              {submitLabel}
            </Button>
          </div>
        </div>
      </form>
    </DialogFrame>
  );
}

/** Asks before a destructive change. The description says whom it will affect. */
export function ConfirmDialog(props: FormDialogProps & { description: ReactNode }): ReactNode {
  return <FormDialog danger {...props} />;
}

/** Radix returns focus only to a trigger of its own, and these dialogs have none. */
export function useReturnFocus(): (event: Event) => void {
  const [opener] = useState(() => {
    // A menu's item is gone by the time the dialog closes; the button that opened the menu is not.
    const menu = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
    return menu ? document.getElementById(menu) : document.activeElement;
  });
  return (event) => {
    event.preventDefault();
    const overlayTookOver = document.activeElement?.closest("[role=dialog]");
    if (opener instanceof HTMLElement && !overlayTookOver) opener.focus();
  };
}

/** Radix takes the first control, which can be the button that removes an entry of a list. */
function focusFirstField(event: Event): void {
  const field = (event.target as HTMLElement).querySelector<HTMLElement>(
    "form :is(input, select, textarea):enabled:not([aria-hidden])",
  );
  field?.focus();
  if (field && field === document.activeElement) event.preventDefault();
}

function DialogFrame({
  title,
  description,
  size = "md",
  sticky,
  onClose,
  children,
}: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY_CLASSES} />
        <Radix.Content
          onOpenAutoFocus={focusFirstField}
          onCloseAutoFocus={useReturnFocus()}
          // A list takes in what is typed in its box when that loses the focus.
          onEscapeKeyDown={({ target }) => target instanceof HTMLInputElement && target.blur()}
          onInteractOutside={(event) => sticky && event.preventDefault()}
          {...(description ? {} : { "aria-describedby": undefined })}
          className={cn(
            "fixed z-40 flex flex-col border bg-surface shadow-overlay outline-none",
            SHAPES[size],
          )}
        >
          <div className="wrap-anywhere pt-4 pr-12 pb-3 pl-5">
            <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
            {description && (
              <Radix.Description asChild>
                <div className="mt-1 text-muted">{description}</div>
              </Radix.Description>
            )}
          </div>
          {children}
          <Radix.Close asChild>
            <Button
              variant="ghost"
              size="icon"
              aria-label="Close"
              className="absolute top-3 right-3"
            >
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

function DialogBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0 empty:pb-0">
      {children}
    </div>
  );
}
