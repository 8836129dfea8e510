"use client";

import { Search } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Kbd } from "@/components/ui/kbd";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { areaOf, NAVIGATION } from "./navigation";
import { useDestinations } from "./within-reach";

interface SidebarProps {
  onSearch: () => void;
  onNavigate?: () => void;
}

export function Sidebar({ onSearch, onNavigate }: SidebarProps): ReactNode {
  const area = areaOf(usePathname());
  const allowed = useDestinations();
  const groups = NAVIGATION.map(({ heading, pages }) => ({
    heading,
    pages: pages.filter((page) => allowed.includes(page)),
  })).filter(({ pages }) => pages.length > 0);
  return (
    <div className="flex h-full flex-col gap-2 p-3">
      <div className="px-1.5 py-1.5">
        <Logo />
      </div>
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 shrink-0 items-center gap-2 rounded-md border bg-surface pr-1.5 pl-2 text-muted shadow-xs hover:text-fg"
      >
        <Search className="size-3.5" />
        <span className="flex-1 text-left">Jump to…</span>
        <Kbd>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</Kbd>
      </button>
      <nav aria-label="Console" className="-mx-1 flex-1 space-y-3 overflow-y-auto p-1">
        {groups.map(({ heading, pages }) => (
          <div key={heading ?? ""}>
            {heading && <p className="px-2 pb-1 text-muted text-xs">{heading}</p>}
            <ul aria-label={heading}>
              {pages.map(({ href, label, icon: Icon }) => (
                <li key={href}>
                  <Link
                    href={href}
                    onClick={onNavigate}
                    aria-current={href === area ? "page" : undefined}
                    className="group flex h-9 items-center gap-2.5 rounded-md px-2 font-medium text-fg/80 hover:bg-line/50 aria-[current]:bg-line/80 aria-[current]:text-fg lg:h-7.5"
                  >
                    <Icon className="size-4 text-muted group-aria-[current]:text-accent" />
                    {label}
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      <AccountMenu onNavigate={onNavigate} />
    </div>
  );
}
