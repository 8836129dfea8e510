"use client";

import { Check, ChevronsUpDown, LogOut, UserRound } from "lucide-react";
import Link from "next/link";
import { signOut } from "next-auth/react";
import { useTheme } from "next-themes";
import type { ReactNode } from "react";
import { forgetDrafts } from "@/components/drafts/use-kept";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { useOperator } from "./operator";
import { THEMES } from "./themes";

export function leave(): Promise<void> {
  forgetDrafts();
  return signOut({ redirectTo: "/sign-in" });
}

export function AccountMenu({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { email, role } = useOperator();
  const { theme, setTheme } = useTheme();
  const trigger = (
    <button
      type="button"
      className="flex w-full items-center gap-2 rounded-md p-1.5 text-left hover:bg-line/60"
    >
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent text-xs uppercase"
      >
        {email[0]}
      </span>
      <span className="min-w-0 flex-1 text-xs">
        <span className="block truncate font-medium">{email}</span>
        <span className="block text-muted capitalize">{role}</span>
      </span>
      <ChevronsUpDown className="size-3.5 text-muted" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuItem asChild>
        <Link href="/account" onClick={onNavigate}>
          <UserRound /> Account
        </Link>
      </MenuItem>
      <MenuSeparator />
      {THEMES.map(({ value, label, icon: Icon }) => (
        <MenuItem
          key={value}
          role="menuitemradio"
          aria-checked={theme === value}
          onSelect={() => setTheme(value)}
        >
          <Icon /> {label} theme
          {theme === value && <Check className="ml-auto" />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem onSelect={leave}>
        <LogOut /> Sign out
      </MenuItem>
    </Menu>
  );
}
