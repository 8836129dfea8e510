"use client";

import { Command } from "cmdk";
import { Activity, LogOut, type LucideIcon, Search, UserRound, Wrench } from "lucide-react";
import { useRouter } from "next/navigation";
import { useTheme } from "next-themes";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { OVERLAY_CLASSES, useReturnFocus } from "@/components/ui/dialog";
import { formatNumber } from "@/components/ui/format";
import { Kbd } from "@/components/ui/kbd";
import { useDebounced } from "@/components/ui/use-debounced";
import { leave } from "./account-menu";
import { runHref, toolHref } from "./navigation";
import { THEMES } from "./themes";
import { useDestinations } from "./within-reach";

interface Choice {
  label: string;
  icon: LucideIcon;
  shortcut?: string;
  detail?: string;
  choose: () => void;
}

export function CommandPalette({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState("");
  const groups = useChoices(text.trim());
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className={OVERLAY_CLASSES} />
        <Dialog.Content
          aria-describedby={undefined}
          onCloseAutoFocus={useReturnFocus()}
          className="fixed top-[12dvh] left-1/2 z-40 w-[calc(100%-1.5rem)] max-w-xl -translate-x-1/2 rounded-xl border bg-raised shadow-overlay"
        >
          <Dialog.Title className="sr-only">Command palette</Dialog.Title>
          <Command label="Jump to" shouldFilter={false} vimBindings={false} loop>
            <div className="flex items-center gap-2.5 border-b px-4">
              <Search className="size-4 text-muted" />
              <Command.Input
                value={text}
                onValueChange={setText}
                maxLength={200}
                placeholder="A page, a tool or a run id"
                className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
              />
            </div>
            <Command.List className="max-h-[min(24rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5">
              {groups.map(([heading, choices]) => (
                <Command.Group
                  key={heading}
                  value={heading}
                  heading={
                    <span className="block px-2.5 py-1.5 text-muted text-xs">{heading}</span>
                  }
                >
                  {choices.map((choice) => (
                    <ChoiceRow key={choice.label} choice={choice} onChosen={onClose} />
                  ))}
                </Command.Group>
              ))}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function ChoiceRow({ choice, onChosen }: { choice: Choice; onChosen: () => void }): ReactNode {
  return (
    <Command.Item
      value={choice.label}
      onSelect={() => {
        onChosen();
        choice.choose();
      }}
      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-subtle"
    >
      <choice.icon className="size-4 shrink-0 text-muted" />
      <span className="flex-1 truncate">
        {choice.label}
        {choice.detail && <span className="ml-2 text-muted text-xs">{choice.detail}</span>}
      </span>
      {choice.shortcut && (
        <span aria-hidden className="flex gap-1 max-sm:hidden">
          <Kbd>G</Kbd>
          <Kbd className="uppercase">{choice.shortcut}</Kbd>
        </span>
      )}
    </Command.Item>
  );
}

function useChoices(text: string): [heading: string, choices: Choice[]][] {
  const router = useRouter();
  const { setTheme } = useTheme();
  const pages = useDestinations();
  const q = useDebounced(text, 80);
  const tools = useApiQuery(
    "GET /api/v1/tool-search",
    { query: { q, limit: 6 } },
    { enabled: q !== "", keepPrevious: true },
  );

  const link = (label: string, icon: LucideIcon, href: string): Choice => ({
    label,
    icon,
    choose: () => router.push(href),
  });
  const matching = (choices: Choice[]): Choice[] =>
    choices.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));

  const { items: found = [], total = 0 } = (text && tools.data) || {};
  const toolsHeading =
    total > found.length ? `Tools: the best ${found.length} of ${formatNumber(total)}` : "Tools";

  const groups: Record<string, Choice[]> = {
    Runs: /^run_\S+$/.test(text) ? [link(`Open ${text}`, Activity, runHref(text))] : [],
    Pages: matching([
      ...pages.map((page) => ({
        ...link(page.label, page.icon, page.href),
        shortcut: page.key,
      })),
      link("Account", UserRound, "/account"),
    ]),
    Commands: matching([
      ...THEMES.map(({ value, label, icon }) => ({
        label: `${label} theme`,
        icon,
        choose: () => setTheme(value),
      })),
      { label: "Sign out", icon: LogOut, choose: leave },
    ]),
    Search: text
      ? [link(`Search all tools for “${text}”`, Search, `/tools?q=${encodeURIComponent(text)}`)]
      : [],
    // Last, so that tools which arrive late move nothing that is about to be chosen.
    [toolsHeading]: found.map(({ id, summary }) => ({
      ...link(id, Wrench, toolHref(id)),
      detail: summary,
    })),
  };
  return Object.entries(groups).filter(([, choices]) => choices.length > 0);
}
