"use client";

import { Menu, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useEffectEvent, useReducer, useState } from "react";
import { NewKeyNotices } from "@/components/keys/new-keys";
import { Button } from "@/components/ui/button";
import { OVERLAY_CLASSES } from "@/components/ui/dialog";
import { isTyping } from "@/components/ui/input";
import { CommandPalette } from "./command-palette";
import { Logo } from "./logo";
import { Sidebar } from "./sidebar";
import { useSteadyClicks } from "./use-steady-clicks";
import { useDestinations, WithinReach } from "./within-reach";

const CHORD_MS = 1500;

/** Ctrl or ⌘ with K toggles the palette; `g` and then a page's key goes to that page. */
function useShortcuts(togglePalette: () => void): void {
  const router = useRouter();
  const pages = useDestinations();
  const pageOf = useEffectEvent((pressed: string) => pages.find(({ key }) => key === pressed));
  useEffect(() => {
    let chordEndsAt = 0;
    function onKeyDown(event: KeyboardEvent): void {
      const modified = event.metaKey || event.ctrlKey;
      if (modified && event.key === "k") {
        event.preventDefault();
        togglePalette();
      }
      if (modified || event.altKey || isTyping(event)) return;
      const page = pageOf(event.key);
      if (page && event.timeStamp < chordEndsAt) router.push(page.href);
      chordEndsAt = event.key === "g" ? event.timeStamp + CHORD_MS : 0;
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [router, togglePalette]);
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [paletteOpen, togglePalette] = useReducer((open: boolean) => !open, false);
  useShortcuts(togglePalette);
  useSteadyClicks();
  return (
    <div className="flex min-h-dvh flex-col lg:pl-56">
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 not-focus:-translate-y-16 rounded-md border bg-raised px-3 py-1.5 font-medium"
      >
        Skip to content
      </a>
      <aside aria-label="Sidebar" className="fixed inset-y-0 left-0 w-56 max-lg:hidden">
        <Sidebar onSearch={togglePalette} />
      </aside>
      <header className="sticky top-0 z-30 flex h-12 items-center gap-2 border-b bg-canvas px-2 lg:hidden">
        <Drawer onSearch={togglePalette} />
        <Logo />
        <Button variant="ghost" aria-label="Jump to" onClick={togglePalette} className="ml-auto">
          <Search />
        </Button>
      </header>
      <main
        id="content"
        tabIndex={-1}
        className="min-w-0 flex-1 bg-surface outline-none lg:border-l"
      >
        <NewKeyNotices />
        <WithinReach>{children}</WithinReach>
      </main>
      {paletteOpen && <CommandPalette onClose={togglePalette} />}
    </div>
  );
}

function Drawer({ onSearch }: { onSearch: () => void }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <Button variant="ghost" aria-label="Open navigation">
          <Menu />
        </Button>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className={OVERLAY_CLASSES} />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-y-0 left-0 z-40 w-64 border-r bg-canvas shadow-overlay"
        >
          <Dialog.Title className="sr-only">Navigation</Dialog.Title>
          <Sidebar
            onNavigate={() => setOpen(false)}
            onSearch={() => {
              setOpen(false);
              onSearch();
            }}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
